# Calls the same scripts that a developer does. This workflow has been linted, but has never been run.
name: Build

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
    # Debian, since Ubuntu's Chromium is a snap.
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      options: --shm-size 1g
    timeout-minutes: 120
    env:
      CARGO_TARGET_DIR: target
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  archive:
    if: startsWith(github.ref, 'refs/tags/') || github.event_name == 'workflow_dispatch'
    needs: test
    strategy:
      matrix:
        include:
          # The oldest runner, so that the program asks for an old C library.
          - { system: linux, runner: ubuntu-22.04 }
          - { system: windows, runner: ubuntu-latest }
          - { system: web, runner: ubuntu-latest }
          - { system: macos, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: scripts/dist --out archives ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: archives/*
