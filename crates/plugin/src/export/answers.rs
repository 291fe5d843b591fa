//! The answers to `query`.

use plyground_core::{Checked, Fault, Game, Player};

use super::workspace::Workspace;
use super::{Exported, Host};
use crate::abi::{self, PLY_NO, PLY_YES, PlyGame, PlyHost, PlyQuery};
use crate::items::{Item, Reader, Writer};

pub(super) unsafe extern "C" fn query<G: Game>(
    game: *const PlyGame,
    query: *const PlyQuery,
    host: *mut PlyHost,
) -> i32 {
    // SAFETY: the ABI gives the table that `open` made, and a query.
    let (it, query, host) = unsafe { (Exported::<G>::of(game), &*query, Host(host)) };
    it.serve(host, |_, space| {
        // SAFETY: the ABI gives each question the fields that it mentions.
        let answer = unsafe { it.answer(query, space) }?;
        Ok(answer.map_or(PLY_NO, |answer| {
            host.put(&answer);
            PLY_YES
        }))
    })
}

impl<G: Game> Exported<G> {
    /// # Safety
    /// The query's pointers must be null, or point to states of this game and to its items.
    unsafe fn answer(&self, query: &PlyQuery, space: &mut Workspace<G>) -> Checked<Option<Writer>> {
        let (game, cx, mut answer) = (&self.game, &mut space.cx, Writer::default());
        // SAFETY: the caller's promise.
        let state = unsafe { query.state.cast::<G::State>().as_ref() }.unwrap_or(&self.start);
        let mut action = || space.numbering.action(query.action, &self.numbering);
        let text = match query.question {
            abi::PLY_ASK_ACTION_TEXT => Some(game.action_text(state, action(), cx)?),
            abi::PLY_ASK_PAYOFF_NUMBER => Some(game.payoff_number(query.payoff).to_string()),
            abi::PLY_ASK_PAYOFF_TEXT => Some(game.payoff_text(query.payoff)),
            abi::PLY_ASK_STATE_LABEL => game.state_label(state).map(String::from),
            abi::PLY_ASK_ACTION_LABEL => game.action_label(state, action()).map(String::from),
            _ => None,
        };
        match (query.question, text) {
            (_, Some(text)) => answer.text(abi::PLY_TEXT, &text),
            (abi::PLY_ASK_INFO, _) => self.facts(&mut answer),
            (abi::PLY_ASK_DESCRIPTION, _) => {
                answer.description(&game.describe(state, action(), cx)?)
            }
            (abi::PLY_ASK_VIEW, _) => answer.view(&game.view(state)),
            // SAFETY: the caller's promise.
            (abi::PLY_ASK_FROM_VIEW, _) => unsafe {
                let state = self.state_from(query).map_err(|why| cx.fail(Fault::new(why)))?;
                *query.target.cast() = state;
            },
            _ => return Ok(None),
        }
        Ok(Some(answer))
    }

    fn facts(&self, answer: &mut Writer) {
        answer.info(&self.info);
        let (least, most) = self.game.payoff_bounds().into_inner();
        answer.numbers(abi::PLY_PAYOFF_BOUNDS, [least, most, 0]);
        if let Some(count) = self.game.action_count() {
            answer.number(abi::PLY_ACTION_COUNT, count.try_into().unwrap_or(i64::MAX));
        }
    }

    /// # Safety
    /// The query must have its items.
    unsafe fn state_from(&self, query: &PlyQuery) -> Result<G::State, String> {
        // SAFETY: the caller's promise.
        let items: Result<_, _> = unsafe {
            let items = std::slice::from_raw_parts(query.items, query.item_count);
            items.iter().map(|item| Item::copy(item)).collect()
        };
        let view = Reader::new(items?).view(&self.info, Player::First)?;
        self.game.from_view(&view).map_err(|error| error.to_string())
    }
}
