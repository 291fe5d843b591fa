//! Selective search against the full one, and the hints of the bundled games.

use std::sync::atomic::AtomicBool;

use plyground::{Analysis, Engine, Game, Line, Method, Objective, Rng, Settings};

use crate::support::{compile, json, line_at, load};

fn search<G: Game>(line: &Line<'_, G>, selective: bool, nodes: u64) -> Analysis<G::Action> {
    let mut settings = Settings::new(Method::AlphaBeta);
    (settings.selective, settings.threads) = (selective, Some(1));
    settings.limits.nodes = Some(nodes);
    Engine::new(line.game(), settings).analyze(line, &AtomicBool::new(false), |_| {}).unwrap()
}

#[test]
fn selective_search_proves_what_the_full_one_does() {
    for (name, before_the_end) in
        [("reversi", 11), ("connect4:width=5,height=4", 12), ("breakthrough", 5), ("kalah", 12)]
    {
        let (game, mut compared) = (load(name), 0);
        for seed in 0..25 {
            let (mut line, mut rng) = (Line::new(&game), Rng::new(seed));
            while let moves @ [_, ..] = &line.legal_moves().unwrap()[..] {
                line.play(&moves[rng.below(moves.len() as u64) as usize].actions).unwrap();
            }
            (0..before_the_end).for_each(|_| drop(line.undo()));
            let [fast, slow] = [true, false].map(|selective| search(&line, selective, 200_000));
            let case = format!("{name}, seed {seed}: {fast:?} {slow:?}");
            let overlap = fast.bounds.start() <= slow.bounds.end()
                && slow.bounds.start() <= fast.bounds.end();
            assert!(overlap, "{case}");
            if [&fast, &slow].iter().all(|it| it.proven && it.nodes < 200_000) {
                assert_eq!((fast.value, fast.distance), (slow.value, slow.distance), "{case}");
                compared += 1;
            }
        }
        assert!(compared >= 10, "{name}: {compared}");
    }
}

#[test]
fn selective_search_goes_deeper() {
    for name in ["chess", "reversi"] {
        let game = load(name);
        let [fast, slow] = [true, false].map(|it| search(&Line::new(&game), it, 100_000).depth);
        assert!(fast > slow, "{name}: {fast} {slow}");
    }
}

#[test]
fn chess_knows_material_the_centre_and_passed_pawns() {
    let game = load("chess");
    let worth = |board: &str| {
        let mut line = line_at(&game, &format!("{board} w - - 0 1"), "");
        line.ask(|game, state, cx| game.estimate(state, cx)).unwrap().unwrap()
    };
    for (better, worse) in [
        ("4k3/p7/8/8/8/8/P7/R3K3", "4k3/p7/8/8/8/8/P7/B3K3"),
        ("4k3/p7/8/8/3N4/8/P7/4K3", "4k3/p7/8/8/7N/8/P7/4K3"),
        ("4k3/7p/8/P7/8/8/8/4K3", "4k3/1p6/8/P7/8/8/8/4K3"),
    ] {
        assert!(worth(better) > worth(worse), "{better} {worse}");
    }
}

#[test]
fn chess_sees_the_recapture_past_its_depth() {
    let guarded = "4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1";
    let best = |player| json(&["analyze", "chess", "--position", guarded, "--player", player]);
    assert_eq!(best("alphabeta:depth=1,quiescence=false")["best"], "d1d5");
    assert_ne!(best("alphabeta:depth=1")["best"], "d1d5");
}

#[test]
fn guided_playouts_answer_next_to_the_last_move() {
    let rules = |priority: &str| {
        format!(
            "game \"Trail\"
            players A, B
            board square(12, 12)
            piece stone
            var latest: cells = []
            var touches = 0
            def touching(at: cell) = at in shift(latest, compass)
            move place(to in empty) priority if to == a1 then -1 else {priority} {{
              if touching(to) {{ touches += 1 }}
              put(stone, to)
              latest = to
            }}
            when count(occupied) == 30 {{ finish(if me == A then touches else -touches) }}"
        )
    };
    let [even, urged] = ["0", "if touching(to) then 1 else 0"].map(|priority| {
        let (game, mut settings) = (compile(&rules(priority)), Settings::new(Method::Mcts));
        (settings.objective, settings.threads) = (Some(Objective::Payoff), Some(1));
        settings.limits.playouts = Some(600);
        let mut engine = Engine::new(&game, settings);
        let found = engine.analyze(&Line::new(&game), &AtomicBool::new(false), |_| {}).unwrap();
        found.value.number(&game)
    });
    assert!(even < 6.0 && urged > 18.0, "{even} {urged}");
}
