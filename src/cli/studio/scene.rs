//! A picture, as the page gets it. There a cell is its index in `spots`.

use plyground::{Info, Picture};
use plyground_draw::{Fact, Mark, Scene, Spot};
use serde_json::{Value as Json, json};

pub fn picture_json(picture: &Picture, info: &Info, turned: bool) -> Json {
    let scene = picture.scene(turned);
    let spot = |spot: &Spot| {
        let owner = spot.piece.and_then(|piece| piece.owner).map(|it| &info.players[it.index()]);
        let kind = spot.piece.map(|piece| &info.kinds[piece.kind].name);
        let words = [owner, kind, Some(&spot.numbers).filter(|numbers| !numbers.is_empty())];
        json!({
            "name": info.board.as_ref().map(|board| board.name(spot.cell)),
            "holds": words.into_iter().flatten().cloned().collect::<Vec<_>>().join(" "),
            "centre": spot.centre,
            "outline": spot.outline,
            "under": marks(&spot.under),
            "figure": spot.piece.map(Scene::figure_of),
            "over": marks(&spot.over),
        })
    };
    let fact = |Fact { name, values }| json!({ "name": name.replace('_', " "), "values": values });
    json!({
        "size": scene.size,
        "ground": marks(&scene.ground),
        "spots": scene.spots.iter().map(spot).collect::<Json>(),
        "figures": scene.figures.iter().map(|it| marks(it)).collect::<Json>(),
        "emblems": scene.emblems.each_ref().map(|it| marks(it)),
        "drops": scene.drops,
        "facts": picture.facts().into_iter().map(fact).collect::<Json>(),
    })
}

fn marks(marks: &[Mark]) -> Json {
    let mark = |mark: &Mark| match mark {
        Mark::Text { text, at, size, fill } => {
            json!({ "text": text, "at": at, "size": size, "fill": fill.to_string() })
        }
        Mark::Shape { path, fill, stroke, opacity } => json!({
            "path": path,
            "fill": fill.map(|fill| fill.to_string()),
            "stroke": stroke.map(|(colour, width)| (colour.to_string(), width)),
            "opacity": opacity,
        }),
    };
    marks.iter().map(mark).collect()
}
