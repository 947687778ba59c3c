"""Keyboard play: a game's frame above a panel of text."""

from __future__ import annotations

import os
import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
import pygame

from gridrush import rollouts
from gridrush.base.drawing import canvas
from gridrush.base.drawing.canvas import CORAL, FOAM, GOLD, GRASS, PAPER, STONE, Colour, Frame
from gridrush.base.drawing.window import Window

if TYPE_CHECKING:
    from gridrush.vector import VectorEnv

ARROWS = {pygame.K_UP: "UP", pygame.K_DOWN: "DOWN", pygame.K_LEFT: "LEFT", pygame.K_RIGHT: "RIGHT"}
MIN_WIDTH = 520
LINE_HEIGHT = 24
PANEL_LINES = 7


class Player:
    """Plays the one row of a batch that does not reset by itself."""

    def __init__(self, env: VectorEnv, seed: int | None, policy: Any = "expert") -> None:
        self.env = env
        self.agents = sum(env.game.native.traits.action_shape)
        self._actor = rollouts.Actor(env, policy, 0)
        self.agent = 0
        self._viewer = env.game.viewer()
        self._reset(seed)

    def _reset(self, seed: int | None = None) -> None:
        self.env.reset(seed=seed)
        self.steps, self.reward, self.total = 0, 0.0, 0.0
        self.ending: tuple[str, Colour] | None = None
        self.hint = ""

    def run(self, title: str) -> None:
        frame = self.frame()
        window = Window(title)
        try:
            window.show(frame)
            unseen = pygame.display.get_driver() in ("offscreen", "dummy")
            if unseen and "SDL_VIDEODRIVER" not in os.environ:
                raise OSError("play needs a display, and there is none")
            while True:
                event = pygame.event.wait(250)  # Ctrl-C is noticed between waits.
                key = event.key if event.type == pygame.KEYDOWN else None
                if event.type in (pygame.QUIT, pygame.WINDOWCLOSE) or key == pygame.K_ESCAPE:
                    return
                if key is not None:
                    self.press(key)
                    frame = self.frame()
                window.show(frame)
        finally:
            window.close()

    def press(self, key: int) -> None:
        if key == pygame.K_r:
            self._reset()
        elif key == pygame.K_h and self.ending is None:
            self.hint = self._hint()
        elif key == pygame.K_SPACE and self.ending is None:
            self._follow_hint()
        elif ARROWS.get(key) in self.env.config.actions.__members__ and self.ending is None:
            self._steer(int(self.env.config.actions[ARROWS[key]]))
        elif self.agents and key == pygame.K_TAB:
            self.agent = (self.agent + 1) % self.agents
        elif 0 <= key - pygame.K_0 < min(self.agents, 10):
            self.agent = key - pygame.K_0

    def _steer(self, move: int) -> None:
        actions = self.env.config.actions
        team = [move if n == self.agent else int(actions["STAY"]) for n in range(self.agents)]
        self._move(team or move)

    def _move(self, action: Any) -> None:
        _, rewards, (terminated,), (truncated,), info = self.env.step([action])
        self.reward = float(np.sum(rewards))
        self.total += self.reward
        self.steps += 1
        self.hint = ""
        if terminated and info["is_success"][0]:
            self.ending = "Solved! Press R for the next episode.", GRASS
        elif terminated or truncated:
            self.ending = f"{'Failed' if terminated else 'Out of time'}. Press R to go on.", CORAL

    def _advice(self) -> Any:
        state = self.env.get_state()
        action = rollouts.collect(self.env, self._actor, 1).actions[0, 0].tolist()
        self.env.set_state(state)
        return action

    def _follow_hint(self) -> None:
        try:
            self._move(self._advice())
        except ValueError as error:
            self.hint = f"No hint: {error}"

    def _hint(self) -> str:
        names = {int(action): action.name.lower() for action in self.env.config.actions}
        try:
            advice = self._advice()
        except ValueError as error:
            return f"No hint: {error}"
        if not self.agents:
            return f"Hint: {names[advice]}"
        moves = [
            f"{agent} {names[move]}" for agent, move in enumerate(advice) if names[move] != "stay"
        ]
        return f"Hint: {', '.join(moves) or 'wait'}"

    def lines(self) -> list[tuple[str, Colour]]:
        who = f"agent {self.agent}    " if self.agents else ""
        score = f"{who}step {self.steps}    reward {self.reward:.2f}    return {self.total:.2f}"
        notes = [self.ending] if self.ending else []
        notes += [(remark, GOLD) for remark in self.env.game.remarks(self.env.game_states()[0])]
        notes += [(line, FOAM) for line in textwrap.wrap(self.hint, 58)]
        if len(notes) > PANEL_LINES - 2:
            notes[PANEL_LINES - 3 :] = [(f"and {len(notes) - PANEL_LINES + 3} more", GOLD)]
        pick = "Tab: agent    " if self.agents else ""
        keys = f"arrows: move    {pick}H, Space: hint    R: reset    Esc: quit"
        return [(score, PAPER), (keys, STONE), *notes]

    def frame(self) -> Frame:
        board = self._viewer.large_frame(self.env.game_states()[0])
        height, width, _ = board.shape
        frame = canvas.blank_frame(max(width, MIN_WIDTH), height + LINE_HEIGHT * PANEL_LINES + 12)
        left = (frame.shape[1] - width) // 2
        frame[:height, left : left + width] = board
        surface = canvas.surface_of(frame)
        for index, (text, colour) in enumerate(self.lines()):
            surface.blit(canvas.lettering(text, colour, 23), (10, height + 8 + index * LINE_HEIGHT))
        return frame
