//! Constants, which the checker computes.

use std::mem::{replace, take};

use plyground_core::limits::STEPS_PER_CALL;

use super::frame::Site;
use super::{Checker, board};
use crate::eval::{Locals, Machine, Stop, Val};
use crate::syntax;
use crate::tree::Type;

impl<'a> Checker<'a> {
    /// The value of a constant. `what` names it in messages.
    pub(super) fn constant(
        &mut self,
        expr: &'a syntax::Expr,
        wanted: &Type,
        what: &'static str,
    ) -> Option<Val> {
        self.typed_constant(expr, Some(wanted), what).map(|(_, value)| value)
    }

    /// The type and value of a constant, as a `wanted` if that is given.
    pub(super) fn typed_constant(
        &mut self,
        expr: &'a syntax::Expr,
        wanted: Option<&Type>,
        what: &'static str,
    ) -> Option<(Type, Val)> {
        let outside = self.frame.locals.len();
        let barrier = replace(&mut self.frame.first_constant_local, outside);
        let broken_before = take(&mut self.frame.broken);
        let checked = self.at_site(Site::Constant(what), |c| match wanted {
            Some(ty) => c.typed(expr, ty, what),
            None => c.value(expr),
        });
        self.frame.first_constant_local = barrier;
        let runnable = !self.frame.broken && self.fuel > 0;
        let value = checked.filter(|_| runnable).and_then(|checked| {
            let no_moves = |_: &mut Machine, _| Ok(false);
            let mut machine = Machine::new(&self.info, &self.defs, &no_moves, STEPS_PER_CALL);
            machine.fuel = Some(self.fuel);
            let result = machine.eval(&checked, &mut Locals::new());
            self.fuel = machine.fuel.unwrap_or(0);
            match result {
                Ok(value) => Some((checked.ty, value)),
                // A stand-in for the board may be the cause.
                Err(_) if self.board == board::Stage::Broken => None,
                Err(Stop::Fault(..)) if self.fuel == 0 => self.error(
                    expr.span,
                    format!("{what} takes too long to compute: it goes past the limit of {} steps for constants", super::CONSTANT_FUEL),
                    "look for a loop that doesn't end, or a `def` that is computed over and over",
                ),
                Err(Stop::Fault(span, cause)) => {
                    let help = format!("this is met while computing {what} on line {}", self.line(expr.span));
                    self.error(span, cause, help)
                }
                Err(_) => unreachable!("a constant does nothing but give a value"),
            }
        });
        self.frame.broken |= broken_before || value.is_none();
        value
    }
}
