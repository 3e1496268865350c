# SPDX-License-Identifier: GPL-2.0
name: CI

on:
  push:
    branches: [main]
  pull_request:
  # Debian's kernels move even when we do not.
  schedule:
    - cron: '17 3 * * 1'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  make:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    # The scripts install their own tools on Debian. Privileges are for KVM,
    # bubblewrap and mmdebstrap.
    container:
      image: debian:12
      options: --privileged --init
    strategy:
      fail-fast: false
      matrix:
        target:
          - lint
          - deb
          - rpm
          - ${{ (github.event_name == 'push' || github.event_name == 'pull_request') && 'test' || 'test-all' }}
          - test ONLY=every-series
        exclude:
          - target: ${{ github.event_name != 'schedule' && 'test ONLY=every-series' || 'none' }}
    env:
      RC6_CACHE: /var/cache/rc6-linux
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make zstd
      - uses: actions/checkout@v4
        with:
          # A test upgrades from the packages of an earlier commit.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        if: matrix.target == 'test'
        with:
          path: ${{ env.RC6_CACHE }}
          key: guests-${{ hashFiles('scripts/vm/kernels.conf', 'scripts/vm/kconfig/*', 'tests/selftests/config', 'scripts/vm/guest/stock-modules', 'scripts/packages.conf', 'patches/*') }}
      - run: make ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        if: matrix.target == 'deb'
        with:
          name: debian-12-packages
          path: build/deb/*.deb
      - uses: actions/upload-artifact@v4
        if: failure() && startsWith(matrix.target, 'test')
        with:
          name: test-logs-${{ strategy.job-index }}
          path: /tmp/rc6-test-*
