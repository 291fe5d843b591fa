//! Options, and the values that a user sets.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::{Checker, Global};
use crate::Severity;
use crate::eval::PAYOFF_LIMIT;
use crate::suggest::{listed, nearest};
use crate::syntax::{DeclKind, Expr, ExprKind, Link, Op, Word};

/// An option of a game. Its values are written as a user sets them: `9`, `7.5`, `true`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameOption {
    /// Its name.
    pub name: String,
    /// Its value in these rules.
    pub value: String,
    /// Its value if nobody sets it.
    pub default: String,
    /// Its least and greatest value, if it is a number and the file gives them.
    pub range: Option<(String, String)>,
}

/// The value of an option, as the rules read it.
#[derive(Clone, Copy)]
pub(super) enum Setting {
    Int(i32),
    Bool(bool),
}

/// How the numbers of one option are written.
#[derive(Clone, Copy)]
struct Units {
    /// Whether they may have a decimal point.
    decimal: bool,
    /// Counted units in a shown one.
    scale: i32,
}

impl Units {
    const WHOLE: Units = Units { decimal: false, scale: 1 };

    /// The counted units of a number, if they are whole and fit an `int`.
    fn read(self, text: &str) -> Option<i32> {
        let (whole, fraction) = match text.split_once('.') {
            Some(parts) if self.decimal && text.ends_with(|c: char| c.is_ascii_digit()) => parts,
            _ => (text, ""),
        };
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let fraction = fraction.trim_end_matches('0');
        let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        let divisor = 10i128.checked_pow(fraction.len().try_into().ok()?)?;
        let scaled = digits.checked_mul(self.scale.into())?;
        (scaled % divisor == 0).then(|| (scaled / divisor).try_into().ok())?
    }

    fn show(self, setting: Setting) -> String {
        match setting {
            Setting::Int(n) => (f64::from(n) / f64::from(self.scale)).to_string(),
            Setting::Bool(b) => b.to_string(),
        }
    }

    fn describe(self) -> String {
        match self.scale {
            1 => "a whole number".into(),
            _ => format!("a multiple of {}", self.show(Setting::Int(1))),
        }
    }
}

/// The text of a plain number, with its sign.
fn literal(expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Number(digits) => Some(digits.clone()),
        ExprKind::Negate(inner) if matches!(inner.kind, ExprKind::Number(_)) => {
            Some(format!("-{}", literal(inner)?))
        }
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn payoff_scale(&mut self) -> Option<i32> {
        let declared = self.only_one("payoff scale", |kind| match kind {
            DeclKind::PayoffScale(scale) => Some(scale),
            _ => None,
        });
        let Some((scale, _)) = declared else { return (!self.has_broken("payoff")).then_some(1) };
        let value = literal(scale).and_then(|text| Units::WHOLE.read(&text));
        value.filter(|scale| (1..=PAYOFF_LIMIT).contains(scale)).or_else(|| {
            let message =
                "the payoff scale must be a whole number from 1 to a million, written out";
            self.error(scale.span, message, "write `payoff scale 2` to count payoffs in halves")
        })
    }

    /// Gives each option its value. `scale` is `None` if the payoff scale has a mistake.
    pub(super) fn options(
        &mut self,
        scale: Option<i32>,
        given: &[(String, String)],
    ) -> Vec<GameOption> {
        let given: Vec<(String, &str)> =
            given.iter().map(|(name, value)| (name.trim().nfc().collect(), value.trim())).collect();
        let mut values = HashMap::new();
        for (name, value) in &given {
            if values.insert(name.as_str(), *value).is_some() {
                self.report.add(
                    Severity::Error,
                    None,
                    &format!("the option `{name}` is set twice"),
                    "set it once",
                );
            }
        }
        let (mut options, mut names) = (Vec::new(), Vec::new());
        for decl in &self.file.decls {
            let DeclKind::Option { name, default, range } = &decl.kind else { continue };
            names.push(name.text.as_str());
            let value = values.remove(name.text.as_str());
            let Some((setting, option)) = self.option(name, default, range.as_ref(), scale, value)
            else {
                continue;
            };
            if let Some((Global::Option(slot), _)) = self.globals.get_mut(name.text.as_str()) {
                *slot = Some(setting);
            }
            options.push(option);
        }
        for (name, _) in &given {
            if values.contains_key(name.as_str()) && !self.file.doubtful.contains(name) {
                let choices = listed(names.iter().copied(), "and");
                let mut message = format!("this game has no option `{name}`");
                message += &match names.len() {
                    0 => ", nor any other".into(),
                    1 => format!("; its only option is {choices}"),
                    _ => format!("; its options are {choices}"),
                };
                let help = nearest(name, names.iter().copied())
                    .map(|near| format!("did you mean `{near}`?"));
                self.report.add(Severity::Error, None, &message, &help.unwrap_or_default());
            }
        }
        options
    }

    fn option(
        &mut self,
        name: &Word,
        default: &Expr,
        range: Option<&Expr>,
        scale: Option<i32>,
        given: Option<&str>,
    ) -> Option<(Setting, GameOption)> {
        let decimal = literal(default).is_some_and(|text| text.contains('.'));
        let units = if decimal { Units { decimal, scale: scale? } } else { Units::WHOLE };
        let (first, bounds) = match (&default.kind, range) {
            (ExprKind::Bool(_), Some(range)) => {
                return self.error(
                    range.span,
                    "an option that is true or false has no range",
                    "remove `in` and the range",
                );
            }
            (ExprKind::Bool(b), None) => (Setting::Bool(*b), None),
            (_, None) => (Setting::Int(self.option_number(default, units)?), None),
            (_, Some(range)) => {
                let n = self.option_number(default, units)?;
                let (low, high) = self.option_range(range, units)?;
                if !(low..=high).contains(&n) {
                    let message = format!("the default of `{}` is outside its range", name.text);
                    return self.error(
                        default.span,
                        message,
                        "change the default, or widen the range",
                    );
                }
                (Setting::Int(n), Some((low, high)))
            }
        };
        let range = bounds
            .map(|(low, high)| (units.show(Setting::Int(low)), units.show(Setting::Int(high))));
        let chosen = given.and_then(|text| {
            let within = |n: &i32| bounds.is_none_or(|(low, high)| (low..=high).contains(n));
            let (read, mut wanted) = match first {
                Setting::Bool(_) => (
                    text.to_lowercase().parse().ok().map(Setting::Bool),
                    "`true` or `false`".into(),
                ),
                Setting::Int(_) => {
                    (units.read(text).filter(within).map(Setting::Int), units.describe())
                }
            };
            if let Some((low, high)) = &range {
                wanted += &format!(" in {low}..{high}");
            }
            read.or_else(|| {
                let message = format!("the option `{}` must be {wanted}, not `{text}`", name.text);
                self.error(
                    name.span,
                    message,
                    format!("write `{}={}`, for example", name.text, units.show(first)),
                )
            })
        });
        let setting = chosen.unwrap_or(first);
        Some((
            setting,
            GameOption {
                name: name.text.clone(),
                value: units.show(setting),
                default: units.show(first),
                range,
            },
        ))
    }

    fn option_range(&mut self, range: &Expr, units: Units) -> Option<(i32, i32)> {
        if let ExprKind::Chain(low, links) = &range.kind
            && let [Link { op: Op::Range, operand: high, .. }] = links.as_slice()
        {
            let (low, high) = (self.option_number(low, units)?, self.option_number(high, units)?);
            if low > high {
                return self.error(
                    range.span,
                    "this range is empty",
                    "put the smaller number first",
                );
            }
            return Some((low, high));
        }
        self.error(
            range.span,
            "an option's values must be a range",
            "write `in 2..19`, for example",
        )
    }

    fn option_number(&mut self, expr: &Expr, units: Units) -> Option<i32> {
        let Some(text) = literal(expr) else {
            let help = "write `option size = 9 in 2..19` or `option swap = false`; compute other values with `def`";
            return self.error(
                expr.span,
                "an option is declared with plain numbers, `true` or `false`",
                help,
            );
        };
        units.read(&text).or_else(|| {
            let help = match (text.contains('.'), units.decimal) {
                (true, true) => "a decimal option is counted in the units of `payoff scale`: `payoff scale 2` allows halves",
                (true, false) => "only an option whose default has a decimal point takes decimals",
                (false, _) => "numbers have 32 bits",
            };
            self.error(expr.span, format!("`{text}` must be {} that fits in an `int`", units.describe()), help)
        })
    }
}
