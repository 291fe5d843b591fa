import os
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NoReturn, SupportsIndex, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "Game",
    "State",
    "__version__",
    "compilations",
    "compile",
    "games",
    "load",
    "main",
    "revive",
    "run",
    "start",
    "work",
]
__version__: str

@final
class Game:
    """Rules that are ready to play."""

    @property
    def title(self) -> str: ...
    @property
    def about(self) -> str: ...
    @property
    def players(self) -> tuple[str, str]: ...
    @property
    def options(self) -> dict[str, int | float | bool]: ...
    @property
    def rules(self) -> str | None: ...
    @property
    def warnings(self) -> str: ...
    @property
    def action_count(self) -> int: ...
    @property
    def plane_names(self) -> list[str]: ...
    def start(self, position: str | None = None, moves: str | Iterable[str] | None = None) -> State:
        """The start, or a position as `State.position` writes it, and then some moves."""

@final
class State:
    """A position, with the moves that led to it. It never changes."""

    @property
    def game(self) -> Game: ...
    @property
    def to_move(self) -> Literal[0, 1]: ...
    @property
    def over(self) -> bool: ...
    @property
    def payoff(self) -> float | None: ...
    @property
    def winner(self) -> Literal[0, 1] | None: ...
    @property
    def position(self) -> str: ...
    @property
    def history(self) -> list[str]: ...
    @property
    def ply(self) -> int: ...
    @property
    def mid_move(self) -> bool: ...
    def moves(self) -> list[str]:
        """The legal moves."""
    def play(self, text: str, /) -> State:
        """The state after a move."""
    def actions(self) -> dict[int, str]:
        """The number and the text of each legal step of a move."""
    def step(self, action: SupportsIndex, /) -> State:
        """The state after one step of a move."""
    def mask(self) -> NDArray[np.bool_]:
        """For each of the game's `action_count` actions, whether it is legal."""
    def planes(self) -> NDArray[np.float32]:
        """The position by plane, row and column: see `Game.plane_names`."""
    def svg(self) -> str:
        """A picture of the position."""
    def _repr_svg_(self) -> str: ...
    def __copy__(self) -> State: ...
    def __deepcopy__(self, _memo: object, /) -> State: ...

def load(game: str | os.PathLike[str], /, **options: float | bool | str) -> Game:
    """The game that the command line means by `game`, such as "go:size=13" or a path."""

def compile(text: str | bytes, /, **options: float | bool | str) -> Game:
    """The game that has these rules."""

def games() -> list[str]:
    """The names of the bundled games."""

def start(game: str | os.PathLike[str]) -> State: ...
def main(words: Sequence[str]) -> NoReturn: ...
def run(
    state: State,
    command: str,
    flags: Sequence[str],
    words: Sequence[str],
    guests: Sequence[object],
    cluster: object,
    note: Callable[[str], object],
) -> tuple[str, str]: ...
def work(task: str, guests: Sequence[object], is_cancelled: Callable[[], bool]) -> str: ...
def revive(game: str | Game, state: str | None = None) -> Game | State: ...
def compilations() -> int: ...
