#!/bin/sh
# Records the manual's GIFs, each an expert at play.
set -e
cd "$(dirname "$0")"
record() {
  name=$1 steps=$2
  shift 2
  gridrush rollout "$@" --policy expert --envs 1 --steps "$steps" --gif "$name.gif"
}
record tornado 45 TornadoCliffWalking-v0
record island 5 IslandNavigation-v0
record sliding 31 SlidingPuzzles-v0 variation=image image_size=240
record pressureplate 60 pressureplate-linear-4p-v0
record sparc 70 env-SPaRC-v0 --seed 2
