"""Drives our UCI engine with python-chess: uci_driver.py PROGRAM games|analysis."""

import logging
import random
import sys
import time

import chess
import chess.engine
from chess.engine import Limit, Mate, SimpleEngine

# The engine keeps 25 moves' overhead in hand, which is most of this clock. So it plays briskly,
# and a stall of a busy machine doesn't lose the game.
SECONDS = 10.0
INCREMENT = 0.01
OVERHEAD_MS = 360


class Complaints(logging.Handler):
    """python-chess only logs a line that it can't read, or an illegal move in one."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.seen: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.seen.append(record.getMessage())


def start(program: str) -> SimpleEngine:
    return SimpleEngine.popen_uci([program, "uci"], timeout=60)


def play(engines: dict[chess.Color, SimpleEngine], ponder: bool) -> chess.Board:
    """One game to its end. A side without an engine moves at random."""
    board, rng, game = chess.Board(), random.Random(1), object()
    clocks = dict.fromkeys(chess.COLORS, SECONDS)
    # No draw is claimed, so the engine must play on past a repetition.
    while not board.is_game_over():
        if board.turn not in engines:
            board.push(rng.choice(list(board.legal_moves)))
            continue
        limit = Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=INCREMENT,
            black_inc=INCREMENT,
        )
        began = time.monotonic()
        result = engines[board.turn].play(
            board, limit, game=game, ponder=ponder, info=chess.engine.INFO_ALL
        )
        clocks[board.turn] -= time.monotonic() - began
        assert clocks[board.turn] > 0, f"lost on time at {board.fen()}"
        assert result.move is not None and board.is_legal(result.move), board.fen()
        assert "score" in result.info, f"no score at {board.fen()}"
        clocks[board.turn] += INCREMENT
        board.push(result.move)
    print(board.result(), board.ply(), "plies; clocks", clocks)
    return board


def games(program: str) -> None:
    with start(program) as one, start(program) as other:
        for engine in (one, other):
            engine.configure({"Hash": 16, "Move Overhead": OVERHEAD_MS})
        for colour in chess.COLORS:
            outcome = play({colour: one}, ponder=colour == chess.BLACK).outcome()
            assert outcome is not None and outcome.winner != (not colour), outcome
        play({chess.WHITE: one, chess.BLACK: other}, ponder=False)


def analysis(program: str) -> None:
    with start(program) as engine:
        engine.configure({"Threads": 2, "Hash": 8})
        board = chess.Board()
        lines = engine.analyse(board, Limit(depth=3), multipv=4)
        scores = [line["score"].relative for line in lines]
        assert len({line["pv"][0] for line in lines}) == 4, lines
        assert scores == sorted(scores, reverse=True), lines
        assert all({"depth", "nodes", "nps", "time"} <= line.keys() for line in lines), lines

        only = [chess.Move.from_uci("h2h3")]
        assert engine.play(board, Limit(nodes=2000), root_moves=only).move == only[0]
        with engine.analysis(board) as endless:
            next(info for info in endless if info.get("depth", 0) >= 3)
        assert endless.wait().move in board.legal_moves

        board = chess.Board("k7/8/2K5/8/8/8/8/7R w - - 0 1")
        for limit, score in [(Limit(mate=2), Mate(2)), (Limit(depth=4), Mate(-1))]:
            info = engine.analyse(board, limit)
            assert info["score"].relative == score, info
            board.push(info["pv"][0])

        # Taking the expected reply makes python-chess send `ponderhit`.
        board = chess.Board()
        for _ in range(3):
            result = engine.play(board, Limit(depth=3), ponder=True)
            assert result.move is not None and result.ponder is not None
            board.push(result.move)
            board.push(result.ponder)


if __name__ == "__main__":
    complaints = Complaints()
    logging.getLogger("chess.engine").addHandler(complaints)
    {"games": games, "analysis": analysis}[sys.argv[2]](sys.argv[1])
    assert not complaints.seen, complaints.seen
    print("ok")
