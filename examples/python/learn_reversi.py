"""Learns what each square is worth in Reversi from self-play, and then tests what it has learnt.

    python learn_reversi.py [SCHEDULER]

With the address of a Dask scheduler, the games are played on its workers.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import plyground

GAME = plyground.load("reversi")
TEACHER, PUPIL = "mcts:playouts=100", "alphabeta:depth=2"


def discs(state: plyground.State) -> NDArray[np.float32]:
    """1 on the squares of the player to move, and -1 on the opponent's."""
    planes = state.planes()
    own: NDArray[np.float32] = planes[state.to_move] - planes[1 - state.to_move]
    return own


def learn(games: list[list[str]]) -> NDArray[np.float64]:
    """The weights of the squares that best predict who wins, by least squares, in hundredths."""
    boards, results = [], []
    for moves in games:
        states = [GAME.start()]
        for move in moves:
            states.append(states[-1].play(move))
        boards += [discs(state).ravel() for state in states]
        results += [np.sign(states[-1].payoff or 0) * (-1) ** state.to_move for state in states]
    weights = np.linalg.lstsq(np.array(boards), np.array(results), rcond=None)[0].reshape(8, 8)
    # The board has eight symmetries, so each square gets the mean of its images.
    images = [np.rot90(side, turns) for side in (weights, weights.T) for turns in range(4)]
    return np.asarray(np.round(100 * np.mean(images, axis=0)), np.float64)


def main() -> None:
    client = None
    if len(sys.argv) > 1:
        from distributed import Client

        client = Client(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        plyground.match(GAME, TEACHER, TEACHER, games=600, seed=1, out=folder, client=client)
        played = map(json.loads, Path(folder, "results.jsonl").read_text().splitlines())
        in_order = sorted(played, key=lambda game: game["number"])
    weights = learn([f"{game['opening']} {game['moves']}".split() for game in in_order])
    print(weights.astype(int), end="\n\n")

    learnt = plyground.Player(PUPIL, evaluator=lambda s: (discs(s) * weights).sum(), name="weights")
    greedy = plyground.Player(PUPIL, evaluator=lambda s: discs(s).sum(), name="discs")
    print(plyground.match(GAME, learnt, greedy, games=60, seed=2, client=client))


if __name__ == "__main__":
    main()
