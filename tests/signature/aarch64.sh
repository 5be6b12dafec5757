#!/usr/bin/env bash
# Builds for 64-bit Arm and checks under emulation that NEON gives the committed signature and results.
# For Debian or Ubuntu on x86-64; installs what is missing.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=aarch64-unknown-linux-gnu

if ! command -v qemu-aarch64 >/dev/null || [ ! -e /usr/aarch64-linux-gnu/lib/libc.so ] ||
    ! command -v aarch64-linux-gnu-gcc >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -q
    $as_root apt-get install -qy --no-install-recommends qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
fi
[ -d "$(rustc --print target-libdir --target $target)" ] || rustup target add $target

export CARGO_TARGET_DIR=target/arm
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
unset FIGHTLAB_ACCEPT
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

cargo test --locked --target $target --test cli gives_the_committed_signature | tee "$out/log"
grep -q 'ok\. 1 passed' "$out/log"

# The command too, with NEON asked for by name.
$CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER $CARGO_TARGET_DIR/$target/debug/fightlab \
    run scenarios/grinweld/reference.toml --simd neon --quiet --out "$out/run" >/dev/null
cmp "$out/run/summary.csv" results/grinweld/reference/summary.csv
echo "$(rustc --version), $target: signature $(cat tests/signature/SIGNATURE)"
