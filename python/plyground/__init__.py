"""Describe a two-player board game in a page of rules, and get a fast opponent.

>>> import plyground
>>> state = plyground.load("tictactoe").start(moves="a1 a2 b1 b2")
>>> plyground.solve(state).best
'c1'
"""

from . import results
from ._calls import analyze, match, perft, playouts, playtest, solve
from ._core import Game, State, __version__, compile, games, load
from ._error import Error
from ._player import Player

__all__ = [
    "Error",
    "Game",
    "Player",
    "State",
    "__version__",
    "analyze",
    "compile",
    "games",
    "load",
    "match",
    "perft",
    "playouts",
    "playtest",
    "results",
    "solve",
]
