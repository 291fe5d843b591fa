import copy
import os
import pickle
import random
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import FAULTY, PILE, ROOT, command

import plyground

KINDS = [*plyground.games(), "native:reversi", "[[3,5],[2,9]]"]


def random_states(game, seed, most=60):
    state, rng = game.start(), random.Random(seed)
    yield state
    while not state.over and state.ply < most:
        state = state.play(rng.choice(state.moves()))
        yield state


@pytest.mark.parametrize("name", KINDS)
def test_states_agree_with_the_command(name):
    game = plyground.load(name)
    *_, state = random_states(game, 1, 30)
    shown = command("show", name, "--moves", " ".join(state.history))
    assert (state.position, state.moves()) == (shown["position"], shown["moves"])
    assert (state.to_move, state.over) == (shown["to_move"], shown["over"])
    assert (state.payoff, list(game.players)) == (shown["payoff"], shown["players"])
    assert state == game.start(moves=state.history) == pickle.loads(pickle.dumps(state))
    assert ElementTree.fromstring(state._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize("name", KINDS)
def test_steps_spell_out_the_legal_moves(name):
    def spelt(state, text=""):
        actions = state.actions()
        assert np.flatnonzero(state.mask()).tolist() == sorted(actions)
        for number, step in actions.items():
            after = state.step(number)
            yield from spelt(after, text + step) if after.mid_move else [(text + step, after)]

    game = plyground.load(name)
    for state in list(random_states(game, 2))[-25::12]:
        assert list(spelt(state)) == [(move, state.play(move)) for move in state.moves()]
        assert state.planes().shape == game.start().planes().shape
        assert len(state.planes()) == len(set(game.plane_names))
        assert state.mask().shape == (game.action_count,)


@pytest.mark.parametrize("name", plyground.games())
def test_planes_tell_positions_apart(name):
    game = plyground.load(name)
    states = [state for seed in range(3) for state in random_states(game, seed) if not state.over]
    seen = {}
    for state in states:
        position = state.position.rsplit(" ", name == "chess")[0]
        assert seen.setdefault(state.planes().tobytes(), position) == position


def test_planes_go_by_row_and_column():
    game = plyground.load("connect4")
    planes = dict(zip(game.plane_names, game.start(moves="b b c").planes(), strict=True))
    first, second = (planes[name] for name in game.plane_names[:2])
    assert first.shape == (6, 7) and first.dtype == np.float32
    assert np.argwhere(first).tolist() == [[0, 1], [0, 2]]
    assert np.argwhere(second).tolist() == [[1, 1]]
    assert planes["to_move"].all() and planes["board"].all() and not planes["begun"].any()
    pile = plyground.compile(PILE, size=9)
    assert pile.start().planes()[pile.plane_names.index("pile")].tolist() == [[9]]


def test_a_state_in_mid_move_can_be_kept_and_finished():
    start = plyground.load("amazons").start()
    number, text = next(iter(start.actions().items()))
    begun = start.step(number)
    assert (begun.mid_move, begun.ply, begun.to_move, begun.history) == (True, 0, 0, [])
    assert begun.planes()[begun.game.plane_names.index("begun")].any()
    rest = begun.moves()[0]
    again = pickle.loads(pickle.dumps(begun))
    assert again == begun and again.play(rest) == start.play(text + rest)
    assert again.play(rest).history == [text + rest] and text in str(begun)
    with pytest.raises(plyground.Error, match="between moves"):
        plyground.perft(begun, 1)


def test_states_are_values():
    game = plyground.load("tictactoe")
    start = game.start()
    one, other = game.start(moves="a1 b2 c3"), start.play("C3").play("b2").play("a1")
    assert one == other and len({one, other, start}) == 2 and len(start.moves()) == 9
    assert start == plyground.load("tictactoe").start() == copy.deepcopy(start)
    assert start != plyground.load("native:tictactoe").start() and start != "start"
    with pytest.raises(AttributeError):
        start.to_move = 1


def test_repetitions_are_part_of_a_state():
    game, dance = plyground.load("chess"), "g1f3 g8f6 f3g1 f6g8 "
    state = game.start(moves=dance + "g1f3 g8f6 f3g1")
    fresh = game.start(state.position)
    assert fresh.position == state.position and fresh != state
    assert not fresh.play("f6g8").over
    assert pickle.loads(pickle.dumps(state)).play("f6g8").payoff == 0


def test_pickles_need_no_files(tmp_path):
    rules, tree = tmp_path / "моя игра.game", tmp_path / "tree.efg"
    rules.write_text(PILE)
    tree.write_bytes(next(iter(sorted((ROOT / "tests/data/trees").glob("*.efg")))).read_bytes())
    games = [plyground.load(rules, size=7), plyground.load(tree), plyground.load("go:size=5")]
    states = [game.start().play(game.start().moves()[0]) for game in games]
    rules.unlink(), tree.unlink()
    read = "import pickle, sys; print([s.moves() for s in pickle.load(sys.stdin.buffer)])"
    said = subprocess.check_output([sys.executable, "-c", read], input=pickle.dumps(states))
    assert said.decode().strip() == str([state.moves() for state in states])


def test_options_come_in_either_way():
    game = plyground.load("go:size=13", komi=6.5)
    assert game == plyground.load("go:komi=6.5,size=13") != plyground.load("go")
    assert (game.options["size"], game.options["komi"]) == (13, 6.5)
    assert plyground.load("chess", draw_rules=False).options == {"draw_rules": False}
    with pytest.raises(plyground.Error, match="no options"):
        plyground.load("native:reversi", size=3)


def test_rules_read_as_people_save_them():
    clean = plyground.compile(PILE).start().moves()
    for text in ["\ufeff" + PILE.replace("\n", "\r\n"), PILE.encode("utf-16"), PILE.encode()]:
        assert plyground.compile(text).start().moves() == clean


def test_a_record_gives_its_game(tmp_path):
    path = str(tmp_path / "game.record")
    command("show", "go:size=7", "--moves", "c3", "--save", path)
    assert plyground.load(path).options["size"] == 7


def test_a_call_on_a_record_starts_where_the_record_ends(tmp_path):
    path = tmp_path / "game.record"
    command("show", "tictactoe", "--moves", "a1 a2", "--save", str(path))
    assert plyground.perft(path, 1).leaves == 7
    assert plyground.solve(path).value == command("solve", str(path))["value"] != 0


def test_notes_on_a_record_are_logged(tmp_path, caplog):
    path = tmp_path / "two.pgn"
    path.write_text("1. e4 *\n\n1. d4 *\n")
    plyground.load(path)
    assert "this is the first game of" in caplog.text


@pytest.mark.parametrize("name", ["revesri", "go:size=99", "go:sise=9", "./none.game", "[[1,"])
def test_errors_carry_the_commands_messages(name):
    with pytest.raises(plyground.Error) as caught:
        plyground.load(name)
    said = command("show", name)
    assert (str(caught.value), caught.value.problems) == (said["error"], said.get("problems", []))
    again = pickle.loads(pickle.dumps(caught.value))
    assert (str(again), again.problems) == (str(caught.value), caught.value.problems)


def test_mistakes_name_their_place():
    with pytest.raises(plyground.Error, match="pyle") as caught:
        plyground.compile(PILE.replace("pile == 0", "pyle == 0"))
    assert caught.value.problems[0]["line"] == 6
    with pytest.raises(plyground.Error, match=r"(?s)<rules>:6:.*after the moves: \S+ \S+"):
        state = plyground.compile(FAULTY).start()
        state.play(state.moves()[2]).moves()
    start = plyground.load("tictactoe").start()
    with pytest.raises(plyground.Error, match="`z9` is not legal\nLegal moves: a1"):
        start.play("z9")
    with pytest.raises(plyground.Error, match="action -1 is not legal"):
        start.step(-1)
    with pytest.raises(plyground.Error, match="the game is over"):
        start.game.start(moves="a1 a2 b1 b2 c1").play("c2")
    with pytest.raises(TypeError, match="`load` takes a path"):
        plyground.compile(ROOT / "games/go.game")


def test_a_long_game_stops_at_the_limit_and_is_freed():
    state = plyground.compile('game "Wait"\nplayers A, B\nmove wait() { }').start()
    for _ in range(10_000):
        state = state.play(state.moves()[0])
    with pytest.raises(plyground.Error, match="limit of 10,000 moves"):
        state.play(state.moves()[0])
    assert pickle.loads(pickle.dumps(state)).ply == 10_000


@pytest.mark.skipif(os.name != "posix", reason="it builds a .so")
def test_a_plugin_is_a_game_too(tmp_path):
    path = tmp_path / "three.so"
    command("build", "tictactoe", "-o", str(path))
    state = plyground.load(path).start(moves="a1 a2 b1 b2")
    assert plyground.solve(pickle.loads(pickle.dumps(state))).best == "c1"


def test_chess_moves_may_be_san():
    start = plyground.load("chess").start()
    assert start.play("Nf3").play("d5") == start.play("g1f3").play("d7d5")
    with pytest.raises(plyground.Error, match="`Ne4` is not legal: no knight can go to e4"):
        start.play("Ne4")
