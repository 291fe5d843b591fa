//! A diagram as an SVG document.
//!
//! An edge slants from its parent to a point above its child, and then drops straight down. Labels
//! stand beside that stem, where no other edge passes however wide the tree is.

use plyground_core::Player;

use super::face::{Face, with_minus};
use super::layout::{Reach, spread};
use super::{BEST, CUT, Diagram, DiagramNode, Key, NodeStyle, PRUNED};
use crate::sheet::{Anchor, Font, GREY, INK, Point, Sheet, document, escaped, in_rows};

const MARGIN: f64 = 24.0;
/// The least width of the page within its margins, and that of a column of notes.
const COLUMN: f64 = 660.0;
/// Between a node or a stem and the text beside it.
const GAP: f64 = 5.0;
/// The least size of a node, and the size up to which all nodes grow together.
const SIZES: (f64, f64) = (32.0, 54.0);
/// The most width and lines of a label.
const LABEL_BOX: (f64, usize) = (120.0, 3);

const LABEL: Font = Font::new(12.0, INK);
const NAME: Font = Font { italic: true, ..LABEL };
const WINDOW: Font = Font::new(10.0, GREY);
const MARK: Font = Font { bold: true, ..Font::new(14.0, CUT) };

/// A node with its texts broken into lines.
struct Figure<'d> {
    node: &'d DiagramNode,
    face: Face,
    window: Vec<String>,
    label: Vec<String>,
    name: Vec<String>,
    size: f64,
}

impl<'d> Figure<'d> {
    fn new(node: &'d DiagramNode) -> Self {
        let (width, lines) = LABEL_BOX;
        let face = Face::new(&node.value);
        let (label, name) =
            (LABEL.wrap(&node.label, width, lines), NAME.wrap(&node.name, width, 2));
        let window = node.window.iter().map(|line| with_minus(line)).collect();
        Figure { node, size: face.diameter() + 5.0, face, window, label, name }
    }

    fn reach(&self) -> Reach {
        let beside = |width: f64| if width > 0.0 { GAP + width } else { 0.0 };
        let right = NAME.widest(&self.name).max(MARK.width(&self.node.mark));
        // Alpha and beta get extra room, so that they aren't taken for a neighbour's.
        let (left, half) = (1.25 * WINDOW.widest(&self.window), self.size / 2.0);
        (-half - beside(left), (half + beside(right)).max(beside(LABEL.widest(&self.label)) + 2.0))
    }

    /// The height of the name and the mark, which stand one above the other.
    fn side_height(&self) -> f64 {
        let mark = if self.node.mark.is_empty() { 0.0 } else { MARK.line_height() };
        self.name.len() as f64 * NAME.line_height() + mark
    }

    fn draw(&self, sheet: &mut Sheet, (x, y): Point) {
        let (node, half) = (self.node, self.size / 2.0);
        // The tooltip has what was cut from a long label.
        let tooltip = escaped([&*node.label, &node.name, &node.value].join(" ").trim());
        sheet.add(format_args!("<g><title>{tooltip}</title>"));
        shape(sheet, node.mover, (x, y), self.size, node.style.fill(), &stroke(node));
        self.face.draw(sheet, (x, y), inked(LABEL, node).colour);

        let top = y - node.window.len() as f64 * WINDOW.line_height() / 2.0;
        sheet.lines(&self.window, (x - half - GAP, top), Anchor::End, WINDOW);
        let (right, top) = (x + half + GAP, y - self.side_height() / 2.0);
        let below = sheet.lines(&self.name, (right, top), Anchor::Start, inked(NAME, node));
        sheet.text(&node.mark, (right, below + MARK.line_height() / 2.0), Anchor::Start, MARK);
        sheet.add("</g>");
    }
}

fn inked(font: Font, node: &DiagramNode) -> Font {
    if node.style == NodeStyle::Pruned { Font { colour: PRUNED, ..font } } else { font }
}

fn stroke(node: &DiagramNode) -> String {
    match node.style {
        NodeStyle::Pruned => format!(r#"stroke="{PRUNED}" stroke-dasharray="4 3""#),
        _ if node.best => format!(r#"stroke="{BEST}" stroke-width="3""#),
        _ => format!(r#"stroke="{INK}" stroke-width="1.2""#),
    }
}

fn shape(sheet: &mut Sheet, mover: Player, (x, y): Point, size: f64, fill: &str, stroke: &str) {
    let half = size / 2.0;
    let (left, top) = (x - half, y - half);
    let outline = match mover {
        Player::First => {
            format!(r#"rect x="{left:.1}" y="{top:.1}" width="{size}" height="{size}""#)
        }
        Player::Second => format!(r#"circle cx="{x:.1}" cy="{y:.1}" r="{half}""#),
    };
    sheet.add(format_args!(r#"<{outline} fill="{fill}" {stroke}/>"#));
}

/// The heights that the nodes of one depth need.
#[derive(Clone, Copy, Default)]
struct Row {
    slant: f64,
    stem: f64,
    nodes: f64,
    /// Where the stems begin.
    elbow: f64,
}

impl Row {
    fn centre(self) -> f64 {
        self.elbow + self.stem + self.nodes / 2.0
    }
}

pub(super) fn draw(diagram: &Diagram) -> String {
    let mut figures: Vec<_> = diagram.nodes.iter().map(Figure::new).collect();
    let sizes = figures.iter().map(|figure| figure.size);
    let usual = sizes.filter(|&size| size <= SIZES.1).fold(SIZES.0, f64::max);
    figures.iter_mut().for_each(|figure| figure.size = figure.size.max(usual).ceil());
    let reaches: Vec<_> = figures.iter().map(Figure::reach).collect();
    let (mut places, tree_width) = spread(&diagram.children, &reaches);
    let width = tree_width.max(COLUMN);
    places.iter_mut().for_each(|place| *place += MARGIN + (width - tree_width) / 2.0);

    let mut sheet = Sheet::default();
    let y = sheet.heading(&diagram.title, &diagram.summary, (MARGIN, MARGIN), width) + MARGIN;
    let (rows, y) = rows(diagram, &figures, &places, y);
    let centre = |node: usize| (places[node], rows[diagram.depths[node]].centre());
    // The best line goes on top of the edges that fan out beside it.
    for best in [false, true] {
        for (parent, children) in diagram.children.iter().enumerate() {
            let ((x, y), cut) = (centre(parent), !figures[parent].node.mark.is_empty());
            for &child in children.iter().filter(|&&child| figures[child].node.best == best) {
                let (from, row) =
                    ((x, y + figures[parent].size / 2.0), rows[diagram.depths[child]]);
                edge(&mut sheet, from, centre(child), row, &figures[child], cut);
            }
        }
    }
    for (node, figure) in figures.iter().enumerate() {
        figure.draw(&mut sheet, centre(node));
    }
    let y = legend(&mut sheet, diagram, y + MARGIN, width);
    let y = notes(&mut sheet, diagram, y, width);
    document(&diagram.title, (width + 2.0 * MARGIN, y + MARGIN), &sheet.body)
}

/// The rows from `top` down, and the height at which they end.
fn rows(diagram: &Diagram, figures: &[Figure<'_>], places: &[f64], top: f64) -> (Vec<Row>, f64) {
    let mut rows = vec![Row::default(); diagram.depths.iter().max().map_or(0, |most| most + 1)];
    for (node, (figure, &depth)) in figures.iter().zip(&diagram.depths).enumerate() {
        rows[depth].nodes = rows[depth].nodes.max(figure.size).max(figure.side_height());
        for &child in &diagram.children[node] {
            let (row, run) = (&mut rows[depth + 1], (places[child] - places[node]).abs());
            row.slant = row.slant.max(f64::min(3.0 * run.sqrt(), 240.0)).max(10.0);
            row.stem = row.stem.max(figures[child].label.len() as f64 * LABEL.line_height() + 6.0);
        }
    }
    let mut y = top;
    for row in &mut rows {
        row.elbow = y + row.slant;
        y = row.elbow + row.stem + row.nodes;
    }
    (rows, y)
}

/// The edge to `child`. If its parent was `cut`, two strokes cross it where it is pruned.
fn edge(sheet: &mut Sheet, from: Point, (x, y): Point, row: Row, child: &Figure<'_>, cut: bool) {
    sheet.line([from, (x, row.elbow), (x, y - child.size / 2.0)], &stroke(child.node));
    let font = inked(LABEL, child.node);
    sheet.lines(&child.label, (x + GAP + 2.0, row.elbow + 3.0), Anchor::Start, font);
    if cut && child.node.style == NodeStyle::Pruned {
        for middle in [-2.0, 2.0].map(|offset| row.elbow + row.stem / 2.0 + offset) {
            let ends = [(x - 5.0, middle + 2.0), (x + 5.0, middle - 2.0)];
            sheet.line(ends, &format!(r#"stroke="{CUT}" stroke-width="1.5""#));
        }
    }
}

/// Draws the legend under a rule at `top`, and gives the height at which it ends.
fn legend(sheet: &mut Sheet, diagram: &Diagram, top: f64, width: f64) -> f64 {
    const SIGN: f64 = 26.0;
    const ROW: f64 = 32.0;
    sheet.line([(MARGIN, top), (MARGIN + width, top)], r##"stroke="#cccccc""##);
    let mut entries = diagram.legend();
    entries.iter_mut().for_each(|(_, text)| *text = LABEL.wrap(text, COLUMN - 60.0, 1).concat());
    let places = in_rows(entries.iter().map(|(_, text)| SIGN + 8.0 + LABEL.width(text)), width);
    for ((key, text), (left, row)) in entries.iter().zip(&places) {
        let (x, y) = (MARGIN + left + SIGN / 2.0, top + 8.0 + (row + 0.5) * ROW);
        let mut node = DiagramNode::new(Player::First, NodeStyle::Exact);
        match *key {
            Key::Mover(mover) => node.mover = mover,
            Key::Style(style) => node.style = style,
            Key::Best => node.best = true,
            Key::Window => {}
        }
        match key {
            Key::Window => {
                sheet.text("α, β", (x, y), Anchor::Middle, Font { size: 12.0, ..WINDOW })
            }
            Key::Best | Key::Style(NodeStyle::Pruned) => {
                sheet.line([(x - SIGN / 2.0, y), (x + SIGN / 2.0, y)], &stroke(&node));
            }
            _ => shape(sheet, node.mover, (x, y), SIGN - 2.0, node.style.fill(), &stroke(&node)),
        }
        let sample = match key {
            Key::Style(NodeStyle::Bound) => "≥n",
            Key::Style(NodeStyle::Leaf | NodeStyle::Exact) => "n",
            _ => "",
        };
        sheet.text(sample, (x, y), Anchor::Middle, Font::new(11.0, INK));
        sheet.text(text, (x + SIGN / 2.0 + 8.0, y), Anchor::Start, LABEL);
    }
    top + 8.0 + places.last().map_or(0.0, |(_, row)| (row + 1.0) * ROW)
}

/// Draws the notes in as many columns as fit, and gives the height at which they end.
fn notes(sheet: &mut Sheet, diagram: &Diagram, top: f64, width: f64) -> f64 {
    let columns = (width / COLUMN).floor();
    let each = diagram.notes.len().div_ceil(columns as usize).max(1);
    let indent = diagram.notes.iter().map(|(mark, _)| MARK.width(mark)).fold(0.0, f64::max) + 10.0;
    let (pitch, font, mut bottom) = (width / columns, Font::BODY, top);
    for (column, notes) in diagram.notes.chunks(each).enumerate() {
        let (x, mut y) = (MARGIN + column as f64 * pitch, top);
        for (mark, note) in notes {
            y += 8.0;
            sheet.text(mark, (x, y + font.line_height() / 2.0), Anchor::Start, MARK);
            let lines = font.wrap(note, pitch - indent - 12.0, usize::MAX);
            y = sheet.lines(&lines, (x + indent, y), Anchor::Start, font);
        }
        bottom = bottom.max(y);
    }
    bottom
}
