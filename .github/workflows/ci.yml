# Checks every change. A tag such as v0.2.0 also publishes that version's downloads.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:12
      # The live tests need real-time scheduling and shared memory.
      options: --init --cap-add SYS_NICE --cap-add SYS_PTRACE --ulimit rtprio=99 --ulimit memlock=-1 --shm-size 1g
    steps:
      - name: Install git
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Let git read the checkout
        run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      # A release builds its libraries afresh.
      - if: github.ref_type != 'tag'
        uses: actions/cache@v4
        with:
          path: ~/.cache/thock
          key: windows-libraries-${{ hashFiles('packaging/windows/libraries.sh') }}
          restore-keys: windows-libraries-
      - run: bash .ci/run
      - name: Pack the release
        if: github.ref_type == 'tag'
        run: |
          if [ ! -f "dist/thock-${GITHUB_REF_NAME#v}-windows-x64.zip" ]; then
            echo "The tag $GITHUB_REF_NAME is not the version in CMakeLists.txt."
            exit 1
          fi
          ./run linux
          ./run godot
          (cd build && cpack -G DEB)
          mv build/*.deb dist/
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with:
          name: downloads-debian
          path: dist/

  newer-debians:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:12
      # It mounts and enters other systems.
      options: --init --privileged --ulimit rtprio=99 --ulimit memlock=-1
    steps:
      - name: Install git
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Let git read the checkout
        run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/check-debians

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ./run test
      - run: ./run macos
      - uses: actions/upload-artifact@v4
        with:
          name: downloads-macos
          path: dist/

  # A failure on macOS holds back only its own download.
  publish:
    if: ${{ !cancelled() && github.ref_type == 'tag' && needs.check.result == 'success' }}
    needs: [check, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: downloads-*
          merge-multiple: true
          path: dist
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          (cd dist && sha256sum thock* >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --title "thock ${GITHUB_REF_NAME#v}" dist/*
