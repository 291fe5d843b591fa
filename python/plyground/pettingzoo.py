"""Any game as a PettingZoo environment."""

from __future__ import annotations

import os
from typing import Any, Literal

import numpy as np

from ._core import Game, load

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError('this needs PettingZoo: pip install "plyground[pettingzoo]"') from error

__all__ = ["env"]

_AGENTS = ("player_0", "player_1")
_MOST_MOVES = 10_000


def env(
    game: Game | str | os.PathLike[str],
    *,
    max_moves: int = _MOST_MOVES,
    render_mode: Literal["ansi", "human"] | None = None,
) -> AECEnv:
    """An environment in which a win is worth 1 and a loss -1. It is truncated after `max_moves`."""
    return OrderEnforcingWrapper(
        _Environment(game if isinstance(game, Game) else load(game), max_moves, render_mode)
    )


class _Environment(AECEnv):  # type: ignore[misc]
    """An action is one step of a move, so an agent may act several times in a row."""

    def __init__(self, game: Game, max_moves: int, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {
            "name": "plyground_v0",
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'`render_mode` is "ansi", "human" or None, not {render_mode!r}')
        if not 1 <= max_moves <= _MOST_MOVES:
            raise ValueError(f"`max_moves` is from 1 to {_MOST_MOVES}, not {max_moves}")
        self.game, self.game_state, self.render_mode = game, game.start(), render_mode
        self._max_moves = max_moves
        self.possible_agents = list(_AGENTS)
        self.action_spaces = {agent: spaces.Discrete(game.action_count) for agent in _AGENTS}
        self.observation_spaces = {agent: self._new_observation_space() for agent in _AGENTS}

    def _new_observation_space(self) -> spaces.Dict:
        planes, rows, columns = self.game_state.planes().shape
        most = np.float32(2**31)
        return spaces.Dict(
            observation=spaces.Box(-most, most, (rows, columns, planes), np.float32),
            action_mask=spaces.Box(0, 1, (self.game.action_count,), np.int8),
        )

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """There is no chance to `seed`. `options` may have a `position` and `moves`."""
        options = options or {}
        self.game_state = self.game.start(options.get("position"), options.get("moves", ""))
        self.agents = list(_AGENTS)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}
        self._skip_agent_selection = None
        self._judge()

    def observe(self, agent: str) -> dict[str, Any]:
        state = self.game_state
        mask = (
            state.mask()
            if agent == _AGENTS[state.to_move]
            else np.zeros(self.game.action_count, bool)
        )
        planes = np.ascontiguousarray(state.planes().transpose(1, 2, 0))
        return {"observation": planes, "action_mask": mask.view(np.int8)}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} must act, since the game goes on")
        self.game_state = self.game_state.step(action)
        self._judge()
        if self.render_mode == "human":
            self.render()

    def _judge(self) -> None:
        state = self.game_state
        first = 0.0 if state.winner is None else 1.0 - 2 * state.winner
        self.rewards = dict(zip(_AGENTS, (first, 0.0 - first), strict=True))
        self.terminations = dict.fromkeys(_AGENTS, state.over)
        self.truncations = dict.fromkeys(_AGENTS, not state.over and state.ply >= self._max_moves)
        self.agent_selection: str = _AGENTS[state.to_move]
        self._accumulate_rewards()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game_state)
        return str(self.game_state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
