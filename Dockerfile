# docker buildx build --platform linux/amd64,linux/arm64 --tag dsc-operator:0.2.0 .
#
# The compilers run on the builder's own platform. Only the stage `manifests` runs on the target's.

FROM --platform=$BUILDPLATFORM golang:1.25-bookworm AS kustomize
ARG TARGETARCH
# For another platform, Go installs into a subfolder.
RUN CGO_ENABLED=0 GOARCH="$TARGETARCH" go install -trimpath -ldflags='-s -w' sigs.k8s.io/kustomize/kustomize/v5@v5.8.1 \
 && find /go/bin -type f -name kustomize -exec mv {} /kustomize \;

FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS helm
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH="$TARGETARCH" go install -trimpath helm.sh/helm/v4/cmd/helm@v4.2.4 \
 && find /go/bin -type f -name helm -exec mv {} /helm \;

FROM --platform=$BUILDPLATFORM rust:1.95-bookworm AS build
ARG TARGETARCH
WORKDIR /build
# buildah leaves TARGETARCH empty unless it is given a platform.
RUN own=$(dpkg --print-architecture) && arch=${TARGETARCH:-$own} \
 && case "$arch" in amd64) cpu=x86_64 ;; arm64) cpu=aarch64 ;; *) echo "$arch is not supported" >&2 && exit 1 ;; esac \
 && if [ "$arch" != "$own" ]; then \
      apt-get update && apt-get install --yes --no-install-recommends "crossbuild-essential-$arch" \
      && rustup target add "$cpu-unknown-linux-gnu"; \
    fi \
 && mkdir .cargo && printf '[build]\ntarget = "%s"\n[target.%s]\nlinker = "%s"\n' \
      "$cpu-unknown-linux-gnu" "$cpu-unknown-linux-gnu" "$cpu-linux-gnu-gcc" > .cargo/config.toml
# The dependencies alone, around empty crates, in a layer that lasts until one of these files changes.
COPY Cargo.toml Cargo.lock ./
COPY api/Cargo.toml api/
COPY engine/Cargo.toml engine/
COPY manifests/Cargo.toml manifests/
COPY hack/fuzzing/Cargo.toml hack/fuzzing/
COPY hack/sandbox/Cargo.toml hack/sandbox/
RUN for crate in . api engine manifests hack/fuzzing hack/sandbox; do mkdir "$crate/src" && touch "$crate/src/lib.rs"; done \
 && cargo build --release --locked
COPY . .
# Cargo goes by modification times, and the copied sources may be older than the empty ones.
RUN touch src/lib.rs api/src/lib.rs engine/src/lib.rs manifests/src/lib.rs \
 && cargo build --release --locked \
 && cp target/*/release/dsc-operator /dsc-operator

FROM gcr.io/distroless/cc-debian12:nonroot AS programs
# BusyBox is the program that it is named after. The pod's init container fills the cache volume with it.
COPY --from=busybox:1.37-musl /bin/busybox /usr/local/bin/cp
COPY --from=kustomize /kustomize /usr/local/bin/
COPY --from=build /dsc-operator /usr/local/bin/
ENV DEFAULT_MANIFESTS_PATH=/opt/manifests XDG_CACHE_HOME=/var/cache

FROM programs AS manifests
COPY --from=helm /helm /usr/local/bin/
# `fetch` makes its folder by a rename, so it must be able to write to /opt.
USER 0
RUN ["dsc-operator", "manifests", "fetch"]
RUN ["dsc-operator", "manifests", "render"]

FROM programs
LABEL org.opencontainers.image.title=dsc-operator org.opencontainers.image.licenses=Apache-2.0
COPY LICENSE /licenses/
COPY --from=manifests /opt/manifests /opt/manifests
COPY --from=manifests --chown=65532:0 /var/cache/dsc-operator /var/cache/dsc-operator
# A number, as the kubelet cannot tell that a name is not root.
USER 65532:65532
EXPOSE 8080 8081 9443
ENTRYPOINT ["dsc-operator"]
