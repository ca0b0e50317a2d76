# Tests Galaxy and builds its bundle on each system. This workflow passes actionlint, but has never run.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15, macos-15-intel]
        python: ["3.11", "3.13"]
        include:
          - { system: windows-2025, python: "3.15" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'macOS'
        run: brew install libomp
      - run: python packaging/launch.py test -q --thorough

  bundle:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: runner.os == 'macOS'
        run: brew install libomp
      - run: python -m pip install --prefer-binary ".[bundle]"
      - run: python packaging/build_bundle.py
      - run: dist/Galaxy/galaxy classify sample:iris --learner c45 --chart tree=tree.png --report report.pdf
      - name: Make the installer
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          PATH="$PATH:/c/Program Files (x86)/NSIS" python packaging/build_installer.py
      - name: Pack the folder, as an upload would lose its links and modes
        if: runner.os != 'Windows'
        run: tar -czf dist/Galaxy.tar.gz -C dist ${{ runner.os == 'macOS' && 'Galaxy.app' || 'Galaxy' }}
      - uses: actions/upload-artifact@v4
        with:
          name: Galaxy-${{ matrix.system }}
          path: |
            dist/Galaxy-*-setup.exe
            dist/Galaxy.tar.gz
          if-no-files-found: error
