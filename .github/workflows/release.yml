# For a tag such as v0.2.0, it builds the packages and attaches them to a draft. A person publishes that.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # A binary needs a C library as new as the one that it was built with, so Linux is the oldest on offer.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: packaging/build
      - name: Check that the tag names this version
        run: test "$(target/release/agentgem --version)" = "agentgem ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/agentgem*
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: sha256sum agentgem* > SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md dist/*
        env:
          GH_TOKEN: ${{ github.token }}
