name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: Test on Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test
      - run: cargo check --manifest-path fuzz/Cargo.toml
      - run: cargo clippy --locked --package lifescope --no-default-features -- -D warnings
      - run: cargo package --locked --workspace
      - run: scripts/cross-check
      - run: scripts/build-deb
      - uses: actions/upload-artifact@v4
        with:
          name: download-Linux
          path: target/debian/*.deb

  arm:
    name: Test the core on ARM
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends golly
      - run: cargo test --locked --profile checked --package lifescope-core

  build:
    name: Build on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, download: windows-zip }
          - { os: macos-latest, download: dmg }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --release --locked
      - run: target/release/lifescope run acorn -g 5206
      - run: target/release/lifescope doctor
        timeout-minutes: 10
      - run: scripts/build-${{ matrix.download }}
      - name: Try the download, which has DXC linked in
        if: runner.os == 'Windows'
        run: target/download/lifescope/lifescope.com doctor --backend dx12
        timeout-minutes: 10
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ runner.os }}
          path: target/download/lifescope-*
          if-no-files-found: error

  release:
    name: Draft a release
    if: github.ref_type == 'tag'
    needs: [test, arm, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: download-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
