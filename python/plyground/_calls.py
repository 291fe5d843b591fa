"""The commands as functions. Each turns its arguments into flags, so that Rust checks them once."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar, overload

from . import _core
from ._core import Game, State
from ._player import AnyPlayer, Player, split
from .results import (
    Analysis,
    Match,
    Perft,
    Playouts,
    Playtest,
    PlaytestSweep,
    Result,
    Solution,
    _read,
)

if TYPE_CHECKING:
    from distributed import Client

Path: TypeAlias = str | os.PathLike[str]
# A state, a game at its start, or what `load` takes. A record stands for its last position.
Start: TypeAlias = State | Game | Path
# One name and its values, or the same as the command line writes it: "komi=5.5,6.5".
Sweep: TypeAlias = Mapping[str, Iterable[object]] | str

R = TypeVar("R", bound=Result)

_log = logging.getLogger("plyground")


def analyze(
    state: Start,
    player: str | Player = "auto",
    *,
    top: int | None = None,
    all: bool = False,
    only: str | Iterable[str] | None = None,
    parts: int | None = None,
    seed: int | None = None,
    client: Client | None = None,
) -> Analysis:
    """Finds the best move, and says why.

    `top` ranks that many moves and `all` every one; `only` names the moves to consider. `parts`
    splits Monte Carlo or MCTS into that many searches, which a `client` spreads over its workers.
    """
    text, guest = split(player)
    only = only if only is None or isinstance(only, str) else " ".join(only)
    flags = _flags(player=text, top=top, all=all, only=only, parts=parts, seed=seed)
    return _run(Analysis, "analyze", state, flags, guests=[guest], client=client)


def solve(
    state: Start,
    *,
    time: float | str | None = None,
    nodes: int | str | None = None,
    threads: int | None = None,
    memory: str | None = None,
    objective: Literal["payoff", "outcome"] | None = None,
) -> Solution:
    """Finds the exact value or, within a limit, its bounds. `time` is seconds, or like "250ms"."""
    time = time if time is None or isinstance(time, str) else f"{time}s"
    flags = _flags(time=time, nodes=nodes, threads=threads, memory=memory, objective=objective)
    return _run(Solution, "solve", state, flags)


def perft(state: Start, depth: int) -> Perft:
    """Counts the move sequences of exactly `depth` moves."""
    return _run(Perft, "perft", state, [], [str(depth)])


def playouts(
    state: Start, games: int | None = None, *, seconds: float | None = None, seed: int | None = None
) -> Playouts:
    """Plays random games on one thread, by default for a second."""
    return _run(Playouts, "bench", state, _flags(games=games, seconds=seconds, seed=seed))


def match(
    game: Start,
    a: AnyPlayer,
    b: AnyPlayer,
    /,
    *others: AnyPlayer,
    games: int | None = None,
    seed: int | None = None,
    client: Client | None = None,
    jobs: int | None = None,
    out: Path | None = None,
    max_moves: int | None = None,
    openings: Path | None = None,
    opening_moves: int | None = None,
    sprt: tuple[float, float] | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    sweep: Sweep | None = None,
    output: Path | None = None,
    progress: bool = False,
) -> Match:
    """Plays `a` against `b`, or with more players a round robin, and measures their strength.

    The arguments are the flags of `plyground match`. With `out`, each game is stored in that folder
    as it ends, and the same call resumes.
    """
    texts, guests = zip(*map(split, (a, b, *others)), strict=True)
    flags = _flags(
        games=games, seed=seed, jobs=jobs, out=out, max_moves=max_moves, quiet=not progress
    )
    flags += _flags(
        openings=openings, opening_moves=opening_moves, sweep=_sweep(sweep), output=output
    )
    flags += _flags(sprt=None if sprt is None else _listed(sprt), alpha=alpha, beta=beta)
    return _run(Match, "match", game, flags, texts, guests, client)


@overload
def playtest(
    game: Game | Path,
    *,
    sweep: None = None,
    seconds: float | None = None,
    games: int | None = None,
    player: str = "auto",
    seed: int | None = None,
    client: Client | None = None,
    jobs: int | None = None,
    output: Path | None = None,
    progress: bool = False,
) -> Playtest: ...
@overload
def playtest(
    game: Game | Path,
    *,
    sweep: Sweep,
    seconds: float | None = None,
    games: int | None = None,
    player: str = "auto",
    seed: int | None = None,
    client: Client | None = None,
    jobs: int | None = None,
    output: Path | None = None,
    progress: bool = False,
) -> PlaytestSweep: ...
def playtest(
    game: Game | Path,
    *,
    sweep: Sweep | None = None,
    seconds: float | None = None,
    games: int | None = None,
    player: str = "auto",
    seed: int | None = None,
    client: Client | None = None,
    jobs: int | None = None,
    output: Path | None = None,
    progress: bool = False,
) -> Playtest | PlaytestSweep:
    """Finds out whether a game is balanced, how long it lasts, and whether thinking helps.

    It takes 30 seconds, or `seconds`, or plays `games` skilled games. `sweep` compares values of an
    option, and `output` names an HTML file for the charts.
    """
    if isinstance(game, State):
        raise TypeError("a playtest is of a whole game, not of a state; pass `state.game`")
    if not isinstance(player, str):
        raise TypeError('a playtest varies its player\'s effort, so that is text, such as "mcts"')
    flags = _flags(seconds=seconds, games=games, player=player, seed=seed, jobs=jobs)
    flags += _flags(sweep=_sweep(sweep), output=output, quiet=not progress)
    if sweep is None:
        return _run(Playtest, "playtest", game, flags, client=client)
    return _run(PlaytestSweep, "playtest", game, flags, client=client)


def _flags(**values: object) -> list[str]:
    def flag(name: str, value: object) -> str:
        text = os.fspath(value) if isinstance(value, os.PathLike) else value
        return f"--{name.replace('_', '-')}" + ("" if value is True else f"={text}")

    return [
        flag(name, value)
        for name, value in values.items()
        if value is not None and value is not False
    ]


def _listed(values: Iterable[object]) -> str:
    return values if isinstance(values, str) else ",".join(str(value).lower() for value in values)


def _sweep(sweep: Sweep | None) -> str | None:
    if sweep is None or isinstance(sweep, str):
        return sweep
    if len(sweep) != 1:
        raise TypeError('a sweep has one name and its values, as in {"playouts": [10, 100]}')
    [(name, values)] = sweep.items()
    return f"{name}={_listed(values)}"


def _run(
    kind: type[R],
    command: str,
    start: Start,
    flags: list[str],
    words: Sequence[str] = (),
    guests: Sequence[object] = (),
    client: Client | None = None,
) -> R:
    if not isinstance(start, State):
        start = start.start() if isinstance(start, Game) else _core.start(start)
    workers = None
    if client is not None:
        from ._cluster import Workers

        workers = Workers(client, guests)
    with nullcontext() if workers is None else closing(workers):
        data, text = _core.run(start, command, flags, words, guests, workers, _log.warning)
    return _read(kind, json.loads(data), text)
