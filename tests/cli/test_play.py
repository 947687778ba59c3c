"""`gridrush play`, driven through pygame's event queue."""

import pygame
import pytest

import gridrush
from gridrush.cli import main
from gridrush.cli._player import ARROWS, Player
from harness import every_game

KEYS = {name.lower(): key for key, name in ARROWS.items()}


def test_key_events_play_an_episode(capsys):
    pygame.display.init()
    pygame.event.clear()
    down, left = pygame.K_DOWN, pygame.K_LEFT
    for key in (left, pygame.K_r, down, down, pygame.K_h, down, left, left, pygame.K_ESCAPE):
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
    with pytest.raises(SystemExit):
        main(["play", "IslandNavigation-v0"])
    assert capsys.readouterr().out == "steps 4, return 46.00\n"


@every_game
def test_following_the_hints_solves_the_game(case):
    player = Player(case.batch(1, autoreset_mode="Disabled"), seed=1)
    size = player.frame().shape
    while player.ending is None:
        assert player.steps < 500
        player.press(pygame.K_h)
        *agent, direction = player.hint.removeprefix("Hint: ").split(",")[0].split()
        for number in agent:
            player.press(pygame.K_0 + int(number))
        player.press(KEYS[direction])
    assert any("Solved" in text for text, _ in player.lines())
    assert player.frame().shape == size


def test_a_hint_that_is_refused_does_not_end_the_game():
    player = Player(gridrush.make_vec("TornadoCliffWalking-v0", shape=(40, 40)), seed=0)
    player.press(pygame.K_h)
    assert player.hint.startswith("No hint: the expert takes grids of up to 1024")
