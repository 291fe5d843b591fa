//! A picture as an SVG document.

use plyground_core::{Piece, Player};
use unicode_width::UnicodeWidthStr;

use crate::sheet::{Point, Sheet, document, text_element};
use crate::{Mark, Picture, Scene};

/// The height of a line under the board, its font size, and a generous width of one character.
const LINE: (f64, f64, f64) = (26.0, 15.0, 9.5);

pub(crate) fn draw(picture: &Picture, caption: &str) -> String {
    const BORDER: f64 = 12.0;
    let (scene, picture) = (picture.scene(false), picture.without_hidden());
    let figure = |piece: Piece| scene.figures[Scene::figure_of(piece)].as_slice();
    let mut sheet = Sheet::default();
    add(&mut sheet, &scene.ground, (BORDER, BORDER), 1.0);
    for spot in &scene.spots {
        add(&mut sheet, &spot.under, (BORDER, BORDER), 1.0);
        let at = (BORDER + spot.centre.0, BORDER + spot.centre.1);
        add(&mut sheet, spot.piece.map_or(&[], figure), at, 1.0);
        add(&mut sheet, &spot.over, (BORDER, BORDER), 1.0);
    }

    let (mut width, mut y) = (scene.size.0 + 2.0 * BORDER, scene.size.1 + 1.5 * BORDER);
    let (line_height, font_size, character) = LINE;
    let kinds = picture.info.kinds.iter().enumerate().filter(|_| picture.key().is_some());
    let key = kinds.map(|(index, kind)| {
        (Some(Piece::new(index, (!kind.neutral).then_some(Player::First))), kind.name.clone())
    });
    let facts = picture.shared_facts().into_iter().map(|fact| (None, fact));
    let caption = [(None, caption.to_owned())].into_iter().filter(|_| !caption.is_empty());
    for (emblem, text) in caption.chain(picture.legend()).chain(key).chain(facts) {
        let (x, middle) =
            (BORDER + if emblem.is_some() { 28.0 } else { 0.0 }, y + line_height / 2.0);
        add(&mut sheet, emblem.map_or(&[], figure), (BORDER + 10.0, middle), 0.5);
        sheet.add(text_element(&text, (x, middle), font_size, r#"text-anchor="start""#));
        width = f64::max(width, x + text.width() as f64 * character + BORDER);
        y += line_height;
    }
    let body =
        format!("<g stroke-linecap=\"round\" stroke-linejoin=\"round\">\n{}</g>\n", sheet.body);
    document(&picture.info.title, (width, y + BORDER), &body)
}

fn add(sheet: &mut Sheet, marks: &[Mark], (x, y): Point, scale: f64) {
    if !marks.is_empty() {
        let marks: String = marks.iter().map(Mark::svg).collect();
        sheet.add(format_args!(
            r#"<g transform="translate({x:.1} {y:.1}) scale({scale})">{marks}</g>"#
        ));
    }
}
