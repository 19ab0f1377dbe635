name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: 0
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --component clippy,rustfmt
      - name: Lint and test, on Mesa's software driver
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Test, on DirectX 12's software driver
        if: runner.os == 'Windows'
        run: cargo xtask test --features mote/static-dxc
      - name: Test, on Metal
        if: runner.os == 'macOS'
        run: cargo xtask test

  package:
    strategy:
      fail-fast: false
      matrix:
        # A Linux program runs on systems at least as new as the one that built it.
        os: [ubuntu-22.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      - run: cargo xtask dist
      - uses: actions/upload-artifact@v4
        with:
          name: mote-${{ runner.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
          if-no-files-found: error
