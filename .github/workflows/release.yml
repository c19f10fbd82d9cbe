name: Release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    # The packages need the glibc that they are built with, or a newer one.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates && git config --global --add safe.directory "$PWD"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Test
        run: scripts/test --slow
      - name: Compare the tag with the version
        run: test "$(build/benchaudit --version)" = "benchaudit ${GITHUB_REF_NAME#v}"
      - name: Package
        run: scripts/package dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - name: Try the packages on another system
        run: |
          sha256sum --check SHA256SUMS
          tar -xzf benchaudit-*.tar.gz -C "$RUNNER_TEMP" --strip-components=1
          "$RUNNER_TEMP/bin/benchaudit" check SHA256SUMS
          pipx run --spec ./benchaudit-*.whl benchaudit check SHA256SUMS
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes benchaudit-* SHA256SUMS
