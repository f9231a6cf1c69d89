name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs on the release that built it and on newer ones, so that one is old.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/requirements*.txt

      - name: Install Qt's system libraries and a virtual screen
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq xvfb xdotool libegl1 libgl1 libfontconfig1 libdbus-1-3 \
            libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 \
            libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 \
            libxcb-sync1 libxcb-xfixes0 libxcb-xkb1
      - run: python -m pip install -r packaging/requirements-test.txt

      - name: Check the sources
        if: runner.os == 'Linux'
        run: |
          ruff check
          ruff format --check
          mypy
          lint-imports
      - name: Test
        run: python -m pytest

      - name: Build
        if: ${{ !cancelled() }}
        run: |
          python packaging/build_app.py
          python packaging/build_app.py --onefile
      - name: Test the builds
        if: ${{ !cancelled() }}
        env:
          BAYES_EXPLORER_DIST: dist
        run: |
          python -m pytest -m "exhaustive or packaging"
          dist/onefile/bayes-explorer self-test

      - uses: actions/upload-artifact@v4
        with:
          name: bayes-explorer-${{ runner.os }}
          path: |
            dist/bayes-explorer-*
            dist/onefile/
          if-no-files-found: error
