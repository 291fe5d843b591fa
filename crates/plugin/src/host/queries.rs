//! The questions that go through `query`.

use std::sync::PoisonError;

use plyground_core::{Context, Description, Fault, Payoff, View, ViewError};

use super::call::Call;
use super::{Plugin, PluginAction, PluginState};
use crate::abi::{self, PLY_NO, PLY_YES, PlyQuery};
use crate::items::{Facts, Item, Reader, Writer, within};

/// A question's number, and its name in messages.
type Question = (u32, &'static str);

const INFO: Question = (abi::PLY_ASK_INFO, "PLY_ASK_INFO");
const ACTION_TEXT: Question = (abi::PLY_ASK_ACTION_TEXT, "PLY_ASK_ACTION_TEXT");
const DESCRIPTION: Question = (abi::PLY_ASK_DESCRIPTION, "PLY_ASK_DESCRIPTION");
const VIEW: Question = (abi::PLY_ASK_VIEW, "PLY_ASK_VIEW");
const FROM_VIEW: Question = (abi::PLY_ASK_FROM_VIEW, "PLY_ASK_FROM_VIEW");
const PAYOFF_NUMBER: Question = (abi::PLY_ASK_PAYOFF_NUMBER, "PLY_ASK_PAYOFF_NUMBER");
const PAYOFF_TEXT: Question = (abi::PLY_ASK_PAYOFF_TEXT, "PLY_ASK_PAYOFF_TEXT");
const STATE_LABEL: Question = (abi::PLY_ASK_STATE_LABEL, "PLY_ASK_STATE_LABEL");
const ACTION_LABEL: Question = (abi::PLY_ASK_ACTION_LABEL, "PLY_ASK_ACTION_LABEL");

impl Plugin {
    /// `None` if the plug-in doesn't know the question.
    fn query<T>(
        &self,
        (question, name): Question,
        about: PlyQuery,
        cx: &mut Context,
        read: impl FnOnce(Reader) -> Result<T, String>,
    ) -> Result<Option<T>, Fault> {
        let Some(query) = self.table.query else { return Ok(None) };
        let (mut call, about) = (Call::new(cx), PlyQuery { question, ..about });
        // SAFETY: each caller gives the states and the items that its question needs.
        let status = call
            .run(self.table.stack_size, |host| unsafe { query(self.opened.game, &about, host) });
        let answer = match status {
            PLY_NO => return Ok(None),
            PLY_YES => match call.take_mistake() {
                None => read(Reader::new(std::mem::take(&mut call.said().items))),
                Some(mistake) => Err(mistake),
            },
            _ => return Err(call.fault(&self.name, name, status.into())),
        };
        answer.map(Some).map_err(|mistake| self.impossible(name, &mistake))
    }

    /// For the methods that can't fail.
    fn query_or_break<T>(
        &self,
        question: Question,
        about: PlyQuery,
        read: impl FnOnce(Reader) -> Result<T, String>,
    ) -> Option<T> {
        let answer = self.query(question, about, &mut Context::default(), read);
        answer.map_err(|fault| self.note_broken(fault)).ok()?
    }

    fn about(&self, state: &PluginState, action: Option<PluginAction>) -> PlyQuery {
        let action = action.map_or(0, |action| action.0);
        PlyQuery { state: self.bytes(state), action, ..PlyQuery::default() }
    }

    fn text(&self, answer: Reader) -> Result<String, String> {
        answer.text(&self.facts.info)
    }

    pub(super) fn ask_facts(&self) -> Result<Facts, Fault> {
        let facts =
            self.query(INFO, PlyQuery::default(), &mut Context::default(), Reader::facts)?;
        Ok(facts.unwrap_or_default())
    }

    pub(super) fn ask_action_text(
        &self,
        state: &PluginState,
        action: PluginAction,
        cx: &mut Context,
    ) -> Result<Option<String>, Fault> {
        self.query(ACTION_TEXT, self.about(state, Some(action)), cx, |answer| self.text(answer))
    }

    pub(super) fn ask_description(
        &self,
        state: &PluginState,
        action: PluginAction,
        cx: &mut Context,
    ) -> Result<Option<Description>, Fault> {
        let about = self.about(state, Some(action));
        self.query(DESCRIPTION, about, cx, |answer| answer.description(&self.facts.info))
    }

    pub(super) fn ask_view(&self, state: &PluginState) -> Option<View> {
        self.query_or_break(VIEW, self.about(state, None), |answer| {
            let view = answer.view(&self.facts.info, state.mover)?;
            if let Some(payoff) = view.ended {
                within(payoff, self.facts.payoffs.clone(), "payoff")?;
            }
            let agrees = view.to_move == state.mover;
            if agrees { Ok(view) } else { Err("another player than `to_move` does".into()) }
        })
    }

    pub(super) fn ask_for_state(&self, view: &View) -> Result<PluginState, ViewError> {
        let mut items = Writer::default();
        items.view(view);
        // The plug-in is promised pieces that fit, and a payoff within its bounds.
        let unfit = |what| ViewError::new(format!("the position has {what}"));
        Reader::new(items.0.clone()).view(&self.facts.info, view.to_move).map_err(unfit)?;
        if let Some(payoff) = view.ended {
            within(payoff, self.facts.payoffs.clone(), "payoff").map_err(unfit)?;
        }
        let mut state = self.start.clone();
        let answer = Item::lend(&items.0, |items| {
            let (target, item_count) = (self.bytes(&state), items.len());
            let about =
                PlyQuery { target, items: items.as_ptr(), item_count, ..Default::default() };
            self.query(FROM_VIEW, about, &mut Context::default(), |_| Ok(()))
        });
        let refusal = |fault: Fault| ViewError::new(fault.message);
        if answer.map_err(refusal)?.is_none() {
            return Err(ViewError::new("this game can't be set up from a position"));
        }
        self.settle(&mut state, None).map_err(refusal)?;
        if state.mid_move {
            return Err(refusal(self.impossible(FROM_VIEW.1, "a state in the middle of a move")));
        }
        Ok(state)
    }

    pub(super) fn ask_payoff_number(&self, payoff: Payoff) -> Option<f64> {
        self.query_or_break(PAYOFF_NUMBER, PlyQuery { payoff, ..Default::default() }, |answer| {
            let text = self.text(answer)?;
            let number = text.parse().ok().filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| format!("`{text}`, which is not a number"))
        })
    }

    pub(super) fn ask_payoff_text(&self, payoff: Payoff) -> Option<String> {
        let about = PlyQuery { payoff, ..PlyQuery::default() };
        self.query_or_break(PAYOFF_TEXT, about, |answer| self.text(answer))
    }

    pub(super) fn ask_label(
        &self,
        state: &PluginState,
        action: Option<PluginAction>,
    ) -> Option<&str> {
        let question = action.map_or(STATE_LABEL, |_| ACTION_LABEL);
        let text = self.query_or_break(question, self.about(state, action), |it| self.text(it))?;
        // The trait lends its labels, so each different one is kept, as the library is.
        let mut labels = self.labels.lock().unwrap_or_else(PoisonError::into_inner);
        let label = labels.get(text.as_str()).copied().unwrap_or_else(|| text.leak());
        labels.insert(label);
        Some(label)
    }
}
