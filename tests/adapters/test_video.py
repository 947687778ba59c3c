"""Gymnasium's video wrappers, which need MoviePy."""

import gymnasium
import moviepy

from harness import every_game, play


def frames_in(folder):
    (path,) = folder.glob("*.mp4")
    with moviepy.VideoFileClip(path) as clip:
        return sum(1 for _ in clip.iter_frames())


@every_game
def test_record_video_on_one_environment(case, tmp_path):
    env = case.single(render_mode="rgb_array")
    recorded = gymnasium.wrappers.RecordVideo(
        env, str(tmp_path / "v"), step_trigger=lambda step: step == 0, video_length=6
    )
    recorded.reset(seed=0)
    play(recorded, case.draw(10))
    recorded.close()
    assert frames_in(tmp_path / "v") >= 6


@every_game
def test_record_video_on_a_batch(case, tmp_path):
    envs = case.batch(4, render_mode="rgb_array")
    recorded = gymnasium.wrappers.vector.RecordVideo(
        envs, str(tmp_path / "v"), step_trigger=lambda step: step == 0, video_length=6
    )
    recorded.reset(seed=0)
    for actions in case.draw(10, 4):
        recorded.step(actions)
    recorded.close()
    assert frames_in(tmp_path / "v") >= 6
