name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  run:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, stages: "" }
          - { os: ubuntu-24.04-arm, stages: tests }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      GRIDRUSH_TEST_DATA: "" # The recordings of the originals are not distributed.
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run ${{ matrix.stages }}
