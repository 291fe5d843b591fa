import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import FAULTY, PILE, command, steady, stored, wait_until

import plyground
from plyground import Player

DEPTH, MCTS = "alphabeta:depth=2", "mcts:playouts=50"


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def repeating():
    return plyground.load("chess").start(moves="g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")


CALLS = {
    "match": lambda **k: plyground.match("connect4", DEPTH, MCTS, games=41, **k),
    "round robin": lambda **k: plyground.match("hex:size=5", DEPTH, MCTS, "random", games=8, **k),
    "sprt": lambda **k: plyground.match("connect4", MCTS, "random", sprt=(0, 50), **k),
    "sweep": lambda **k: plyground.match("nim", MCTS, DEPTH, sweep="playouts=5,20", games=10, **k),
    "history": lambda **k: plyground.match(
        repeating(), DEPTH, "random", games=4, max_moves=30, **k
    ),
    "functions": lambda **k: plyground.match(
        "tictactoe",
        lambda state: state.moves()[0],
        Player(DEPTH, evaluator=lambda state: state.planes()[state.to_move, 1, 1]),
        games=10,
        **k,
    ),
    "playtest": lambda **k: plyground.playtest("checkers", games=6, player="auto:nodes=64", **k),
    "playtest sweep": lambda **k: plyground.playtest(
        "hex", games=8, player=MCTS, sweep={"size": [4, 5]}, **k
    ),
    "montecarlo": lambda **k: plyground.analyze(
        "connect4", "montecarlo:playouts=50k", all=True, **k
    ),
    "mcts": lambda **k: plyground.analyze("reversi", "mcts:playouts=12k", top=3, **k),
    "only": lambda **k: plyground.analyze(
        repeating(), "mcts:playouts=40", only="f6g8 e7e5", all=True, parts=2, **k
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_seed_gives_the_same_on_workers_as_on_threads(client, name):
    before = sum(tasks_done(client).values())
    assert steady(CALLS[name](seed=7, client=client)) == steady(CALLS[name](seed=7))
    assert sum(tasks_done(client).values()) >= before + 2


def test_counts_are_merged(client):
    found = plyground.analyze("connect4", "montecarlo:playouts=7001", all=True, client=client)
    assert (found.parts, found.playouts, found.best) == (2, 7001, "d")
    assert sum(move.playouts for move in found.moves) == 7001
    assert plyground.analyze("hex", "mcts:time=100ms", client=client).playouts > 0
    with pytest.raises(plyground.Error, match="only `montecarlo` and `mcts`"):
        plyground.analyze("hex", DEPTH, client=client)


def test_a_timed_playtest_is_spread(client):
    before = tasks_done(client)
    assert plyground.playtest("connect4", seconds=3, client=client).games > 0
    assert all(count > before[worker] for worker, count in tasks_done(client).items())


def test_workers_compile_the_text_once(client, tmp_path):
    def compilations():
        return client.run(lambda: __import__("plyground")._core.compilations())

    path = tmp_path / "pile.game"
    path.write_text(PILE)
    game, before = plyground.load(path, size=61), compilations()
    path.unlink()
    for _ in range(2):
        assert plyground.match(game, MCTS, "random", games=60, client=client).games == 60
    assert [count - before[worker] for worker, count in compilations().items()] == [1, 1]


def test_a_killed_worker_loses_no_game_and_repeats_none(cluster, tmp_path):
    gate, out = tmp_path / "gate", tmp_path / "cluster"

    def first(state):
        # Each worker stops here in the middle of a game, once some games are stored.
        while len(list(out.glob("games/*"))) >= 10 and not gate.exists():
            (tmp_path / f"waiting-{os.getpid()}").touch()
            time.sleep(0.01)
        return state.moves()[0]

    def play(**keywords):
        return plyground.match("connect4", first, MCTS, games=200, seed=3, **keywords)

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(play, out=out, client=cluster.client)
        try:
            victim = cluster.workers[0]
            wait_until((tmp_path / f"waiting-{victim.pid}").exists)
            victim.kill()
            victim.wait()
        finally:
            gate.touch()
        result = running.result(timeout=120)
    assert [game["number"] for game in stored(out)] == list(range(1, 201))
    assert steady(result) == steady(play(out=tmp_path / "alone"))
    assert stored(out) == stored(tmp_path / "alone")


def test_a_match_resumes_between_the_command_and_a_cluster(client, tmp_path):
    words = ["match", "connect4", DEPTH, MCTS, "--seed=5"]
    command(*words, "--games=6", f"--out={tmp_path / 'both'}")
    begun = (tmp_path / "both/results.jsonl").read_text()
    result = plyground.match(
        "connect4", DEPTH, MCTS, games=20, out=tmp_path / "both", client=client
    )
    assert (tmp_path / "both/results.jsonl").read_text().startswith(begun)
    assert steady(result) == steady(command(*words, "--games=20", f"--out={tmp_path / 'alone'}"))
    for name in ["match.json", "games/000020.record"]:
        assert (tmp_path / "both" / name).read_text() == (tmp_path / "alone" / name).read_text()


def test_errors_come_back_from_workers(client):
    def broken(_state):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        plyground.match("nim", broken, "random", client=client)
    game = plyground.compile(FAULTY, size=50)
    with pytest.raises(plyground.Error, match="<rules>:6") as caught:
        plyground.match(game, "random", "random", opening_moves=0, client=client)
    assert caught.value.problems[0]["moves"]


def test_a_worker_refuses_another_version():
    with pytest.raises(plyground.Error, match=r"its client has 0\.0\.0"):
        plyground._core.work(json.dumps({"version": "0.0.0"}), [], bool)


def test_ctrl_c_frees_the_workers(client):
    def busy():
        return sum(client.run(lambda dask_worker: len(dask_worker.state.executing)).values())

    def interrupt():
        wait_until(lambda: busy() == 2)
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor(1) as thread, pytest.raises(KeyboardInterrupt):
        thread.submit(interrupt)
        plyground.match("go", "mcts:time=1h", "random", client=client)
    wait_until(lambda: busy() == 0)
