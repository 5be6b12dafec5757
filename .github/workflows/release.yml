# Builds a wheel and an archive for each system, and keeps them as the run's artifacts. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
          - { system: macos-latest, target: aarch64-apple-darwin }
          # A designer's machine may lack the C runtime of Visual Studio.
          - { system: windows-latest, target: x86_64-pc-windows-msvc, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      NAME: fightlab-${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --strip --out wheels
      - name: Test the wheel
        run: |
          python -m pip install --upgrade pip
          python -m pip install wheels/*.whl --group test
          python -m pytest
      - name: Put the wheel's program and the manual in an archive
        run: |
          mkdir dist "$NAME"
          cp wheels/*.whl dist
          python -m zipfile --extract wheels/*.whl unpacked
          cp -R unpacked/*.data/scripts/* README.md docs scenarios "$NAME"
          chmod +x "$NAME"/fightlab*
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: dist
          if-no-files-found: error
