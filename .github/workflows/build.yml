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
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: sh scripts/install-libraries.sh
      - run: python -m pip install --editable ".[dev]"
      - run: python -m pytest -q
      - if: runner.os == 'Linux'
        run: make lint

  app:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs only on systems at least as new as the one that made it.
        system: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: sh scripts/install-libraries.sh
      - run: python -m pip install --editable ".[app]"
      - run: python packaging/build_app.py
      - name: Try it
        run: |
          dist/linclass/linclass train xor --hidden 4
          dist/linclass/linclass render iris --out iris.pdf
      - uses: actions/upload-artifact@v4
        with:
          name: linclass-${{ runner.os }}
          path: dist/linclass-*
          if-no-files-found: error
