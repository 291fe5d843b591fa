"""The tests run against the installed wheel, and compare it with its own `plyground` command."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
# What differs from run to run, or with the machines used.
VARYING = {"seconds", "seconds_per_move", "jobs", "thinking", "playouts_per_s", "compile_ms"}

PILE = """
game "Last one wins"
option size = 5 in 1..99
players First, Second
var pile = size
move take(n in 1..min(3, pile)) { pile -= n; if pile == 0 { win } }
"""
FAULTY = PILE.replace("pile -= n;", "pile -= n * (pile - 2) / (pile - 2);")


def command(*words):
    done = subprocess.run([BIN / "plyground", *words, "--json"], capture_output=True, check=False)
    return json.loads(done.stdout)


def steady(data):
    """A result without its timings."""
    if hasattr(data, "to_dict"):
        return steady(data.to_dict())
    if isinstance(data, dict):
        return {key: steady(value) for key, value in data.items() if key not in VARYING}
    return [steady(value) for value in data] if isinstance(data, list) else data


def stored(folder):
    """The games of a match's folder, by number."""
    lines = (folder / "results.jsonl").read_text().splitlines()
    return sorted(map(steady, map(json.loads, lines)), key=lambda game: game["number"])


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


class Cluster:
    """A scheduler and one-thread workers, each a process of the `dask` command."""

    def __init__(self, folder):
        from distributed import Client

        self.folder, self.workers = folder, []
        self.scheduler = self._start("scheduler", "--port=0")
        self.client = Client(scheduler_file=str(folder / "scheduler.json"), set_as_default=False)

    def _start(self, *words):
        flags = ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
        with open(self.folder / "log", "ab") as log:
            words = [BIN / "dask", *words, *flags, "--scheduler-file=scheduler.json"]
            return subprocess.Popen(words, cwd=self.folder, stdout=log, stderr=log)

    def fill(self):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < 2:
            self.workers.append(self._start("worker", "--nthreads=1", "--no-nanny"))
        wait_until(lambda: len(self.client.nthreads()) == 2)

    def close(self):
        self.client.close()
        for process in [*self.workers, self.scheduler]:
            process.kill()
            process.wait()


@pytest.fixture(scope="session")
def running_cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    cluster.close()


@pytest.fixture
def cluster(running_cluster):
    running_cluster.fill()
    return running_cluster


@pytest.fixture
def client(cluster):
    return cluster.client
