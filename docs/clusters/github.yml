# One run over eight runners. Copy it to .github/workflows/, with fightlab as a submodule in tools/fightlab.
name: Large run

on: workflow_dispatch

permissions:
  contents: read

env:
  SCENARIO: scenarios/big.toml

jobs:
  # One build for all, so that every shard rolls the same dice.
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      # It builds a copy, which is outside any Cargo workspace of the repository.
      - run: (copy=$(mktemp -d) && cp -R tools/fightlab/. "$copy" && cd "$copy" && cargo install --locked --path . --root "$GITHUB_WORKSPACE/built")
      - uses: actions/upload-artifact@v7
        with:
          name: fightlab
          path: built/bin/fightlab
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      # The others finish, so "Re-run failed jobs" plays only what is missing.
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: fightlab
          path: built
      - run: chmod +x built/fightlab
      - run: built/fightlab run "$SCENARIO" --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shard
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          overwrite: true

  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: fightlab
          path: built
      - run: chmod +x built/fightlab
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: built/fightlab merge shards --out results
      - uses: actions/upload-artifact@v7
        with:
          name: results
          path: results
          overwrite: true
