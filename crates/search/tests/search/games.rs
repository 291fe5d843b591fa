//! Small games written by hand.

use std::ops::RangeInclusive;

use plyground_core::{
    Cell, Checked, Context, Description, Game, Info, Payoff, Piece, PieceKind, Played, Player,
    Value, View,
};

pub struct TicTacToe;

impl Game for TicTacToe {
    type State = [u16; 2];
    type Action = u8;

    fn start(&self) -> [u16; 2] {
        [0, 0]
    }

    fn to_move(&self, marks: &[u16; 2]) -> Player {
        Player::BOTH[(marks[0] | marks[1]).count_ones() as usize % 2]
    }

    fn outcome(&self, marks: &[u16; 2], _: &mut Context) -> Checked<Option<Payoff>> {
        let last = self.to_move(marks).opponent();
        let lines = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
        Ok(lines.iter().any(|line| line & !marks[last.index()] == 0).then(|| last.sign()))
    }

    fn actions(&self, marks: &[u16; 2], out: &mut Vec<u8>, _: &mut Context) -> Checked<()> {
        out.extend((0..9).filter(|cell| (marks[0] | marks[1]) >> cell & 1 == 0));
        Ok(())
    }

    fn play(
        &self,
        from: &[u16; 2],
        cell: u8,
        to: &mut [u16; 2],
        _: &mut Context,
    ) -> Checked<Played> {
        *to = *from;
        to[self.to_move(from).index()] |= 1 << cell;
        Ok(Played::Legal)
    }

    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        -1..=1
    }

    fn action_text(&self, _: &[u16; 2], cell: u8, _: &mut Context) -> Checked<String> {
        Ok(format!("{}{}", char::from(b'a' + cell % 3), cell / 3 + 1))
    }
}

/// Take from one to `most` counters; whoever takes the last wins. `on_play` runs at every action.
pub struct Nim {
    pub pile: u32,
    pub most: u32,
    pub noisy: bool,
    pub on_play: Box<dyn Fn() + Send + Sync>,
}

impl Nim {
    pub fn new(pile: u32, most: u32) -> Nim {
        Nim { pile, most, noisy: false, on_play: Box::new(|| ()) }
    }
}

type Pile = (u32, Player);

impl Game for Nim {
    type State = Pile;
    type Action = u32;

    fn start(&self) -> Pile {
        (self.pile, Player::First)
    }

    fn to_move(&self, state: &Pile) -> Player {
        state.1
    }

    fn outcome(&self, &(pile, mover): &Pile, _: &mut Context) -> Checked<Option<Payoff>> {
        Ok((pile == 0).then(|| -mover.sign()))
    }

    fn actions(&self, state: &Pile, out: &mut Vec<u32>, _: &mut Context) -> Checked<()> {
        out.extend(1..=state.0.min(self.most));
        Ok(())
    }

    fn play(&self, from: &Pile, take: u32, to: &mut Pile, _: &mut Context) -> Checked<Played> {
        (self.on_play)();
        *to = (from.0 - take, from.1.opponent());
        Ok(Played::Legal)
    }

    fn noisy(&self, _: &Pile, _: u32, _: &mut Context) -> Checked<bool> {
        Ok(self.noisy)
    }

    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        -1..=1
    }
}

/// Pieces on a ring of 32 cells step one to three cells on, and capture by landing. The game ends
/// when a side has none left; that side wins if `giveaway`.
pub struct Chase {
    pub giveaway: bool,
}

type Ring = ([u32; 2], Player);

impl Game for Chase {
    type State = Ring;
    type Action = (u8, u8);

    fn start(&self) -> Ring {
        ([0x0000_5555, 0x5555_0000], Player::First)
    }

    fn to_move(&self, state: &Ring) -> Player {
        state.1
    }

    fn outcome(&self, &(men, mover): &Ring, _: &mut Context) -> Checked<Option<Payoff>> {
        Ok((men[mover.index()] == 0)
            .then(|| if self.giveaway { mover } else { mover.opponent() }.sign()))
    }

    fn actions(
        &self,
        &(men, mover): &Ring,
        out: &mut Vec<(u8, u8)>,
        _: &mut Context,
    ) -> Checked<()> {
        let mine = |cell: u8| men[mover.index()] >> cell & 1 == 1;
        let steps = |from: u8| (1..=3).map(move |by| (from, (from + by) % 32));
        out.extend((0..32).filter(|&from| mine(from)).flat_map(steps).filter(|step| !mine(step.1)));
        Ok(())
    }

    fn play(
        &self,
        ring: &Ring,
        (from, to): (u8, u8),
        next: &mut Ring,
        _: &mut Context,
    ) -> Checked<Played> {
        *next = (ring.0.map(|men| men & !(1 << from | 1 << to)), ring.1.opponent());
        next.0[ring.1.index()] |= 1 << to;
        Ok(Played::Legal)
    }

    fn info(&self) -> Info {
        let mut info = Info::default();
        info.kinds.push(PieceKind::new("man", None, false));
        info
    }

    fn describe(&self, _: &Ring, (from, _): (u8, u8), _: &mut Context) -> Checked<Description> {
        let mut description = Description::new("step");
        description.parameters.push(("from".into(), Value::Cell(Cell::new(from % 8, from / 8))));
        Ok(description)
    }

    fn view(&self, &(men, mover): &Ring) -> View {
        let mut view = View::new(mover);
        for owner in Player::BOTH {
            for cell in (0..32).filter(|cell| men[owner.index()] >> cell & 1 == 1) {
                view.pieces.insert(Cell::new(cell % 8, cell / 8), Piece::new(0, Some(owner)));
            }
        }
        view
    }
}
