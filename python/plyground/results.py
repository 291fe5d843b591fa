"""What the calls give: the fields of the JSON output, which the docs of each command explain."""

from __future__ import annotations

import copy
import types
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

ValueKind = Literal["payoff", "estimate", "win_rate"]


@dataclass(frozen=True, kw_only=True)
class Result:
    """The result of a call. `str` gives what the command prints."""

    _json: dict[str, Any] = field(repr=False, compare=False)
    _text: str = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The object that the command prints with `--json`."""
        return copy.deepcopy(self._json)

    def __str__(self) -> str:
        return self._text

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:  # noqa: ANN401
        printer.text(self._text)


@dataclass(frozen=True, kw_only=True)
class _Worth:
    value: float
    value_kind: ValueKind
    proven: bool


@dataclass(frozen=True, kw_only=True)
class RankedMove(_Worth):
    """One move of a ranking."""

    move: str
    bounds: list[float] | None
    distance: int | None
    line: list[str]
    playouts: int | None
    mate: int | None


@dataclass(frozen=True, kw_only=True)
class Mistake(_Worth):
    """A reply that falls into a trap."""

    move: str
    distance: int | None
    line: list[str]


@dataclass(frozen=True, kw_only=True)
class Trap(_Worth):
    """Why a move should do better than its value."""

    move: str
    mean: float
    likely_replies: int
    mistakes: list[Mistake]


@dataclass(frozen=True, kw_only=True)
class Analysis(Result, _Worth):
    """The best move, and its value for the player to move."""

    best: str | None
    bounds: list[float] | None
    distance: int | None
    line: list[str]
    method: str
    depth: int
    nodes: int
    playouts: int
    seconds: float
    moves: list[RankedMove] | None
    trap: Trap | None
    parts: int | None
    engine: str | None
    mate: int | None


@dataclass(frozen=True, kw_only=True)
class Solution(Result):
    """The exact value for the player to move, or else its bounds."""

    value: float | None
    best: str | None
    proven: bool
    bounds: list[float]
    distance: int | None
    line: list[str]
    endless: bool
    nodes: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Perft(Result):
    """A count of move sequences."""

    depth: int
    leaves: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Playouts(Result):
    """Random games. The results are fractions of them."""

    playouts: int
    playouts_per_s: float
    mean_plies: float
    first_wins: float
    second_wins: float
    draws: float
    unfinished: float
    compile_ms: float
    seconds: float


@dataclass(frozen=True, kw_only=True)
class _Score:
    score: float | None
    score_low: float | None
    score_high: float | None


@dataclass(frozen=True, kw_only=True)
class _Elo:
    elo: float | None
    elo_low: float | None
    elo_high: float | None


@dataclass(frozen=True, kw_only=True)
class Outcomes:
    """Games, as one player saw them."""

    wins: int
    draws: int
    losses: int
    score: float | None


@dataclass(frozen=True, kw_only=True)
class Standing(Outcomes, _Elo):
    """One player of a match. Only a round robin gives it an Elo."""

    name: str
    engine: str | None
    seconds_per_move: float | None
    forfeits: int
    lost_by: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Pairing(_Score, _Elo):
    """The games of two players, as the first saw them."""

    player: str
    opponent: str
    games: int
    distinct: int
    wins: int
    draws: int
    losses: int
    unfinished: int
    forfeits: int
    pairs: list[int]
    as_first: Outcomes
    as_second: Outcomes
    seconds_per_move: list[float | None]


@dataclass(frozen=True, kw_only=True)
class Point(Pairing):
    """A pairing at one value of a sweep."""

    value: float | str


@dataclass(frozen=True, kw_only=True)
class MatchSweep:
    """One setting of the first player, at several values."""

    setting: str
    points: list[Point]


@dataclass(frozen=True, kw_only=True)
class Sprt:
    """A sequential test."""

    elo0: float
    elo1: float
    alpha: float
    beta: float
    llr: float
    bounds: list[float]
    accepted: Literal["H0", "H1"] | None


@dataclass(frozen=True, kw_only=True)
class Match(Result, Pairing):
    """A match. In a round robin or a sweep, what belongs to one pairing is `None`."""

    players: list[Standing]
    seed: int
    jobs: int
    pairings: list[Pairing] | None
    sweep: MatchSweep | None
    sprt: Sprt | None


@dataclass(frozen=True, kw_only=True)
class Sample(_Score):
    """Games of one sort. Shares are fractions, with their 95% intervals."""

    games: int
    distinct: int
    first_wins: float | None
    first_wins_low: float | None
    first_wins_high: float | None
    second_wins: float | None
    second_wins_low: float | None
    second_wins_high: float | None
    draws: float | None
    draws_low: float | None
    draws_high: float | None
    unfinished: float | None
    unfinished_low: float | None
    unfinished_high: float | None
    cut_off: float | None
    mean_plies: float | None
    mean_plies_low: float | None
    mean_plies_high: float | None
    mean_payoff: float | None
    mean_payoff_low: float | None
    mean_payoff_high: float | None
    lengths: list[list[int]]
    branching: float | None
    branching_by_move: list[float]


@dataclass(frozen=True, kw_only=True)
class Rung(_Score, _Elo):
    """One effort against a lesser one."""

    effort: str
    against: str
    games: int


@dataclass(frozen=True, kw_only=True)
class Opening(_Score):
    """A first move."""

    move: str
    cell: str | None
    games: int


@dataclass(frozen=True, kw_only=True)
class Rule:
    """How much a rule is used."""

    name: str
    line: int | None
    status: str
    skilled_games: int
    random_games: int


@dataclass(frozen=True, kw_only=True)
class Proof:
    """The result of best play."""

    result: Literal["first_wins", "second_wins", "draw", "endless"]
    payoff: float | None
    distance: int | None
    line: list[str]
    nodes: int


@dataclass(frozen=True, kw_only=True)
class Findings(Sample):
    """Skilled games, and what else was found of a game."""

    perfect: bool
    player: str
    random: Sample
    ladder: list[Rung]
    openings: list[Opening]
    cells: list[dict[str, int]] | None
    moves: list[dict[str, int]] | None
    rules: list[Rule]
    proof: Proof | None
    verdict: str
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Playtest(Result, Findings):
    """A playtest of one game."""

    seed: int
    report: str | None


@dataclass(frozen=True, kw_only=True)
class OptionValue(Findings):
    """The findings at one value of an option."""

    value: float | bool


@dataclass(frozen=True, kw_only=True)
class PlaytestSweep(Result):
    """Playtests at several values of an option."""

    option: str
    values: list[OptionValue]
    fairest: float | bool | None
    as_fair: list[float | bool]
    verdict: str
    seconds: float
    seed: int
    report: str | None


_R = TypeVar("_R", bound=Result)
_hints = cache(get_type_hints)


def _read(kind: type[_R], data: dict[str, Any], text: str) -> _R:
    result: _R = _typed(kind, {**data, "_json": data, "_text": text})
    return result


def _typed(kind: Any, data: Any) -> Any:  # noqa: ANN401
    """JSON as a value of a type. A key that it lacks is `None`."""
    if data is None:
        return None
    if isinstance(kind, types.UnionType):
        return _typed(get_args(kind)[0], data)
    if get_origin(kind) is list:
        return [_typed(get_args(kind)[0], member) for member in data]
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(
            **{it.name: _typed(_hints(kind)[it.name], data.get(it.name)) for it in fields(kind)}
        )
    return data
