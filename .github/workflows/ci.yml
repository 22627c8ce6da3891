name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/rust
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the network namespace in which the agents are tested
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run --all

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/rust
      - run: make gate-conformance
      - run: cargo test --locked --test cli -- walkthroughs
      # Its other cases need Claude Code, which is only ever tested in a network namespace.
      - run: target/debug/gateproof run examples/plugin/cases/{edit,guard,index,stop} examples/hook-bugs
      - run: make test-dist
      - id: built
        run: echo "archive=$(ls target/dist/*.tar.gz)" >> "$GITHUB_OUTPUT"
      - uses: ./
        with:
          archive: ${{ steps.built.outputs.archive }}

  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/rust
      - run: make gate-conformance ARGS="--shard ${{ matrix.shard }}/3 --json shard-${{ matrix.shard }}.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  matrix:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/rust
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: cargo run --locked -- report shard-*.json --html matrix.html --junit junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: matrix
          path: |
            matrix.html
            junit.xml
