name: Test, build and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    # Debian 12: an app runs only on systems at least as new as the one that built it.
    container: python:3.12-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run
      - run: make app-check
      - run: .venv/bin/python -m build --wheel
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: |
            dist/*.tar.xz
            dist/*.whl
          if-no-files-found: error

  apps:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install --editable ".[app,dev]"
      - run: python packaging/build_app.py
      - run: python packaging/check_app.py "$RUNNER_TEMP/check"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*.zip
          if-no-files-found: error

  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install --editable ".[dev]"
      - run: python -m linclass_gui.engine
      - run: python -m pytest -q -n auto

  release:
    if: github.ref_type == 'tag'
    needs: [linux, apps]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: python3 scripts/release.py "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" >notes.md
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --title "linclass $GITHUB_REF_NAME" --notes-file notes.md
        env:
          GH_TOKEN: ${{ github.token }}
