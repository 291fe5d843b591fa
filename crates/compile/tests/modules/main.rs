//! Rules that are built into a module play as they do in memory.
//!
//! `PLYGROUND_SEEDS=1000..2000` tries other random rule files.
#![cfg(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")))]

#[allow(dead_code, reason = "no file is shrunk here")]
#[path = "../random/shrink.rs"]
mod shrink;
mod twin;
#[allow(dead_code, reason = "any faults will do here")]
#[path = "../random/writer/mod.rs"]
mod writer;

use plyground_compile::{Backend, Cpu, RuleGame};
use plyground_core::{Cell, Context, Game, Piece, Played, Player, Value, View, legal_actions};
use plyground_lang::{Source, check};
use plyground_testkit::{agree, bundled, conformance};

use twin::Twins;

fn either_cpu(number: u64) -> Cpu {
    if number.is_multiple_of(2) { Cpu::Baseline } else { Cpu::Native }
}

#[test]
fn every_bundled_game_conforms_and_agrees() {
    for (number, (name, text)) in (0..).zip(bundled()) {
        println!("{name}");
        let twins = Twins::new(&text, either_cpu(number));
        conformance(&twins.module, number, 1).unwrap();
        agree(&twins.jit, &twins.module, number, 1).unwrap();
        assert_eq!(twins.compare(number, 100), []);
    }
}

#[test]
fn random_rules_play_the_same_games() {
    let seeds = std::env::var("PLYGROUND_SEEDS").map_or(0..16, |text| {
        let (from, to) = text.split_once("..").expect("PLYGROUND_SEEDS is like 100..200");
        from.parse().unwrap()..to.parse().unwrap()
    });
    let mut built = 0;
    for seed in seeds.clone() {
        let text = shrink::plain(&writer::file(seed).marked);
        println!("seed {seed}");
        let rules = check(&Source::new("random.game", &text), &[]).unwrap().rules;
        // A few files are too large.
        let Ok(jit) = RuleGame::compile(rules, Backend::Native) else { continue };
        Twins::of(jit, either_cpu(seed)).compare_within(100_000, seed, 30);
        built += 1;
    }
    assert!(built * 2 > seeds.count());
}

const EVERY_TYPE: &str = r#"
game "Évery type"
about "100% of them"
players North, Süd
board square(10, 9) only all - [b2] flipped without_i
piece man "m", king
neutral piece wall
payoff scale 2
var total = 0
var flag per player = false
var marks: cells per player = []
var height per cell = 3
var seen: cells per cell = [a1]
setup { put(man, [a1, k9]); put(king, j1, Süd); put(wall, e5) }
move all_sorts(c in [j2, k9], d in [north, dir(-1, -1), dir(2, -1)], k in [man, king], p in [North, Süd],
    b in [true, false], s in [row(9) - [a9], column(1)], n in -2..-1) {
  total += n; my.flag = b; my.marks = s; height[c] += 1; seen[c] |= c; put(k, c, p)
  if total < -12 { finish(total) }
}
move lettered(c in row(3)) written "{letter(c)}%{total}{king}" priority total noisy my.flag { total -= 1 }
evaluate { return total }
"#;

#[test]
fn values_of_every_type_cross_the_abi() {
    let twins = Twins::new(EVERY_TYPE, Cpu::Baseline);
    agree(&twins.jit, &twins.module, 1, 2).unwrap();
    (0..4).for_each(|seed| assert_eq!(twins.compare(seed, 30), []));

    let with = |name: &str, value: Value| {
        let mut view = View::new(Player::Second);
        view.set_variable(name, value);
        view
    };
    let each = |value: Value| Value::PerPlayer(Box::new([value.clone(), value]));
    let on_c1 = |value: Value| Value::PerCell([(Cell::new(2, 0), value)].into());
    for view in [with("height", on_c1(Value::Int(-7))), with("seen", on_c1(Value::Cells(vec![])))] {
        let expected = twins.jit.view(&twins.jit.from_view(&view).unwrap());
        assert_eq!(twins.module.view(&twins.module.from_view(&view).unwrap()), expected);
    }
    for view in [
        with("nothing", Value::Int(1)),
        with("total", Value::Bool(true)),
        with("total", each(Value::Int(1))),
        with("flag", Value::Bool(true)),
        with("flag", each(Value::Int(1))),
        with("marks", each(Value::Int(1))),
        with("height", Value::Int(1)),
        with("height", on_c1(Value::Bool(true))),
    ] {
        let expected = twins.jit.from_view(&view).unwrap_err();
        assert_eq!(twins.module.from_view(&view).unwrap_err(), expected);
    }
    let piece = |cell, kind, owner| {
        let mut view = View::new(Player::First);
        view.pieces.insert(cell, Piece::new(kind, owner));
        view
    };
    let (a1, first) = (Cell::new(0, 0), Some(Player::First));
    let mut ended = View::new(Player::First);
    ended.ended = Some(1 << 40);
    for view in [
        piece(Cell::new(1, 1), 0, first),
        piece(Cell::new(10, 0), 0, first),
        piece(a1, 3, first),
        piece(a1, 2, first),
        piece(a1, 0, None),
        with("marks", each(Value::Cells(vec![Cell::new(0, 9)]))),
        ended,
    ] {
        assert!(twins.jit.from_view(&view).is_err() && twins.module.from_view(&view).is_err());
    }
}

#[test]
fn faults_keep_their_places_and_trails() {
    let rules = "game \"Faulty\"\nplayers A, B\nvar left = 4\nvar sum = 0\n\
                 move take(n in 1..2) {\n  left -= n\n  sum += 12 / left\n  if left < 0 { win }\n}\n";
    let faults = Twins::new(rules, Cpu::Baseline).compare(1, 10);
    let fault = faults.iter().find(|fault| fault.trail.contains(' ')).unwrap();
    let place = fault.place.as_ref().unwrap();
    assert_eq!((&*place.file, place.line), ("twin.game", 7));
    assert_eq!(place.source_line, "  sum += 12 / left");
    assert!(fault.message.contains("zero"), "{fault}");
    assert_eq!(fault.trail.split(' ').map(|n| n.parse::<i32>().unwrap()).sum::<i32>(), 4);
}

#[test]
fn the_step_budget_is_the_host_s() {
    let rules = "game \"Slow\"\nplayers A, B\nvar turns = 5000\nvar sum = 0\n\
                 move work { for n in 1..turns { sum = (sum * 3 + n) % 1000 }; win }\n";
    let twins = Twins::new(rules, Cpu::Native);
    assert!(twins.compare_within(1000, 1, 2)[0].message.contains("limit"));
    assert_eq!(twins.compare_within(u64::MAX, 1, 2), []);
}

#[test]
fn too_many_actions_are_a_fault_in_their_rule() {
    let rules =
        "game \"Wide\"\nplayers A, B\nvar most = 2000000\nmove pick(n in 1..most) { win }\n";
    let module = Twins::new(rules, Cpu::Baseline).module;
    // A list that has the room must not get round the limit.
    let (mut actions, cx) = (Vec::with_capacity(3_000_000), &mut Context::default());
    let proof = module.actions(&module.start(), &mut actions, cx).unwrap_err();
    let fault = cx.take_fault(proof);
    assert!(
        fault.message.contains("more moves than the limit") && fault.place.is_some(),
        "{fault}"
    );
}

#[test]
fn deep_recursion_needs_little_of_a_thread_s_stack() {
    let rules = "game \"Deep\"\nplayers A, B\nboard square(26, 26)\npiece stone\n\
                 var depth = 0\nvar height per cell = 0\n\
                 move go { continue with on }\n\
                 step on if depth < 1000 { depth += 1; height[first(empty)] += 1\n\
                   put(stone, cell(1 + depth % 20, 1)); continue with on }\n\
                 after move { if depth < 1000 { illegal } }\n\
                 when depth >= 1000 { win }\n";
    let Twins { jit, module } = Twins::new(rules, Cpu::Baseline);
    let small = std::thread::Builder::new().stack_size(96 << 10).spawn(move || {
        let (start, cx) = (module.start(), &mut Context::default());
        let action = legal_actions(&module, &start, cx).unwrap()[0];
        assert_eq!(module.play(&start, action, &mut start.clone(), cx), Ok(Played::Legal));
        module.count_moves(&start, cx)
    });
    let expected = jit.count_moves(&jit.start(), &mut Context::default());
    assert_eq!((small.unwrap().join().unwrap(), expected), (Some(1), Some(1)));
}
