# Tests on three systems. A tag such as v1.2.0 also gets a release with the three bundles.
# actionlint passes this file, but it has never been run.
name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle runs only on systems at least as new as the one that built it.
          - { os: ubuntu-22.04, program: dist/tacmap/tacmap }
          - { os: windows-2022, program: dist/tacmap/tacmap.exe }
          - { os: macos-15, program: dist/TacMap.app/Contents/MacOS/tacmap }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line endings, since tests compare recorded files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Qt's libraries and fonts
        if: runner.os == 'Linux'
        run: |
          sudo python3 -B -c "import sys; sys.path.insert(0, 'packaging'); import bootstrap; bootstrap.install_system_packages()"
          sudo apt-get install -y --no-install-recommends xvfb xauth binutils
      - name: Test
        run: python packaging/bootstrap.py test
      - name: Lint
        if: runner.os == 'Linux'
        run: |
          .venv/bin/ruff check .
          .venv/bin/ruff format --check .
          .venv/bin/mypy
          .venv/bin/lint-imports
      - name: Build the bundle
        run: python packaging/bootstrap.py bundle
      - name: Start the bundle
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} python packaging/smoke.py ${{ matrix.program }}
      - uses: actions/upload-artifact@v4
        with:
          name: bundle-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/tacmap-*.tar.gz
            dist/tacmap-*.zip
            dist/tacmap-*-setup.exe
            dist/tacmap-*.dmg

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: bundles
          merge-multiple: true
      - name: Attach the bundles to the tag's release
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" bundles/* --clobber
