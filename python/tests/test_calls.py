import dataclasses
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
import time

import pytest
from conftest import FAULTY, PILE, command, steady, stored

import plyground
from plyground import Player

DEPTH, MCTS = "alphabeta:depth=2", "mcts:playouts=50"
PAIRS = [
    (lambda: plyground.perft("checkers", 5), "perft checkers 5"),
    (lambda: plyground.playouts("hex", 500, seed=3), "bench hex --games 500 --seed 3"),
    (lambda: plyground.solve("tictactoe", threads=1), "solve tictactoe --threads 1"),
    (
        lambda: plyground.analyze("reversi", "alphabeta:depth=4", top=2, seed=1),
        "analyze reversi --player alphabeta:depth=4 --top 2 --seed 1",
    ),
    (
        lambda: plyground.analyze("tictactoe", "minimax:depth=9,traps=true", seed=1),
        "analyze tictactoe --player minimax:depth=9,traps=true --seed 1",
    ),
    (
        lambda: plyground.analyze("hex", "mcts:playouts=900", only=["a1", "f6"], parts=3, seed=1),
        "analyze hex --player mcts:playouts=900 --only a1,f6 --parts 3 --seed 1",
    ),
    (
        lambda: plyground.match("connect4", DEPTH, MCTS, "random", games=6, seed=1),
        f"match connect4 {DEPTH} {MCTS} random --games 6 --seed 1",
    ),
    (
        lambda: plyground.match("connect4", DEPTH, "random", sprt=(0, 100), seed=1),
        f"match connect4 {DEPTH} random --sprt 0,100 --seed 1",
    ),
    (
        lambda: plyground.match("nim", MCTS, "random", games=4, sweep={"playouts": [5, 9]}, seed=1),
        f"match nim {MCTS} random --games 4 --sweep playouts=5,9 --seed 1",
    ),
    (
        lambda: plyground.playtest("tictactoe", games=8, seed=1),
        "playtest tictactoe --games 8 --seed 1",
    ),
    (
        lambda: plyground.playtest("hex", games=4, player=MCTS, sweep={"size": [3, 4]}, seed=1),
        f"playtest hex --games 4 --player {MCTS} --sweep size=3,4 --seed 1",
    ),
]


def assert_typed(value, data):
    """Every key of the JSON is a field, with the same value."""
    if dataclasses.is_dataclass(value):
        for key, member in data.items():
            assert_typed(getattr(value, key), member)
    elif isinstance(value, list):
        for one, other in zip(value, data, strict=True):
            assert_typed(one, other)
    else:
        assert value == data


@pytest.mark.parametrize(("call", "words"), PAIRS, ids=[words for _, words in PAIRS])
def test_calls_give_what_commands_print(call, words):
    result = call()
    assert steady(result) == steady(command(*words.split()))
    assert_typed(result, result.to_dict())
    assert pickle.loads(pickle.dumps(result)) == result and str(result)


def test_calls_know_the_history():
    state = plyground.load("chess").start(moves="g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")
    again = plyground.analyze(state, "alphabeta:depth=1", only="f6g8")
    assert (again.value, again.proven) == (0, True)


def test_bad_arguments_are_explained():
    for call, message in [
        (lambda: plyground.analyze("nim", "mtcs"), "did you mean `mcts`"),
        (lambda: plyground.analyze("nim", "auto", parts=2), "only `montecarlo` and `mcts`"),
        (lambda: plyground.analyze("nim", Player("mcts", evaluator=len)), "use an evaluator"),
        (lambda: plyground.analyze("nim", len), "only chooses a move"),
        (lambda: plyground.perft("nim", -1), "invalid value '-1'"),
        (lambda: plyground.match("nim", "random", "random", games=0), "invalid value '0'"),
        (lambda: plyground.match("nim", "--json", "random"), "no player `--json`"),
        (lambda: plyground.match("nim", len, "random", sweep="depth=1,2"), "no settings to sweep"),
        (lambda: plyground.solve("nim", time=-1), "--time takes"),
        (lambda: plyground.playouts(plyground.compile(FAULTY), 99), "<rules>:6"),
    ]:
        with pytest.raises(plyground.Error, match=re.escape(message)):
            call()


def test_a_function_plays(tmp_path):
    seen = []

    def perfect(state):
        seen.append(state)
        return plyground.solve(state, threads=1, memory="1MiB").best

    game = plyground.compile(PILE, size=21)
    result = plyground.match(game, perfect, "random", games=4, opening_moves=0, out=tmp_path)
    assert (result.player, result.as_first.wins, result.forfeits) == ("perfect", 2, 0)
    assert all(game.start(moves=state.history) == state for state in seen)
    assert command("show", str(tmp_path / "games/000001.record"))["payoff"] == 1


def test_a_stored_match_is_the_commands_own(tmp_path):
    plyground.match("connect4", DEPTH, MCTS, games=4, seed=5, out=tmp_path / "both")
    words = ["match", "connect4", DEPTH, MCTS, "--games=8", "--seed=5"]
    command(*words, f"--out={tmp_path / 'both'}")
    command(*words, f"--out={tmp_path / 'alone'}")
    assert stored(tmp_path / "both") == stored(tmp_path / "alone")
    with pytest.raises(plyground.Error, match="player 2"):
        plyground.match("connect4", DEPTH, "random", out=tmp_path / "both")


def test_a_functions_mistakes_end_the_match():
    def broken(_state):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        plyground.match("nim", broken, "random", jobs=2)
    with pytest.raises(KeyError, match="mine"):
        plyground.analyze("hex", Player(DEPTH, evaluator=broken))
    with pytest.raises(plyground.Error, match="`z9` is not legal"):
        plyground.match("nim", lambda _: "z9", "random")
    with pytest.raises(TypeError, match="gave None, not the text of a move"):
        plyground.match("nim", lambda _: None, "random")
    with pytest.raises(plyground.Error, match="NaN"):
        plyground.analyze("hex", Player(DEPTH, evaluator=lambda _: float("nan")))


@pytest.mark.parametrize("method", ["minimax", "alphabeta", "auto"])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_an_evaluator_is_searched_as_negamax_would(method, scale):
    def evaluate(state):
        return random.Random(state.position).uniform(-scale, scale)

    def negamax(state, depth):
        if depth == 0:
            return evaluate(state)
        return max(-negamax(state.play(move), depth - 1) for move in state.moves())

    state = plyground.load("reversi").start(moves="f5 d6 c3")
    found = plyground.analyze(state, Player(f"{method}:depth=3", evaluator=evaluate), all=True)
    wanted = {move: -negamax(state.play(move), 2) for move in state.moves()}
    assert {it.move: it.value for it in found.moves} == pytest.approx(wanted, rel=1e-6, abs=0)
    assert (found.best, found.value_kind) == (max(wanted, key=wanted.get), "estimate")


def test_a_win_outranks_any_estimate():
    state = plyground.load("tictactoe").start(moves="a1 a2 b1 b2")
    found = plyground.analyze(state, Player("alphabeta:depth=1", evaluator=lambda _: -float("inf")))
    assert (found.best, found.proven) == ("c1", True)


def test_an_evaluators_states_remember_repetitions():
    seen = []
    state = plyground.load("chess").start(moves="g1f3 g8f6 f3g1 f6g8 g1f3 g8f6")
    judge = Player("minimax:depth=1", evaluator=lambda it: seen.append(it) or 0)
    plyground.analyze(state, judge, only="f3g1")
    assert seen[0] == state.play("f3g1") == pickle.loads(pickle.dumps(seen[0]))
    assert seen[0].play("f6g8").over


def test_long_calls_leave_python_running():
    began, finished = threading.Event(), threading.Event()

    def think():
        began.set()
        plyground.analyze("go", "mcts:time=500ms,threads=1")
        finished.set()

    thread = threading.Thread(target=think)
    thread.start()
    began.wait()
    turns = 0
    while not finished.wait(0.001):
        turns += 1
    thread.join()
    assert turns > 20


@pytest.mark.parametrize(
    "call",
    [
        "analyze('go', 'mcts:time=1h')",
        "analyze('go', 'montecarlo:time=1h', parts=4)",
        "solve('chess')",
        "perft('chess', 12)",
        "playouts('go', seconds=3600)",
        "playtest('go', games=10_000)",
        "match('go', 'mcts:time=1h', 'random')",
        "match('go', lambda state: time.sleep(3600), 'random')",
    ],
)
def test_ctrl_c_stops_a_call_and_its_threads(call):
    script = f"""
import signal, time
from plyground import *
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    print(flush=True)
    {call}
except KeyboardInterrupt:
    before = time.process_time()
    time.sleep(0.3)
    print(time.process_time() - before < 0.1, perft("tictactoe", 2).leaves)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as python:
        try:
            python.stdout.readline()
            time.sleep(0.7)
            python.send_signal(signal.SIGINT)
            assert python.communicate(timeout=30)[0].split() == [b"True", b"72"]
            assert python.returncode == 0
        finally:
            python.kill()
