name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      # Tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo build --locked
      - name: Install a display and a software GPU
        if: runner.os == 'Linux'
        run: |
          source scripts/packages
          need_software_drivers
          need_packages xvfb xauth
          echo 'WITH_DISPLAY=xvfb-run --auto-servernum' >>"$GITHUB_ENV"
      - name: Open the window
        timeout-minutes: 3
        run: |
          mkdir window
          ${WITH_DISPLAY-} target/debug/framestamp --seconds 3 --size 640x360 --json --record window/recording.csv >window/summary.json
          jq . window/summary.json
          jq --exit-status '.display.frames > 1' window/summary.json
      - name: Try Metal's stamps
        if: runner.os == 'macOS'
        continue-on-error: true
        timeout-minutes: 3
        run: target/debug/framestamp --metal-stamps --seconds 3 --size 640x360 --json --record window/metal.csv >window/metal.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: window-${{ matrix.os }}
          path: window
      - run: cargo test --locked
      - run: cargo test --locked --no-default-features
      - run: cargo test --locked --no-default-features --features _shaders --test shaders

  integrations:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        integration: [bevy, c, js, rpg-maker-mv]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - name: Lint and test the Rust
        if: hashFiles(format('integrations/{0}/Cargo.toml', matrix.integration)) != ''
        working-directory: integrations/${{ matrix.integration }}
        run: |
          rustup update stable --no-self-update
          cargo clippy --locked --all-targets -- -D warnings
          cargo test --locked
      - name: Lint and test the JavaScript
        if: hashFiles(format('integrations/{0}/package.json', matrix.integration)) != ''
        working-directory: integrations/${{ matrix.integration }}
        run: |
          npm ci
          npm run lint
          npm test

  camera:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: scripts/check-camera

  oldest-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: cargo +1.95 check --locked --all-targets

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: rustup target add wasm32-unknown-unknown
      - run: scripts/check-web --install
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: dist
