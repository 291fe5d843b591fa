import doctest
import json
import re
import signal
import subprocess
import sys
import urllib.request

import pytest
from conftest import BIN, PILE, ROOT
from pettingzoo.test import api_test, seed_test

import plyground
from plyground.pettingzoo import env


def test_it_is_the_wheel_that_is_tested():
    assert not plyground.__file__.startswith(str(ROOT / "python"))
    assert plyground._core.__file__.endswith((".abi3.so", ".pyd"))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", [*plyground.games(), "native:connect4", "[[3,5],[2,9]]"])
def test_pettingzoo_accepts_the_environment(name):
    api_test(env(name, max_moves=40), num_cycles=60)


def test_an_environment_rewards_the_winner():
    seed_test(lambda: env(plyground.compile(PILE)), num_cycles=20)
    table, rewards = env("tictactoe"), {}
    table.reset(options={"moves": "a1 a2 b1 b2"})
    numbers = {text: number for number, text in table.unwrapped.game_state.actions().items()}
    table.step(numbers["c1"])
    for agent in table.agent_iter():
        _, rewards[agent], ended, truncated, _ = table.last()
        assert ended and not truncated
        table.step(None)
    assert rewards == {"player_0": 1, "player_1": -1}


def test_the_command_plays_reversi(tmp_path):
    words = [BIN / "plyground", "play", "reversi", "--second", "alphabeta:depth=1"]
    said = subprocess.run(words, input="f5\nquit\n", cwd=tmp_path, capture_output=True, text=True)
    assert said.returncode == 0 and re.search(r"f5 (d6|f6|f4)", said.stdout)
    assert subprocess.run([BIN / "plyground", "nonsense"], capture_output=True).returncode == 2


def test_the_command_opens_the_studio(tmp_path):
    words = [BIN / "plyground", "studio", "--port=0", "--no-open", "--json"]
    home = {"PLYGROUND_HOME": str(tmp_path)}
    with subprocess.Popen(words, cwd=tmp_path, env=home, stdout=subprocess.PIPE) as studio:
        try:
            url = json.loads(studio.stdout.readline())["url"]
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<script" in browser.open(url).read()
            studio.send_signal(signal.SIGINT)
            assert studio.wait(timeout=30) == 130
        finally:
            studio.kill()


def test_the_docs_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python.md").read_text().replace("```", "")
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    failed, tried = runner.run(doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    assert (failed, doctest.testmod(plyground).failed) == (0, 0) and tried > 10


def test_the_example_learns_that_corners_are_good(client):
    example = [sys.executable, ROOT / "examples/python/learn_reversi.py"]
    said = subprocess.check_output([*example, client.scheduler.address], text=True)
    weights = [int(number) for number in re.findall(r"-?\d+", said.split("]]")[0])]
    assert weights[0] == max(weights) and weights[9] < 0
    assert float(re.search(r"Elo\D*?([+-]\d+)", said)[1]) > 100
