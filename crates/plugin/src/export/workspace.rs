//! What each thread keeps between calls, and the frame around every call.

use std::cell::RefCell;

use plyground_core::{Buffers, Checked, Context, Game, Mark, Player};

use super::numbering::Numbering;
use super::{Exported, Host, without_panic};
use crate::abi::PlyGame;

pub(super) struct Workspace<G: Game> {
    pub cx: Context,
    /// The history that `cx` has, and the point before each of its keys.
    keys: Vec<u64>,
    marks: Vec<Mark>,
    pub numbering: Numbering<G::Action>,
    pub actions: Vec<G::Action>,
    pub list: Vec<(Player, G::Action)>,
    pub buffers: Buffers<G>,
}

impl<G: Game> Workspace<G> {
    fn new(game: &G) -> Workspace<G> {
        Workspace {
            cx: Context::default(),
            keys: Vec::new(),
            marks: Vec::new(),
            numbering: Numbering::default(),
            actions: Vec::new(),
            list: Vec::new(),
            buffers: Buffers::new(game),
        }
    }

    /// Makes the history that of the host. Search changes only its end from call to call.
    fn follow(&mut self, host: Host) {
        let mut count = 0;
        // SAFETY: the host is live, and its keys last until it is asked to change them.
        let keys = unsafe {
            let first = (host.services().history)(host.0, &mut count);
            std::slice::from_raw_parts(first, count)
        };
        let shared = self.keys.iter().zip(keys).take_while(|(ours, theirs)| ours == theirs).count();
        if let Some(&mark) = self.marks.get(shared) {
            self.cx.leave(mark);
        }
        self.marks.truncate(shared);
        self.keys.truncate(shared);
        for &key in &keys[shared..] {
            self.marks.push(self.cx.history().mark());
            self.keys.push(key);
            self.cx.history_mut().push(Some(key), None);
        }
    }
}

impl<G: Game> Exported<G> {
    /// # Safety
    /// `game` must be the table of an open `Exported<G>`.
    #[inline]
    pub unsafe fn of<'e>(game: *const PlyGame) -> &'e Exported<G> {
        // SAFETY: the caller's promise.
        unsafe { &*(*game).data.cast() }
    }

    #[inline]
    pub fn workspace(&self) -> std::cell::RefMut<'_, Workspace<G>> {
        self.workspaces.get_or(|| RefCell::new(Workspace::new(&self.game))).borrow_mut()
    }

    /// Runs a call that has a host, and tells it of a fault or a panic.
    #[inline]
    pub fn serve<T: From<i32>>(
        &self,
        host: Host,
        work: impl FnOnce(&G, &mut Workspace<G>) -> Checked<T>,
    ) -> T {
        if let Some(fault) = self.panic.get() {
            return host.fail(fault).into();
        }
        let space = &mut *self.workspace();
        space.cx.set_step_budget(host.step_budget());
        if self.has_history {
            space.follow(host);
        }
        let mark = space.cx.history().mark();
        let answer = without_panic(|| work(&self.game, space));
        space.cx.leave(mark);
        match answer {
            Ok(Ok(answer)) => answer,
            Ok(Err(proof)) => host.fail(&space.cx.take_fault(proof)).into(),
            Err(fault) => host.fail(&fault).into(),
        }
    }

    /// Runs a call that has no host.
    #[inline]
    pub fn quietly<T: Default>(&self, work: impl FnOnce(&G) -> T) -> T {
        without_panic(|| work(&self.game)).unwrap_or_else(|fault| {
            self.panic.get_or_init(|| fault);
            T::default()
        })
    }
}
