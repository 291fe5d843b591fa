//! The tree of one thread, and the proofs in it.

use std::ops::Range;

use plyground_core::Payoff;

use crate::path::Step;
use crate::score::Stakes;

/// What is proved about a position, for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Proof {
    pub least: Payoff,
    pub most: Payoff,
    /// For a proved win or loss, the moves that its proof takes.
    pub distance: u16,
}

impl Proof {
    pub fn between((least, most): (Payoff, Payoff)) -> Proof {
        Proof { least, most, distance: 0 }
    }

    /// The same proof for the other player, if `turned`.
    #[inline]
    pub fn turn(self, turned: bool) -> Proof {
        if turned { Proof { least: -self.most, most: -self.least, ..self } } else { self }
    }

    /// Whether nothing that matters to the objective is left to find.
    #[inline]
    pub fn is_settled(self, stakes: Stakes) -> bool {
        stakes.worth(self.least) >= stakes.worth(self.most)
    }

    /// Orders choices by what they guarantee: the quickest of equal wins, the slowest of losses.
    pub fn rank(self) -> (Payoff, i32) {
        let distance = i32::from(self.distance);
        (self.least, if self.least > 0 { -distance } else { distance })
    }

    /// The proof for a position, from those for the choices in it.
    #[inline]
    pub fn of_choices(choices: impl Iterator<Item = Proof>) -> Proof {
        let (mut win, mut loss) = ((Payoff::MIN, 0), (Payoff::MIN, 0));
        for choice in choices {
            win = win.max((choice.least, -i32::from(choice.distance)));
            loss = loss.max((choice.most, choice.distance));
        }
        let distance = match (win, loss) {
            ((1.., distance), _) => -distance as u16,
            (_, (..0, distance)) => distance,
            _ => 0,
        };
        Proof { least: win.0, most: loss.0, distance }
    }

    /// What two proofs about one position show together.
    pub fn and(self, other: Proof) -> Proof {
        let mut both = Proof::between((self.least.max(other.least), self.most.min(other.most)));
        let shows = |proof: &Proof| match both.least > 0 {
            true => proof.least == both.least,
            false => proof.most == both.most,
        };
        both.distance =
            [self, other].into_iter().filter(shows).map(|p| p.distance).min().unwrap_or(0);
        both
    }
}

/// A legal action and the position after it. Its numbers are for the player who chose the action;
/// at the root they are for the player to move, and the action means nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<A> {
    pub action: A,
    pub ends_move: bool,
    /// Whether the other player moves next.
    pub turned: bool,
    pub visits: u32,
    /// The sum of the rewards of the visits.
    pub total: f64,
    // The parts of a `Proof`, spread out to save its padding.
    pub least: Payoff,
    pub most: Payoff,
    distance: u16,
    first_child: u32,
    child_count: u32,
}

const _: () = assert!(size_of::<Node<u64>>() == 48);

impl<A> Node<A> {
    #[inline]
    pub fn new(step: Step<A>, turned: bool, proof: Proof) -> Self {
        let mut node = Node {
            action: step.action,
            ends_move: step.ends_move,
            turned,
            visits: 0,
            total: 0.0,
            least: 0,
            most: 0,
            distance: 0,
            first_child: 0,
            child_count: 0,
        };
        node.prove(proof);
        node
    }

    /// The proof for the player who chose this node. Its distance includes the move in hand.
    #[inline]
    pub fn proof(&self) -> Proof {
        Proof { least: self.least, most: self.most, distance: self.distance }
    }

    /// Takes in a proof for the player to move here, and says whether it is news.
    #[inline]
    pub fn prove(&mut self, proof: Proof) -> bool {
        let (old, Proof { least, most, distance }) = (self.proof(), proof.turn(self.turned));
        (self.least, self.most) = (least, most);
        self.distance = distance.saturating_add(self.ends_move.into());
        self.proof() != old
    }

    /// Empty until the node is expanded.
    #[inline]
    pub fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + self.child_count as usize
    }

    #[inline]
    pub fn adopt(&mut self, children: Range<usize>) {
        (self.first_child, self.child_count) = (children.start as u32, children.len() as u32);
    }
}

/// The nodes of one thread: the root first, and the children of each node side by side.
pub(crate) type Tree<A> = Vec<Node<A>>;

/// The threads' trees. Their memory is kept from one search to the next.
pub(crate) struct Forest<A> {
    trees: Vec<Tree<A>>,
    bytes: usize,
}

impl<A> Forest<A> {
    pub fn new() -> Self {
        Forest { trees: Vec::new(), bytes: 0 }
    }

    /// Empty trees that share `bytes`. A tree is full when its vector is.
    pub fn plant(&mut self, count: usize, bytes: usize) -> &mut [Tree<A>] {
        if (count, bytes) != (self.trees.len(), self.bytes) {
            self.trees.clear();
            let each = (bytes / count).min(size_of::<Node<A>>().saturating_mul(u32::MAX as usize));
            self.trees.resize_with(count, || crate::memory::reserve(each));
            self.bytes = bytes;
        }
        self.trees.iter_mut().for_each(Vec::clear);
        &mut self.trees
    }
}
