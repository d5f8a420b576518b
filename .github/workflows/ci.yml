name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    container:
      image: python:${{ matrix.python }}-bookworm  # Debian, for its Chromium
      options: --privileged  # for bubblewrap, which keeps the hub's students apart
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory '*'  # the container's root does not own the checkout
      - run: bash .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: python -m pip install --editable ".[test]"
      - run: totlab lab --copy-only
      - run: python -m pytest notebooks/00_start_here.ipynb notebooks/05_breadth_first.ipynb notebooks/one_page.ipynb notebooks/15_where_a_tree_pays.ipynb
