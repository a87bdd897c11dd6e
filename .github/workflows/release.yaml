name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
  packages: write
jobs:
  release:
    runs-on: ubuntu-24.04
    env:
      GH_TOKEN: ${{ github.token }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Check the commit
        run: .ci/run && rm -rf target
      - uses: docker/setup-qemu-action@v3
      - uses: anchore/sbom-action/download-syft@v0
      # buildah, helm and syft all read Docker's logins.
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build and publish
        run: hack/release "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" "$RUNNER_TEMP/release"
      - name: Attach the files
        run: gh release create "$TAG" --verify-tag --notes "CHANGELOG.md has the changes and the upgrade steps." "$RUNNER_TEMP"/release/*
