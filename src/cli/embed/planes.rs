//! A position as planes of numbers, for neural networks.

use std::ops::Range;

use plyground::{Cell, Info, Value, View};

/// Numbers by plane, row and column.
pub struct Planes {
    pub numbers: Vec<f32>,
    pub shape: [usize; 3],
}

/// What each plane of a game holds. Without a board, a plane is one number.
pub struct Layout {
    pub names: Vec<String>,
    rows: usize,
    columns: usize,
    cells: Vec<Cell>,
    /// The first plane of each kind of piece.
    kinds: Vec<usize>,
    /// The plane of the cells, which those of the mover and of a begun move follow.
    board: usize,
    variables: Vec<(String, Range<usize>)>,
}

impl Layout {
    /// The planes of variables follow from their values at the `start`.
    pub fn new(info: &Info, start: &View) -> Layout {
        let (mut names, mut kinds, mut variables) = (Vec::new(), Vec::new(), Vec::new());
        for kind in &info.kinds {
            kinds.push(names.len());
            match kind.neutral {
                true => names.push(kind.name.clone()),
                false => names.extend(info.players.iter().map(|it| format!("{it} {}", kind.name))),
            }
        }
        let board = names.len();
        names.extend(["board", "to_move", "begun"].map(String::from));
        for (name, value) in &start.variables {
            let first = names.len();
            names.extend(part_names(name, value, &info.players));
            variables.push((name.clone(), first..names.len()));
        }
        let (rows, columns, cells) =
            info.board.as_ref().map_or((1, 1, vec![Cell::new(0, 0)]), |it| {
                (it.height.into(), it.width.into(), it.cells.clone())
            });
        Layout { names, rows, columns, cells, kinds, board, variables }
    }

    /// `begun` has the cells that a begun move has named so far.
    pub fn fill(&self, view: &View, begun: Option<&[Cell]>) -> Planes {
        let shape = [self.names.len(), self.rows, self.columns];
        let mut planes = Planes { numbers: vec![0.0; shape.iter().product()], shape };
        for (&cell, piece) in &view.pieces {
            if let Some(first) = self.kinds.get(piece.kind) {
                planes.set(first + piece.owner.map_or(0, |it| it.index()), Some(cell), 1.0);
            }
        }
        self.cells.iter().for_each(|&cell| planes.set(self.board, Some(cell), 1.0));
        planes.set(self.board + 1, None, view.to_move.index() as f32);
        match begun {
            Some([]) => planes.set(self.board + 2, None, 1.0),
            cells => (1..).zip(cells.unwrap_or_default()).for_each(|(order, &cell)| {
                planes.set(self.board + 2, Some(cell), order as f32);
            }),
        }
        for (name, own) in &self.variables {
            view.variable(name).inspect(|value| planes.write(&mut own.clone(), None, value));
        }
        planes
    }
}

/// A name for each plane that [`Planes::write`] takes.
fn part_names(name: &str, value: &Value, players: &[String; 2]) -> Vec<String> {
    let part = |label: &dyn std::fmt::Display, value| {
        part_names(&format!("{name}[{label}]"), value, players)
    };
    match value {
        Value::Dir(..) => vec![format!("{name}.column"), format!("{name}.row")],
        Value::List(values) => {
            values.iter().enumerate().flat_map(|(at, it)| part(&at, it)).collect()
        }
        Value::PerPlayer(values) => {
            players.iter().zip(&**values).flat_map(|(who, it)| part(who, it)).collect()
        }
        Value::PerCell(values) => {
            values.values().next().map_or(vec![name.into()], |it| part_names(name, it, players))
        }
        _ => vec![name.into()],
    }
}

impl Planes {
    /// Sets one cell, or else the whole plane.
    fn set(&mut self, plane: usize, cell: Option<Cell>, number: f32) {
        let [_, rows, columns] = self.shape;
        let plane = &mut self.numbers[plane * rows * columns..][..rows * columns];
        match cell.map(|cell| usize::from(cell.row) * columns + usize::from(cell.column)) {
            Some(at) => plane.get_mut(at).into_iter().for_each(|it| *it = number),
            None => plane.fill(number),
        }
    }

    /// Writes a value to as many of the `free` planes as it takes: all over them, or only `at` a cell.
    fn write(&mut self, free: &mut Range<usize>, at: Option<Cell>, value: &Value) {
        let mut put = |cells: &[Option<Cell>], number: f32| {
            free.next().inspect(|&plane| cells.iter().for_each(|&it| self.set(plane, it, number)));
        };
        match value {
            Value::Int(number) => put(&[at], *number as f32),
            Value::Bool(truth) => put(&[at], f32::from(*truth)),
            Value::Kind(kind) => put(&[at], *kind as f32),
            Value::Player(player) => put(&[at], player.index() as f32),
            Value::Dir(columns, rows) => {
                [columns, rows].into_iter().for_each(|it| put(&[at], *it as f32))
            }
            Value::Cell(cell) => put(&[Some(*cell)], 1.0),
            Value::Cells(cells) => put(&cells.iter().copied().map(Some).collect::<Vec<_>>(), 1.0),
            Value::List(values) => values.iter().for_each(|it| self.write(free, at, it)),
            Value::PerPlayer(values) => values.iter().for_each(|it| self.write(free, at, it)),
            Value::PerCell(values) if !values.is_empty() => {
                let first = free.clone();
                for (&cell, value) in values {
                    *free = first.clone();
                    self.write(free, Some(cell), value);
                }
            }
            _ => put(&[], 0.0),
        }
    }
}
