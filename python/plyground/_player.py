"""Players that have a part in Python."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import SupportsFloat, TypeAlias

from ._core import State

Chooser: TypeAlias = Callable[[State], str]
Evaluator: TypeAlias = Callable[[State], SupportsFloat]


@dataclass(frozen=True)
class Player:
    """A player with an evaluator or a name of its own.

    `method` is a PLAYER of the command line, or a function from state to move. `evaluator` says how
    good a state is for the player to move, to minimax, alpha-beta or `auto`. `name` stands for the
    function in results and in a stored match.
    """

    __module__ = "plyground"

    method: str | Chooser = "auto"
    _: KW_ONLY
    evaluator: Evaluator | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.method, str) and not callable(self.method):
            raise TypeError(
                f"a player is text or a function from state to move, not {self.method!r}"
            )
        if self.evaluator is not None and not callable(self.evaluator):
            raise TypeError(
                f"an evaluator is a function from state to number, not {self.evaluator!r}"
            )
        if self.evaluator is not None and callable(self.method):
            raise TypeError("a function that chooses moves has no use for an evaluator")
        if self.name is not None and self.evaluator is None and isinstance(self.method, str):
            raise TypeError("`name` names a function, and this player has none")


AnyPlayer: TypeAlias = str | Chooser | Player
# A function's name, whether it is an evaluator, and the function.
Guest: TypeAlias = tuple[str, bool, Chooser | Evaluator] | None


def split(player: AnyPlayer) -> tuple[str, Guest]:
    """The player's text for the command line, and its function."""
    whole = player if isinstance(player, Player) else Player(player)
    if not isinstance(whole.method, str):
        return "random", (whole.name or _name_of(whole.method), False, whole.method)
    if whole.evaluator is None:
        return whole.method, None
    return whole.method, (whole.name or _name_of(whole.evaluator), True, whole.evaluator)


def _name_of(function: object) -> str:
    function = getattr(function, "func", function)  # A `functools.partial` has no name.
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")
