name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu's Chromium is a snap.
    container: rust:1-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: cargo test --locked --no-fail-fast
      - run: cargo run --locked -- check scenarios

  rust-version:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - name: Use the oldest Rust that Cargo.toml promises
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup override set "$version"
      - run: cargo test --locked
