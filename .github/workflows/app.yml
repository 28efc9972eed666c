name: Packaged app

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - if: runner.os == 'Linux'
        run: sudo apt-get update && grep -v '^#' .ci/debian-packages.txt | xargs sudo apt-get install -y
      - run: pip install uv && uv sync --locked --extra dev --extra test
      - run: uv run --no-sync pyinstaller --noconfirm pbd_viewer.spec
      - run: uv run --no-sync pytest tests/packaging/test_app.py
      - if: runner.os == 'Linux'
        run: freeze/linux/archive
      - if: runner.os != 'Linux'
        run: tar -czf "dist/pbd-viewer-${{ runner.os }}.tar.gz" -C dist pbd-viewer
      - uses: actions/upload-artifact@v4
        with:
          name: pbd-viewer-${{ runner.os }}
          path: dist/*.tar.gz
