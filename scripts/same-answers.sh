#!/usr/bin/env bash
# Checks that x86-64 and aarch64 give the same results on the datasets, and that the oldest supported Rust builds the
# crate. It needs an x86-64 Linux with micromamba, and Debian's qemu-user, gcc-aarch64-linux-gnu and
# libc6-dev-arm64-cross.
set -euo pipefail
cd "$(dirname "$0")/.."

oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/crowdsense-rust-$oldest
arm=aarch64-unknown-linux-gnu
[ -d "$toolchain/lib/rustlib/$arm" ] ||
    micromamba create -y -q -p "$toolchain" -c conda-forge "rust=$oldest" "rust-std-$arm=$oldest"

oldest_cargo() {
    PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/oldest \
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
        cargo "$@"
}

# The example itself fails if the back ends of one machine differ.
hashes=(run --quiet --locked --release --no-default-features --features datasets --example hashes)
on_x86=$(cargo "${hashes[@]}")
on_arm=$(oldest_cargo "${hashes[@]}" --target $arm)
diff <(echo "$on_x86") <(echo "$on_arm")
echo "$on_arm"
echo "x86-64 and aarch64 agree"

oldest_cargo check --quiet --locked
echo "Rust $oldest builds the crate"
