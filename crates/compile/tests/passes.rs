//! What each pass does to the printed word IR, and a near miss that it must leave alone. Every game
//! here is also played against the oracle.

use plyground_compile::{Backend, RuleGame};
use plyground_core::{Context, Game, Line, Rng};
use plyground_lang::{Source, check};
use plyground_testkit::{Oracle, agree, conformance};

struct Ir(String);

/// Compiles a game on a board, and gives the IR of the routine whose name begins this way.
fn ir(board: &str, rules: &str, routine: &str) -> Ir {
    let text = format!("players A, B\nboard {board}\n{rules}");
    let rules =
        check(&Source::new("test.game", &text), &[]).unwrap_or_else(|e| panic!("{e}")).rules;
    let game = RuleGame::compile(rules.clone(), Backend::Native).unwrap();
    assert_eq!(game.backend(), Backend::Native);
    agree(&game, &Oracle::new(rules).unwrap(), 1, 1).unwrap();
    conformance(&game, 1, 1).unwrap();
    let (all, head) = (game.word_ir(), format!(": fn {routine}"));
    let found =
        all.split("\n\n").find(|text| text.lines().next().is_some_and(|l| l.contains(&head)));
    Ir(found.unwrap_or_else(|| panic!("no {routine} in\n{all}")).into())
}

/// The IR of `evaluate`, for both players, on a board with some pieces.
fn estimate(board: &str, declarations: &str, body: &str) -> Ir {
    let rules = format!(
        "piece man\nvar n = 0\nsetup each player {{ put(man, home([a1, b1, b2])) }}\n\
         move place(to in empty) if n < 6 {{ put(man, to); n += 1 }}\n{declarations}\nevaluate {{ {body} }}"
    );
    ir(board, &rules, "Estimate")
}

impl Ir {
    fn count(&self, text: &str) -> usize {
        self.0.matches(text).count()
    }

    #[track_caller]
    fn has(&self, text: &str, times: usize) -> &Ir {
        assert_eq!(self.count(text), times, "`{text}` in\n{}", self.0);
        self
    }

    #[track_caller]
    fn uses(&self, text: &str) -> &Ir {
        assert!(self.count(text) > 0, "no `{text}` in\n{}", self.0);
        self
    }
}

const CHESS_SIZE: &str = "square(8, 8)";
/// The loops that every playout has: over games, and over moves.
const PLAYOUT_LOOPS: usize = 2;

#[test]
fn constants_fold() {
    let body = "return count(shift(row(1), [north, 2 * north])) + sum(k for k in 1..4)";
    estimate(CHESS_SIZE, "", body).has("return 26", 2).has(" = count", 0);
}

#[test]
fn bounds_remove_checks() {
    estimate(CHESS_SIZE, "", "return 100 * count(mine) - count(theirs)").has("fault", 0);
    estimate(CHESS_SIZE, "", "return n + 1").has("fault", 2);
}

#[test]
fn a_guard_column_removes_masks() {
    let body = "return count(shift(mine, east) & theirs)";
    estimate("square(7, 6)", "", body).has(" = and ", 1 + 2);
    estimate(CHESS_SIZE, "", body).has(" = and ", 1 + 4);
}

#[test]
fn branches_that_only_choose_become_selections() {
    let def = "def sign(x: int) { if x > 0 { return 1 }; if x < 0 { return -1 }; return 0 }";
    // The one branch is on the player to move.
    estimate(CHESS_SIZE, def, "return sign(n)").has("  if ", 1).uses("select");
}

#[test]
fn costly_sides_keep_their_branch() {
    let body = "return if n > 3 then count(flood(a1, mine)) else 0";
    estimate(CHESS_SIZE, "", body).has("select", 0).has(" loop", 2);
}

#[test]
fn facts_leave_other_kinds_alone() {
    let rules = |from| {
        format!(
            "piece x, y, z\nsetup each player {{ put(x, home(a1)); put(y, home(c1)) }}\n\
             move go(from in {from}, to in shift(from, forward) & empty) {{ carry(from, to) }}"
        )
    };
    ir(CHESS_SIZE, &rules("my.x"), "Play").has("select", 0).has("fault", 0);
    ir(CHESS_SIZE, &rules("mine"), "Play").uses("select");
}

#[test]
fn filters_become_set_operations() {
    let def = "def flips(c: cell) = union(if any(shift(run(c, d, theirs), d) & mine) \
               then run(c, d, theirs) else [] for d in compass)";
    estimate(CHESS_SIZE, def, "return count([c in empty if any(flips(c))])").has(" loop", 0);
    estimate(CHESS_SIZE, "", "return count(union(around(c) & theirs for c in mine))")
        .has(" loop", 0);
    estimate(CHESS_SIZE, def, "return count([c in empty if count(flips(c)) == 2])").has(" loop", 2);
}

fn mover(to: &str) -> Ir {
    let rules = format!(
        "piece man\nclock n = 0\nsetup each player {{ put(man, rank(1)) }}\n\
         move go(from in mine, to in {to}) if n < 9 {{ carry(from, to); n += 1 }}"
    );
    ir(CHESS_SIZE, &rules, "PlayRandom")
}

#[test]
fn leaps_are_drawn_for_all_pieces_at_once() {
    mover("shift(from, leaps(1, 2)) - mine").has(" loop", 0).has("nthbit", 2);
}

#[test]
fn runs_are_drawn_for_all_pieces_at_once() {
    mover("slide(from, compass) - mine").has(" loop", 0).has("nthbit", 2);
    // Here pieces pass over each other, so two can land on one cell.
    mover("run(from, orthogonal, all) - mine").uses(" loop");
}

#[test]
fn batches_found_in_a_loop_are_found_once() {
    // For each player: over the pieces, the flood, and back along the stack to the batch drawn.
    mover("flood(around(from), empty)").has(" loop", 6).uses("slot");
}

#[test]
fn a_few_last_choices_go_outside() {
    let rules = "piece man\nsetup each player { put(man, rank(1)) }\n\
                 move go(from in mine, d in [forward, forward + east]) if any(shift(from, d) & empty) \
                 { carry(from, first(shift(from, d))) }";
    ir(CHESS_SIZE, rules, "PlayRandom").has(" loop", 0);
}

#[test]
fn a_loop_over_a_few_possible_cells_is_unrolled() {
    let body = |cells| {
        format!(
            "var all_of: cells = []; for c in mine & {cells} {{ all_of |= shift(c, east) }}; return count(all_of)"
        )
    };
    estimate(CHESS_SIZE, "", &body("[a1, b1, c3]")).has(" loop", 0);
    estimate(CHESS_SIZE, "", &body("dark")).has(" loop", 2);
}

#[test]
fn runs_double_their_reach() {
    let ir = estimate(CHESS_SIZE, "", "return count(run(mine, north, theirs))");
    // Seven steps take one, and then 1, 2 and 4 more; the last two each need a mask of their own.
    ir.has(" loop", 0).has(", 32\n", 2).has(" = shl", 2 * 6);
}

#[test]
fn rays_from_one_cell_come_from_tables() {
    let body = "return if any(mine) then count(slide(first(mine), orthogonal)) else 0";
    estimate(CHESS_SIZE, "", body).has("table@", 2 * 4).has(" = shl", 0);
}

#[test]
fn changes_along_one_ray_are_unseen_on_another() {
    let rules = |second| {
        format!(
            "piece man\nsetup {{ put(man, dark, B) }}\nmove go(to in empty & row(1)) {{\n\
             put(man, to); remove(run(to, north, theirs)); remove(run(to, {second}, theirs)) }}"
        )
    };
    // Each ray's blockers are the ray without the other player's pieces.
    let sets_tested = |ir: Ir| {
        let lines: Vec<&str> = ir.0.lines().collect();
        let after_table = lines.windows(2).filter(|pair| pair[0].contains("table@"));
        after_table.filter(|pair| pair[1].contains(", v4") || pair[1].contains(", v5")).count()
    };
    assert_eq!(sets_tested(ir(CHESS_SIZE, &rules("east"), "Play")), 4);
    assert_eq!(sets_tested(ir(CHESS_SIZE, &rules("2 * north"), "Play")), 2);
}

#[test]
fn enclosing_reuses_the_runs_that_found_the_move() {
    let rules = |to| {
        format!(
            "piece man\nsetup {{ put(man, row(1)); put(man, row(2) | row(3), B) }}\n\
             move go(to in empty & {to}) {{ let line = run(to, south, theirs)\n\
             if any(shift(line, south) & mine) {{ put(man, line) }}; put(man, to) }}"
        )
    };
    ir(CHESS_SIZE, &rules("shift(run(mine, north, theirs), north)"), "PlayRandom").has("select", 0);
    ir(CHESS_SIZE, &rules("row(4)"), "PlayRandom").has("select", 2);
}

#[test]
fn what_depends_on_one_cell_is_looked_up() {
    let body = "return if any(mine) then count(shift(first(mine), leaps(1, 2)) & theirs) else 0";
    estimate(CHESS_SIZE, "", body).has("table@", 2).has(" = shl", 0);
}

#[test]
fn a_definition_of_one_cell_is_looked_up() {
    let def = |set| format!("def far(at: cell) = [c in {set} if count(between(at, c)) == 2]");
    let body = "return if any(mine) then count(far(first(mine))) else 0";
    estimate("square(4, 4)", &def("row(4) & dark"), body).has(" loop", 0);
    estimate("square(4, 4)", &def("around(around(around(at)))"), body).has(" loop", 0);
    estimate("square(4, 4)", &def("empty"), body).has(" loop", 2);
}

#[test]
fn a_lone_piece_gets_ray_tables() {
    let rules = "piece man, king\nsetup each player { put(king, home(e1)); put(man, home(a2)) }\n\
                 def seen(at: cells) = count(slide(at, compass))\n\
                 move go(from in mine, to in shift(from, forward) & empty) { carry(from, to) }\n\
                 evaluate { return seen(my.king) }";
    ir(CHESS_SIZE, rules, "Estimate").has("table@", 2 * 8).has("call", 2);
}

#[test]
fn a_flood_stops_at_its_goal() {
    // The branch on the player, and two ways out of each player's loop.
    let body = "return if any(flood(mine, all - theirs) & row(5)) then 1 else 0";
    estimate(CHESS_SIZE, "", body).has(" loop", 2).has("  if ", 1 + 4);
}

#[test]
fn a_sum_tests_for_overflow_once() {
    let ir = estimate(CHESS_SIZE, "var v per cell = 1", "return sum(v[c] for c in row(1))");
    ir.has("fault", 2).has(" cold", 2);
}

fn placer(board: &str, test: &str, extra: &str) -> Ir {
    let rules = format!(
        "piece man\nmove place(to in empty) {{ put(man, to); {extra}; if {test} {{ win }} }}"
    );
    ir(board, &rules, "Playouts")
}

#[test]
fn empty_cells_are_drawn_from_a_list() {
    placer("square(9, 9)", "count(mine) > 9", "").has("nthbit", 0);
    placer("square(9, 9)", "count(mine) > 9", "remove(around(to) & theirs)").has("nthbit", 2);
}

#[test]
fn lines_are_tested_through_the_new_piece_only() {
    let shifts_in_turns =
        |ir: Ir| ir.0.rsplit(" loop").next().map(|turns| turns.matches(" = sh").count());
    let tracked = shifts_in_turns(placer("square(15, 15)", "has_line(mine, 5)", ""));
    assert_eq!(tracked, Some(2 * 3));
    let capturing = placer("square(15, 15)", "has_line(mine, 5)", "remove(around(to) & theirs)");
    assert!(shifts_in_turns(capturing) > Some(100));
}

#[test]
fn connections_are_kept_up_to_date() {
    let test = "any(flood(to, mine) & row(1)) and any(flood(to, mine) & row(9))";
    // Each word of the list of empty cells is filled by a loop. Each player has a flood at the
    // start, one where a piece brings others, and one where the far side is reached.
    placer("hex(9, 9)", test, "").has(" loop", PLAYOUT_LOOPS + 2 + 2 * 3);
}

#[test]
fn being_stuck_is_learnt_from_the_draw() {
    let rules = "piece man\nsetup each player { put(man, rank(1)) }\n\
                 move go(from in mine, to in shift(from, forward) & empty) { carry(from, to) }\nwhen stuck { lose }";
    ir(CHESS_SIZE, rules, "Playouts").has(" = count", 2).has(" loop", PLAYOUT_LOOPS);
    let rules = format!("when none(theirs) {{ win }}\n{rules}");
    ir(CHESS_SIZE, &rules, "Outcome").has(" = sh", 0);
}

#[test]
fn only_the_move_drawn_is_tested_for_legality() {
    let rules = "piece man\nmove place(to in empty) { put(man, to); if any(around(to) & mine) { illegal } }";
    // One more loop for each player's draw, and a look at all the moves only when draws keep failing.
    let ir = ir("square(5, 5)", rules, "Playouts");
    ir.has(" loop", PLAYOUT_LOOPS + 2).has("call", 2);
    let mut blocks = ir.0.split("\nb").filter(|block| block.contains("call"));
    assert!(blocks.all(|block| block.contains(" cold")), "{}", ir.0);
}

#[test]
fn definitions_that_would_explode_are_called() {
    let defs: String = (1..=16)
        .map(|k| format!("def f{k}(x: int) = (f{0}(x + 1) + f{0}(x * 2 % 7)) % 5\n", k - 1))
        .collect();
    let ir = estimate(
        "square(4, 4)",
        &format!("def f0(x: int) = x + n\n{defs}"),
        "return if n < 0 then f16(n) else 0",
    );
    assert!(ir.uses("call").0.lines().count() < 5000);
}

#[test]
fn a_set_for_each_cell() {
    let rules = "var links: cells per cell = [a1]\nclock n = 0\n\
                 move join(a in [a1, i9], b in [i9, e5] - links[a]) { links[a] |= b; links[b] |= around(a) }\n\
                 evaluate { return count(links[i9]) }\nwhen repeated 2 { draw }";
    ir("square(9, 9)", rules, "Estimate").has(" = count", 2 * 2);
}

#[test]
fn a_steady_count_is_expected() {
    let dropper = |extra| {
        let rules = format!(
            "piece man\nmove drop(to in empty & (row(1) | shift(occupied, north))) {{ put(man, to); {extra} }}"
        );
        ir("square(5, 4)", &rules, "Playouts")
    };
    // Each player tests for no move at all, and each game for being the last.
    dropper("").has(" = eq", 2 + 1 + 2);
    dropper("remove(shift(to, north))\nremove(shift(to, east) & theirs & row(4))")
        .has(" = eq", 2 + 1);
}

#[test]
fn a_run_to_the_east_is_one_carry() {
    estimate(CHESS_SIZE, "", "return count(run(mine, east, theirs))")
        .has(" = shl", 2)
        .has(" = add", 2);
}

#[test]
fn a_draw_whose_last_rule_is_surely_legal_is_whole() {
    let rules = "clock n = 0\nmove a(k in -1..1) if n < 3 { n += 1 }\nmove b(x in [true, false]) { if true { illegal } }\n\
                 move c { if n < 0 { illegal }; draw }";
    ir("square(1, 1)", rules, "Playouts").has(&usize::MAX.to_string(), 0);
    let rules = "move a(k in -1..1) {}\nmove b(x in [true, false]) { if true { illegal } }\nwhen repeated 2 { draw }";
    ir("square(1, 1)", rules, "Playouts").has(&usize::MAX.to_string(), 0);
}

#[test]
fn two_shifts_that_mask_each_other_are_not_both_rotated() {
    // The cells that leave by one edge would come back at the other.
    estimate(CHESS_SIZE, "", "return count(run(all, orthogonal, shift(mine, south)))").uses("shr");
    estimate(CHESS_SIZE, "", "return count(shift(mine, south) & shift(occupied, south))")
        .uses("shr");
}

#[test]
fn a_counter_that_steps_towards_its_bound_needs_no_check() {
    let faults = |test: &str| {
        let body = format!("var k = n; while {test} {{ k -= 2 }}; return k");
        estimate(CHESS_SIZE, "", &body).count("fault")
    };
    assert_eq!(faults("k > 0"), 0);
    assert_eq!(faults("k > 0 and k != 3"), 0);
    assert_eq!(faults("k > 0 or k == -1"), 2);
    // The last step may be one too long.
    assert_eq!(faults("k >= -2147483647 and k % 7 != 0"), 2);
    assert_eq!(faults("k > -2147483647 and k % 7 != 0"), 0);
}

#[test]
fn a_counter_stays_between_its_start_and_its_bound() {
    let ir = |bound| {
        let body = format!(
            "var k = n % 8 + 1; while k > {bound} and v[cell(max(k, 1), 1)] > 0 {{ k -= 1 }}; return k * k"
        );
        estimate(CHESS_SIZE, "var v per cell = 1", &body)
    };
    ir("2").has("fault", 0);
    ir("n").uses("fault");
}

#[test]
fn a_check_asks_its_least_likely_question_first() {
    // The test of `mine` is needed for the result, but the check gets to it only if a term is large.
    let body = "return if any(mine) then sum(v[c] for c in row(1)) else 0";
    let ir = estimate(CHESS_SIZE, "var v per cell = 1", body);
    let mut blocks = ir.has("fault", 2).0.split("\nb").filter(|block| block.contains("fault"));
    assert!(blocks.all(|block| block.contains(" cold")), "{}", ir.0);
    estimate(CHESS_SIZE, "", "return n * 3").has(" cold", 0);
}

#[test]
fn a_table_that_only_counts_is_a_sum() {
    let ir = |column| {
        let body = format!("let k = n % 4; return v[cell({column}, 2)]");
        estimate("square(8, 2) only all - h2", "var v per cell = 1", &body)
    };
    ir("k + 1").has("table@", 0).has("fault", 0);
    ir("k * k % 5 + 1").has("table@", 2);
}

#[test]
fn one_of_a_few_numbers_is_drawn_from_a_table() {
    let ir = |most| {
        let rules = format!("clock t = 0\nmove go(k in 1..{most}) if k > t {{ t += 1 }}");
        ir("square(1, 1)", &rules, "PlayRandom")
    };
    ir(8).has("nthbit", 0).has("table@", 2);
    ir(9).has("nthbit", 2);
}

const MILLS: &str = "def mills = [row(1), row(2), row(3), row(4), column(1), column(2), column(3), column(4)]\n\
                     def milled = union(if none(mill - mine) then mill else [] for mill in mills)";

#[test]
fn a_cell_asks_only_about_its_own_groups() {
    let body = |cells| format!("return if any(mine) and any({cells} & milled) then 1 else 0");
    estimate("square(5, 5)", MILLS, &body("first(mine)")).has("table@", 2 * 2).has("andnot", 2 * 2);
    estimate("square(5, 5)", MILLS, &body("dark")).has("table@", 0).has("andnot", 2 * 8);
}

#[test]
fn costly_choices_wait_for_their_guard() {
    let branches = |cells| {
        let rules =
            format!("piece man\nvar on = true\nmove go(to in {cells}) if on {{ on = false }}");
        ir(CHESS_SIZE, &rules, "Count")
    };
    branches("flood(a1, empty)").has("select", 0);
    branches("empty").has("select", 2);
}

#[test]
fn a_table_of_neighbours_is_drawn_for_all_pieces_at_once() {
    let ir = |among| {
        let rules = format!(
            "piece man\nclock n = 0\nsetup each player {{ put(man, rank(1)) }}\n\
             def near(at: cell) = [c in {among} if (row_of(at) * column_of(c)) % 3 > 0]\n\
             move go(from in mine, to in near(from) & empty) if n < 9 {{ carry(from, to); n += 1 }}"
        );
        ir("square(5, 5)", &rules, "PlayRandom")
    };
    ir("around(at)").has(" loop", 0);
    ir("all").uses(" loop");
}

#[test]
fn a_flood_from_a_fixed_set_has_a_head_start() {
    let body = |from| format!("return count(flood({from}, all - mine))");
    estimate(CHESS_SIZE, "", &body("column(1)")).has("table@", 2 * 2);
    estimate(CHESS_SIZE, "", &body("theirs")).has("table@", 0);
}

#[test]
fn a_flood_in_a_loop_remembers_the_last() {
    let rules = "piece man\nclock n = 0\nmove place(to in empty) if n < 99 {\n\
                 put(man, to); remove(theirs - flood(around(empty), theirs)); n += 1 }";
    ir("square(5, 5)", rules, "Playouts").has("slot(", 2);
    ir("square(5, 5)", rules, "Play").has("slot(", 0);
}

#[test]
fn a_cell_may_be_a_seed_of_its_flood() {
    let ir = |seeds| {
        let rules = format!(
            "piece man\nmove place(to in empty) {{ put(man, to); if to not in flood({seeds}, mine) {{ lose }} }}"
        );
        ir("square(9, 9)", &rules, "Play").count("  if ")
    };
    assert_eq!(ir("around(empty)"), ir("around(empty) | row(1)") + 2);
}

#[test]
fn a_group_that_is_flooded_anyway_answers_many_questions() {
    let floods = |more| {
        let test = format!(
            "sum(if any(flood(to, mine) & side) then 1 else 0 for side in [row(1), row(5), column(1)]) {more} > 2"
        );
        placer("hex(5, 5)", &test, "").count(" loop") - PLAYOUT_LOOPS - 1
    };
    assert_eq!(floods(""), 2 * 3 * 2);
    assert_eq!(floods("+ count(flood(to, mine)) / 9"), 2);
}

#[test]
fn every_side_is_like_a_chain_of_tests() {
    let sides = "every(any(flood(to, mine) & side) for side in [row(1), row(9)])";
    placer("hex(9, 9)", sides, "").has(" loop", PLAYOUT_LOOPS + 2 + 2 * 3);
}

#[test]
fn a_full_board_lists_nothing_where_every_move_needs_an_empty_cell() {
    let tests = |other: &str| {
        let rules = format!(
            "piece man\nclock n = 0\nmove place(to in empty) {{ put(man, to) }}\n\
             otherwise move other if {other} {{ n += 1 }}"
        );
        ir("square(3, 3)", &rules, "Actions").count("return 0")
    };
    assert_eq!(tests("opponent(can(place))"), tests("n < 2") + 2);
}

/// Single moves remember nothing, so playing a playout's moves again checks what it remembered.
#[test]
fn remembered_floods_give_what_fresh_ones_do() {
    let variants = [
        ("square(5, 5)", "flood(around(empty), theirs)"),
        ("square(5, 5)", "flood(around(empty), theirs, [north, east])"),
        ("square(4, 4)", "flood(around(empty) & dark, theirs)"),
        ("hex(9, 9)", "flood(around(empty), theirs)"),
        ("square(15, 14)", "flood(around(empty), theirs)"),
    ];
    for (board, alive) in variants {
        let text = format!(
            "players A, B\nboard {board}\npiece man\nclock n = 0\nclock taken = 0\n\
             move place(to in empty) {{ put(man, to); let dead = theirs - {alive}\n\
             remove(dead); n += 1; taken = (taken * 31 + count(dead)) % 99991\n\
             if n % 3 == 0 {{ remove(shift(to, east)) }} }}\n\
             when n == 400 or none(empty) {{ finish(taken) }}"
        );
        let rules = check(&Source::new("test.game", &text), &[]).unwrap().rules;
        let game = RuleGame::compile(rules, Backend::Native).unwrap();
        for seed in 0..20 {
            let (cx, mut line) = (&mut Context::default(), Line::new(&game));
            let (tally, actions) =
                game.logged_playouts(&game.start(), 1, Rng::new(seed).word(), cx).unwrap().unwrap();
            actions.iter().for_each(|&action| line.play(&[action]).unwrap());
            assert_eq!(line.payoff().unwrap().map(Into::into), Some(tally.payoff), "{text}");
        }
    }
}
