//! How a state lies in words, and how an action lies in one.
//!
//! ```text
//! state   header | fixed parameters of the next step | pieces | variables | per-cell variables
//! header  payoff: 32 | next step's form + 1, or 0: 24 | unused: 5 | again | ended | mover
//! action  form: 24 | choices, the first in the highest bits: 40
//! ```

use std::ops::Range;

use plyground_core::Player;
use plyground_lang::tree::{Per, RuleId, Rules, TextPart, Type, Var};

use crate::grid::Grid;
use crate::sets::Sort;

pub const MOVER: u64 = 1;
pub const ENDED: u64 = 2;
pub const AGAIN: u64 = 4;
pub const PHASE_SHIFT: u32 = 8;
pub const PHASE_MASK: u64 = (1 << 24) - 1;
pub const PAYOFF_SHIFT: u32 = 32;
pub const FORM_SHIFT: u32 = 40;

/// An index into [`Layout::forms`].
pub type FormId = usize;

/// A rule as it can be played: to begin a move, or after `continue with`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub rule: RuleId,
    /// How many parameters `continue with` has fixed; `None` at the start of a move.
    pub continued: Option<usize>,
}

impl Form {
    pub fn fixed(self) -> usize {
        self.continued.unwrap_or(0)
    }

    /// Whether a part of the rule's text is written for this form.
    pub fn shows(self, part: &TextPart) -> bool {
        !matches!(part, TextPart::Placeholder { hidden_from: Some(from), .. } if *from <= self.fixed())
    }
}

/// A part of the state that generated code keeps in registers.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub offset: usize,
    pub sort: Sort,
    pub clock: bool,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub grid: Grid,
    /// The moves in file order, and then the rest.
    pub forms: Vec<Form>,
    /// The forms of each tier of moves.
    pub tiers: Vec<Range<FormId>>,
    /// The words for the fixed parameters of the next step.
    pub fixed: Range<usize>,
    /// The sets of pieces, and then the variables.
    pub fields: Vec<Field>,
    /// How many fields are sets of pieces. The first two are the players'.
    pub planes: usize,
    /// The field of each kind of piece. The only kind that players own needs none.
    pub kinds: Vec<Option<usize>>,
    /// The fields of the neutral kinds.
    pub neutral: Vec<usize>,
    /// The first field of each variable; for one per cell, its first word.
    pub vars: Vec<usize>,
    /// The words of the per-cell variables, which stay in memory. They end the state.
    pub arrays: Range<usize>,
}

impl Layout {
    /// `continued` lists each rule that `continue with` names, with how many parameters it fixes.
    pub fn new(rules: &Rules, continued: &[(RuleId, usize)]) -> Layout {
        let grid = Grid::new(rules.info.board.as_ref());
        let (mut forms, mut tiers, mut last_tier) = (Vec::new(), Vec::<Range<_>>::new(), None);
        for (rule, tier) in rules.rules.iter().enumerate().filter_map(|(id, r)| Some((id, r.tier?)))
        {
            if last_tier.replace(tier) != Some(tier) {
                tiers.push(forms.len()..forms.len());
            }
            forms.push(Form { rule, continued: None });
            tiers.last_mut().into_iter().for_each(|tier| tier.end += 1);
        }
        forms.extend(continued.iter().map(|&(rule, n)| Form { rule, continued: Some(n) }));
        let mut layout = Layout {
            grid,
            forms,
            tiers,
            fixed: 1..1,
            fields: Vec::new(),
            planes: 0,
            kinds: Vec::new(),
            neutral: Vec::new(),
            vars: Vec::new(),
            arrays: 1..1,
        };
        let fixed_words = |&form: &Form| layout.words(&layout.fixed_sorts(rules, form));
        layout.fixed.end += layout.forms.iter().map(fixed_words).max().unwrap_or(0);
        layout.arrays = layout.fixed.end..layout.fixed.end;
        layout.place_pieces(rules);
        layout.place_vars(rules);
        layout
    }

    fn add_field(&mut self, sort: Sort, clock: bool) -> usize {
        self.fields.push(Field { offset: self.arrays.end, sort, clock });
        let end = self.arrays.end + self.words(&[sort]);
        self.arrays = end..end;
        self.fields.len() - 1
    }

    fn place_pieces(&mut self, rules: &Rules) {
        let kinds = &rules.info.kinds;
        if kinds.is_empty() {
            return;
        }
        for _ in Player::BOTH {
            self.add_field(Sort::Set, false);
        }
        let owned = kinds.iter().filter(|kind| !kind.neutral).count();
        for kind in kinds {
            let field = (kind.neutral || owned > 1).then(|| self.add_field(Sort::Set, false));
            self.kinds.push(field);
            self.neutral.extend(field.filter(|_| kind.neutral));
        }
        self.planes = self.fields.len();
    }

    fn place_vars(&mut self, rules: &Rules) {
        for var in &rules.vars {
            self.vars.push(self.fields.len());
            let sort = self.sorts(rules, &var.ty)[0];
            let fields = match var.per {
                Per::Game => 1,
                Per::Player => 2,
                Per::Cell => 0,
            };
            (0..fields).for_each(|_| _ = self.add_field(sort, var.clock));
        }
        for (id, var) in rules.vars.iter().enumerate().filter(|(_, var)| var.per == Per::Cell) {
            self.vars[id] = self.arrays.end;
            self.arrays.end += self.grid.span() * self.cell_words(var);
        }
    }

    /// The words that a per-cell variable has for each cell.
    pub fn cell_words(&self, var: &Var) -> usize {
        if var.ty == Type::Cells { self.grid.words } else { 1 }
    }

    /// Words in a state.
    pub fn size(&self) -> usize {
        self.arrays.end
    }

    /// How many forms begin a move.
    #[inline]
    pub fn moves(&self) -> usize {
        self.tiers.last().map_or(0, |tier| tier.end)
    }

    /// The words that values of these sorts take.
    pub fn words(&self, sorts: &[Sort]) -> usize {
        sorts.iter().map(|&sort| if sort == Sort::Set { self.grid.words } else { 1 }).sum()
    }

    /// The values that make up one of this type.
    pub fn sorts(&self, rules: &Rules, ty: &Type) -> Vec<Sort> {
        match ty {
            Type::Int => vec![Sort::INT],
            Type::Bool | Type::Player => vec![Sort::BOOL],
            Type::Cell => vec![Sort::Word(0, 64 * self.grid.words as i64)],
            Type::Cells => vec![Sort::Set],
            Type::Dir | Type::Range => vec![Sort::INT; 2],
            Type::Piece => vec![Sort::Word(0, rules.info.kinds.len().max(1) as i64 - 1)],
            Type::List(member, length) => self.sorts(rules, member).repeat(*length),
            Type::Nothing => Vec::new(),
        }
    }

    /// The values that make up the fixed parameters of a form.
    pub fn fixed_sorts(&self, rules: &Rules, form: Form) -> Vec<Sort> {
        let rule = &rules.rules[form.rule];
        let fixed = rule.parameters[..form.fixed()].iter();
        fixed.flat_map(|parameter| self.sorts(rules, &rule.body.locals[parameter.local])).collect()
    }
}
