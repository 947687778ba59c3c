import os

import numpy as np

from harness import assert_same, every_case, every_game, play, run_python


@every_case
def test_frames_follow_the_state(case):
    for mode, kind in (("rgb_array", np.ndarray), ("ansi", str)):
        env, batch = case.single(render_mode=mode), case.batch(3, render_mode=mode)
        env.reset(seed=2)
        batch.reset(seed=[0, 1, 2])
        frames = [env.render()]
        assert type(frames[0]) is kind
        assert type(batch.render()) is tuple
        assert_same(batch.render()[2], frames[0])
        for action in case.draw(12):
            play(env, [action])
            frames.append(env.render())
        assert any(not np.array_equal(frame, frames[0]) for frame in frames)
        env.reset(seed=2)
        assert_same(env.render(), frames[0])


@every_game
def test_human_mode_draws_on_reset_and_step_in_a_window_of_its_own(case, monkeypatch):
    from gridrush.base.drawing.window import Window

    shown = []
    show = Window.show
    monkeypatch.setattr(Window, "show", lambda w, frame, fps: (shown.append(w), show(w, frame)))
    env, batch = case.single(render_mode="human"), case.batch(3, render_mode="human")
    env.reset(seed=0)
    env.step(case.draw())
    batch.reset(seed=0)
    env.close()
    batch.step(case.draw(3))
    batch.close()
    assert [shown.count(window) for window in shown] == [2, 2, 2, 2]


def test_a_window_outlives_another_librarys_pygame_quit():
    code = """
import gridrush
env = gridrush.make("SlidingPuzzles-v0", w=3, render_mode="human")
env.reset(seed=0)
import pygame
for names in ("quit", "display.quit", "display.quit quit display.init"):
    for name in names.split():
        eval(f"pygame.{name}()")
    env.step(0)
    print(pygame.display.get_init())
"""
    assert run_python(code).split() == ["True"] * 3


def test_other_modes_need_no_display_or_sound_and_print_nothing():
    code = """
from harness import CASES
for case in CASES:
    env = case.single(render_mode="rgb_array")
    env.reset(seed=0)
    env.render()
import pygame
print(pygame.display.get_init(), pygame.mixer.get_init())
"""
    hidden = ("DISPLAY", "SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    assert run_python(code, environment) == "False None\n"
