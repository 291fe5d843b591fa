//! A game that is exported and loaded again is the same game. The oracle's states own memory and
//! its actions aren't words, so nothing here relies on plain bytes.
#![allow(unsafe_code, reason = "the plug-ins are part of this program")]

use plyground_core::{
    Buffers, Checked, Context, Game, Line, Payoff, Played, Player, Rng, View, legal_moves,
};
use plyground_lang::{Source, check};
use plyground_plugin::abi::PlyPlugin;
use plyground_plugin::{Plugin, plugin_table};
use plyground_testkit::{Oracle, agree, bundled, conformance};

fn oracle(text: &str) -> Oracle {
    Oracle::new(check(&Source::new("test.game", text), &[]).unwrap().rules).unwrap()
}

extern "C" fn any_rules() -> *const PlyPlugin {
    plugin_table!(|options| options.get("rules").map(|text| oracle(&text)).ok_or("give `rules`"))
}

fn exported(text: &str) -> Plugin {
    // SAFETY: the macro keeps to the ABI.
    unsafe { Plugin::from_entry("rules", any_rules, &[("rules".into(), text.into())]) }.unwrap()
}

#[test]
fn every_bundled_game_crosses_the_abi_whole() {
    for (name, text) in bundled() {
        let (plugin, direct) = (exported(&text), oracle(&text));
        agree(&plugin, &direct, 1, 1).unwrap();
        assert_eq!(plugin.payoff_bounds(), direct.payoff_bounds());
        if !["amazons", "chess", "go", "gomoku"].contains(&name.as_str()) {
            conformance(&plugin, 2, 1).unwrap();
        }
        assert_eq!(plugin.broken(), None);
    }
}

#[test]
fn the_history_follows_the_host_back_and_forth() {
    let (_, go) = bundled().into_iter().find(|(name, _)| name == "go").unwrap();
    let go = go.replace("option size = 9", "option size = 2");
    let plugin = exported(&go);
    agree(&plugin, &oracle(&go), 3, 50).unwrap();
    conformance(&plugin, 4, 20).unwrap();

    let mut line = Line::new(&plugin);
    "a1 b2 b1 a2 a1 b1".split(' ').for_each(|text| line.play_text(text).unwrap());
    assert!(line.play_text("a1").is_err());
    // The same position without its past.
    Line::starting_at(&plugin, line.state().clone()).play_text("a1").unwrap();
}

#[test]
fn a_fault_keeps_its_place_and_its_trail() {
    let rules =
        "players A, B\nvar left = 3\nvar share = 0\nmove step { left -= 1; share = 6 / left }";
    let plugin = exported(rules);
    let (start, mut buffers) = (plugin.start(), Buffers::new(&plugin));
    let mut cx = Context::default();
    let proof = plugin.playouts(&start, 5, &mut Rng::new(1), &mut buffers, &mut cx).unwrap_err();
    let fault = cx.take_fault(proof);
    assert_eq!((fault.place.unwrap().line, fault.trail.as_str()), (4, "step step step"));
}

/// Counts to 5, and panics on the way.
struct Careless;

impl Game for Careless {
    type State = u8;
    type Action = (u8, u64, u8);
    fn start(&self) -> u8 {
        0
    }
    fn to_move(&self, count: &u8) -> Player {
        assert!(*count != 4, "four");
        Player::First
    }
    fn outcome(&self, count: &u8, _: &mut Context) -> Checked<Option<Payoff>> {
        Ok((*count >= 5).then_some(0))
    }
    fn actions(&self, count: &u8, out: &mut Vec<Self::Action>, _: &mut Context) -> Checked<()> {
        assert!(*count != 1, "one");
        out.extend((1..=1000).map(|step| (1, step, 2)));
        Ok(())
    }
    fn play(&self, from: &u8, step: Self::Action, to: &mut u8, _: &mut Context) -> Checked<Played> {
        *to = from + step.1.min(9) as u8;
        Ok(Played::Legal)
    }
    fn view(&self, count: &u8) -> View {
        assert!(*count != 2, "two");
        View::new(Player::First)
    }
    fn state_label(&self, count: &u8) -> Option<&str> {
        (*count == 0).then_some("the start")
    }
}

extern "C" fn careless() -> *const PlyPlugin {
    plugin_table!(|_| Ok::<_, &str>(Careless))
}

#[test]
fn a_panic_is_a_fault() {
    for (count, message) in [(1, "one"), (2, "two"), (4, "four")] {
        // SAFETY: the macro keeps to the ABI.
        let plugin = unsafe { Plugin::from_entry("careless", careless, &[]) }.unwrap();
        let (start, cx) = (plugin.start(), &mut Context::default());
        let (mut actions, mut next) = (Vec::new(), start.clone());
        plugin.actions(&start, &mut actions, cx).unwrap();
        assert_eq!(actions.len(), 1000);
        assert_eq!(plugin.action_text(&start, actions[999], cx).unwrap(), "(1,1000,2)");
        assert_eq!(plugin.play(&start, actions[count - 1], &mut next, cx), Ok(Played::Legal));
        assert_eq!(plugin.state_label(&start).is_some(), count != 4);
        plugin.view(&next);
        let proof = legal_moves(&plugin, &next, cx).unwrap_err();
        assert_eq!(cx.take_fault(proof).message, format!("the plug-in panicked: {message}"));
    }
}
