//! The built-ins on cells and sets.

use plyground_core::Player;
use plyground_lang::Span;
use plyground_lang::tree::{Expr, Prim, Type};

use super::loops::Turns;
use super::{Front, Values};
use crate::arith::Binary;
use crate::flow::Value;
use crate::grid::{Bits, Dir};
use crate::sets::{Graph, Node, Sort};

impl Front<'_> {
    pub(super) fn board_prim(
        &mut self,
        prim: Prim,
        values: &[Values],
        args: &[Expr],
        span: Span,
    ) -> Option<Value> {
        let (graph, arg) = (&mut self.graph, |at: usize| values[at][0]);
        let (height, stride) = (graph.grid.height, graph.grid.stride);
        Some(match prim {
            Prim::SetOf => {
                let cells: Values = values.iter().map(|cell| graph.single(cell[0])).collect();
                graph.union(&cells)
            }
            Prim::Union => graph.or(arg(0), arg(1)),
            Prim::Intersection => graph.and(arg(0), arg(1)),
            Prim::Difference => graph.minus(arg(0), arg(1)),
            Prim::Cell => self.cell_at(arg(0), arg(1), span)?,
            Prim::All => graph.all,
            Prim::Rank if self.me == Player::Second => line(graph, arg(0), |_, row| height - row),
            Prim::Row | Prim::Rank => line(graph, arg(0), |_, row| row + 1),
            Prim::Column => line(graph, arg(0), |column, _| column + 1),
            Prim::Home => self.home(arg(0), args[0].ty == Type::Cell, span)?,
            Prim::RowOf => by_cell(graph, arg(0), |at| at / stride + 1),
            Prim::ColumnOf => by_cell(graph, arg(0), |at| at % stride + 1),
            Prim::Dark => graph.set(graph.grid.cells_where(|column, row| (column + row) % 2 == 0)),
            Prim::Light => graph.set(graph.grid.cells_where(|column, row| (column + row) % 2 == 1)),
            Prim::Shift => self.over_dirs(&values[1], |this, dir| Some(this.step(arg(0), dir)))?,
            Prim::Run => {
                self.over_dirs(&values[1], |this, dir| this.ray(arg(0), dir, arg(2), span))?
            }
            Prim::Slide => self.over_dirs(&values[1], |this, dir| this.slide(arg(0), dir, span))?,
            Prim::Flood => self.flood(arg(0), arg(1), &values[2], span)?,
            Prim::Between => between(graph, arg(0), arg(1)),
            Prim::Lines => self.lines(arg(0), arg(1), &values[2], span)?,
            Prim::HasLine => match (self.graph.as_word(arg(1)), self.fixed_dirs(&values[2])) {
                (Some(n @ 2..), Some(dirs)) => {
                    let axes = self.graph.axes(&dirs);
                    self.graph.make(Node::HasLine(arg(0), n as u32, axes))
                }
                _ => {
                    let lines = self.lines(arg(0), arg(1), &values[2], span)?;
                    self.graph.any(lines)
                }
            },
            Prim::Count => graph.make(Node::Count(arg(0))),
            Prim::Any => graph.any(arg(0)),
            Prim::First => {
                let some = graph.any(arg(0));
                self.fault_unless(
                    some,
                    span,
                    "`first` is given an empty set, which has no first cell",
                )?;
                let first = self.graph.make(Node::First(arg(0)));
                self.graph.member(first, arg(0))
            }
            _ => self.read_pieces(prim, values, span)?,
        })
    }

    fn cell_at(&mut self, column: Value, row: Value, span: Span) -> Option<Value> {
        let grid = self.graph.grid.clone();
        let (mut inside, mut index) = (self.graph.one, self.graph.zero);
        for (n, side, step) in [(column, grid.width, 1), (row, grid.height, grid.stride)] {
            let (n, side) = (self.graph.with(Binary::Sub, n, 1), self.graph.word(side as i64));
            let fits = self.graph.binary(Binary::Below, n, side);
            let part = self.graph.with(Binary::Mul, n, step as i64);
            inside = self.graph.both(inside, fits);
            index = self.graph.binary(Binary::Add, index, part);
        }
        // Any cell will do where the check below fails.
        let spare = self.graph.word(grid.all.iter().next().unwrap_or(0) as i64);
        let mut cell = self.graph.select(inside, index, spare);
        if grid.all.count() < grid.width * grid.height {
            let present = self.is_cell(cell);
            inside = self.graph.both(inside, present);
            cell = self.graph.select(present, cell, spare);
        }
        self.fault_unless(inside, span, "`cell` lands off the board or in a hole")?;
        Some(self.clamped(cell, 0, grid.span() as i64 - 1))
    }

    /// Whether an index, which must lie within the words of a set, is a cell of the board.
    pub(super) fn is_cell(&mut self, index: Value) -> Value {
        let graph = &mut self.graph;
        let words: Values =
            (0..graph.grid.words).map(|at| graph.word(graph.grid.all.0[at] as i64)).collect();
        let at = graph.with(Binary::Shr, index, 6);
        let word = graph.pick(&words, at);
        let bit = graph.binary(Binary::Shr, word, index);
        graph.with(Binary::And, bit, 1)
    }

    fn home(&mut self, value: Value, is_cell: bool, span: Span) -> Option<Value> {
        if self.me == Player::First {
            return Some(value);
        }
        let grid = self.graph.grid.clone();
        let lost: Bits =
            grid.all.iter().filter(|&at| !grid.all.contains(grid.mirror(at))).collect();
        let set = if is_cell { self.graph.single(value) } else { value };
        let lost_cells = self.graph.set(lost);
        let falling = self.graph.and(set, lost_cells);
        let falls = self.graph.any(falling);
        self.fault_if(falls, span, "`home` lands in a hole")?;
        let graph = &mut self.graph;
        if is_cell {
            return Some(by_cell(graph, value, |at| {
                if lost.contains(at) { at } else { grid.mirror(at) }
            }));
        }
        let mirrored = |row: usize| {
            let cells = graph.set(grid.cells_where(|_, at| at == row));
            let cells = graph.and(set, cells);
            graph.shift(cells, Dir::new(0, grid.height as i64 - 1 - 2 * row as i64))
        };
        let rows: Values = (0..grid.height).map(mirrored).collect();
        Some(graph.union(&rows))
    }

    fn fixed_dir(&self, dir: &[Value]) -> Option<Dir> {
        Some(Dir::new(self.graph.as_word(dir[0])?, self.graph.as_word(dir[1])?))
    }

    fn fixed_dirs(&self, dirs: &[Value]) -> Option<Vec<Dir>> {
        dirs.chunks(2).map(|dir| self.fixed_dir(dir)).collect()
    }

    fn over_dirs(
        &mut self,
        dirs: &[Value],
        mut one: impl FnMut(&mut Self, &[Value]) -> Option<Value>,
    ) -> Option<Value> {
        let sets: Values = dirs.chunks(2).map(|dir| one(self, dir)).collect::<Option<_>>()?;
        Some(self.graph.union(&sets))
    }

    fn step(&mut self, set: Value, dir: &[Value]) -> Value {
        self.graph.make(Node::ShiftBy(set, dir[0], dir[1]))
    }

    /// `flood`, for any directions.
    fn flood(&mut self, from: Value, within: Value, dirs: &[Value], span: Span) -> Option<Value> {
        if let Some(dirs) = self.fixed_dirs(dirs) {
            let dirs = self.graph.dirs_id(&dirs);
            return Some(self.graph.make(Node::Flood(from, within, dirs)));
        }
        self.scoped(|this| {
            let seeds = this.graph.and(from, within);
            let reached = this.register(Sort::Set, seeds);
            this.looping(&Turns { slots: vec![reached], weight: 0, span }, true, |this| {
                let so_far = this.env[reached];
                let near = this.over_dirs(dirs, |this, dir| Some(this.step(so_far, dir)))?;
                let near = this.graph.and(near, within);
                let new = this.graph.minus(near, so_far);
                this.env[reached] = this.graph.or(so_far, new);
                Some(this.graph.any(new))
            })?;
            Some(this.env[reached])
        })
    }

    /// `run`, for one direction.
    fn ray(&mut self, from: Value, dir: &[Value], within: Value, span: Span) -> Option<Value> {
        match self.fixed_dir(dir) {
            Some(Dir::ZERO) => Some(self.graph.and(from, within)),
            Some(dir) => Some(self.graph.make(Node::Run(from, dir, within))),
            None => {
                let first = self.step(from, dir);
                self.flood(first, within, dir, span)
            }
        }
    }

    fn slide(&mut self, from: Value, dir: &[Value], span: Span) -> Option<Value> {
        let empty = self.empty();
        if let Some(dir) = self.fixed_dir(dir).filter(|&dir| dir != Dir::ZERO) {
            return Some(self.graph.make(Node::Slide(from, dir, empty)));
        }
        let run = self.ray(from, dir, empty, span)?;
        let passed = self.graph.or(from, run);
        Some(self.step(passed, dir))
    }

    fn lines(&mut self, set: Value, n: Value, dirs: &[Value], span: Span) -> Option<Value> {
        let lines = match (self.graph.as_word(n), self.fixed_dirs(dirs)) {
            (Some(..=1), _) => set,
            (Some(n), Some(dirs)) => {
                let (axes, graph) = (self.graph.axes(&dirs), &mut self.graph);
                let axes = graph.dirs(axes);
                let lines: Values =
                    axes.iter().map(|&dir| graph.lines(set, n as usize, dir)).collect();
                graph.union(&lines)
            }
            _ => self.over_dirs(dirs, |this, dir| this.any_lines(set, n, dir, span))?,
        };
        let short = self.graph.with(Binary::AtMost, n, 1);
        Some(self.graph.select(short, set, lines))
    }

    /// The lines in one direction, where the length or the direction isn't constant.
    fn any_lines(&mut self, set: Value, n: Value, dir: &[Value], span: Span) -> Option<Value> {
        let graph = &mut self.graph;
        let (two, longest) = (graph.word(2), graph.grid.width.max(graph.grid.height));
        let n = graph.with(Binary::Min, n, longest as i64 + 1);
        let back = [0, 1].map(|at| graph.binary(Binary::Sub, graph.zero, dir[at]));
        let moves = graph.binary(Binary::Or, dir[0], dir[1]);
        let moves = graph.with(Binary::Ne, moves, 0);
        let set = graph.select(moves, set, graph.none);
        let ends = self.scoped(|this| {
            let ends = this.register(Sort::Set, set);
            this.each_number(
                two,
                n,
                &Turns { slots: vec![ends], weight: 0, span },
                &mut |this, _, _| {
                    let further = this.step(this.env[ends], dir);
                    this.env[ends] = this.graph.and(further, set);
                    Some(())
                },
            )?;
            Some(this.env[ends])
        })?;
        self.flood(ends, set, &back, span)
    }
}

/// The cells to which `number` gives the number `n`.
fn line(graph: &mut Graph, n: Value, number: impl Fn(usize, usize) -> usize) -> Value {
    let cells = |graph: &mut Graph, n: i64| {
        graph.set(graph.grid.cells_where(|column, row| number(column, row) as i64 == n))
    };
    if let Some(n) = graph.as_word(n) {
        return cells(graph, n);
    }
    let last = graph.grid.width.max(graph.grid.height) as i64 + 1;
    let lines: Values = (0..=last).map(|n| cells(graph, n)).collect();
    graph.pick(&lines, n)
}

fn by_cell(graph: &mut Graph, cell: Value, number: impl Fn(usize) -> usize) -> Value {
    if let Some(at) = graph.as_word(cell) {
        return graph.word(number(at as usize) as i64);
    }
    let table = graph.cell_table(|graph, at| graph.word(number(at) as i64));
    graph.make(Node::Lookup(table, cell))
}

/// What lies both beyond `a` towards `b`, and beyond `b` towards `a`.
fn between(graph: &mut Graph, a: Value, b: Value) -> Value {
    let grid = graph.grid.clone();
    match (graph.as_word(a), graph.as_word(b)) {
        (Some(a), Some(b)) => return graph.set(grid.between(a as usize, b as usize)),
        (Some(_), None) => return between(graph, b, a),
        (None, Some(b)) => {
            let table = graph.cell_table(|graph, a| graph.set(grid.between(a, b as usize)));
            return graph.make(Node::Lookup(table, a));
        }
        (None, None) => {}
    }
    let (compass, indexes) = (grid.compass(), 64 * grid.words + 1);
    let beyond = graph.named_table("beyond", &[], |graph| {
        let rays = compass.iter().flat_map(|&dir| (0..indexes).map(move |at| (at, dir)));
        let ray = |(at, dir)| if grid.all.contains(at) { grid.beyond(at, dir) } else { Bits::NONE };
        rays.map(ray).chain([Bits::NONE].repeat(indexes)).map(|bits| graph.set(bits)).collect()
    });
    // On a board twice as wide, the difference of two indexes tells the step between them.
    let (wide, rows) = (2 * grid.width as i64 - 1, grid.height as i64 - 1);
    let centre = rows * wide + grid.width as i64 - 1;
    let ways = graph.named_table("ways", &[], |graph| {
        let way = |at: i64| {
            let step = Dir::new(at % wide - wide / 2, at / wide - rows);
            let length = step.dx.abs().max(step.dy.abs()).max(1).into();
            compass.iter().position(|dir| dir.times(length) == step).unwrap_or(compass.len())
        };
        (0..=2 * centre).map(|at| graph.word((way(at) * indexes) as i64)).collect()
    });
    let spread = |at: usize| at / grid.stride * wide as usize + at % grid.stride;
    let [ahead, behind] = [(a, b), (b, a)].map(|(from, to)| {
        let (start, end) = (by_cell(graph, from, spread), by_cell(graph, to, spread));
        let step = graph.binary(Binary::Sub, end, start);
        let step = graph.with(Binary::Add, step, centre);
        let way = graph.make(Node::Lookup(ways, step));
        let index = graph.binary(Binary::Add, way, from);
        graph.make(Node::Lookup(beyond, index))
    });
    graph.and(ahead, behind)
}
