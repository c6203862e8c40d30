name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, name: linux-x64 }
          - { runner: ubuntu-24.04-arm, name: linux-arm64 }
          - { runner: macos-15, name: macos-arm64 }
          - { runner: macos-15-intel, name: macos-x64 }
          - { runner: windows-2025, name: windows-x64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      FOLDER: cursor-browser-${{ matrix.name }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - name: Build and pack
        run: |
          built=$(.ci/build-release)
          mkdir "$FOLDER" archives
          cp "$built/cursor-browser$SUFFIX" "$built/cursor-browser-mcp$SUFFIX" README.md LICENSE "$FOLDER"
          "$FOLDER/cursor-browser$SUFFIX" --version
          if [ -n "$SUFFIX" ]; then
            7z a "archives/$FOLDER.zip" "$FOLDER"
          else
            tar -czf "archives/$FOLDER.tar.gz" "$FOLDER"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: archives

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum cursor-browser-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes cursor-browser-* SHA256SUMS
