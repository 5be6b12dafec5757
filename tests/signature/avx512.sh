#!/usr/bin/env bash
# For a machine without AVX-512: boots Linux on an Ice Lake emulated by Bochs, and checks that `--simd avx512` there
# writes the same files as this machine does. For Debian on x86-64; installs what is missing.
# FIGHTLAB names a program to check in place of a new build.
set -euo pipefail
cd "$(dirname "$0")/../.."

packages=(bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage cpio)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -q
    $as_root apt-get install -qy --no-install-recommends "${packages[@]}"
fi
[ -n "${FIGHTLAB:-}" ] || cargo build --locked

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p "$work"/root/{bin,out} "$work/disc/isolinux"
cp "${FIGHTLAB:-target/debug/fightlab}" "$work/root/bin/fightlab"
cp -r tests/signature scenarios "$work/root"
cd "$work"

cat >root/play <<'PLAY'
for scenario in signature/*.toml scenarios/*/*.toml; do
    case $scenario in signature/*) few= ;; *) few="--fights 1100 --set damage_fights=40" ;; esac
    bin/fightlab run $scenario $few --simd $1 --quiet --no-report --out out >/dev/null 2>&1 &&
        echo "files of $scenario: $(cat out/*.csv | md5sum)"
done
PLAY
(cd root && sh -e play auto) >here

apt-get download -qq busybox-static "$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ { print $2 }')"
for package in *.deb; do dpkg -x "$package" unpacked; done
cp "$(find unpacked -name busybox -type f -executable)" root/bin/
ldd root/bin/fightlab | grep -o '/[^ ]*' | xargs cp -L --parents -t root
printf '#!/bin/busybox sh\n/bin/busybox --install -s /bin\nsh play avx512\nsleep 1\npoweroff -f\n' >root/init
chmod +x root/init

(cd root && find . | cpio -o -H newc --quiet) >disc/initrd
cp unpacked/boot/vmlinuz-* disc/linux
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc/isolinux/
# Linux does not start unless it ignores the features that Bochs describes wrongly.
echo "default /linux initrd=/initrd console=ttyS0,115200 quiet mitigations=off cryptomgr.notests" \
    "clearcpuid=fsrm,pku,ospke,xsavec,xsaves" >disc/isolinux/isolinux.cfg
genisoimage -quiet -o disc.iso -b isolinux/isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc

cat >machine <<'MACHINE'
megs: 512
cpu: model=corei7_icelake_u, ips=40000000
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial
display_library: term
sound: driver=dummy
log: log
MACHINE
echo continue >debugger
# Bochs draws on a terminal of its own, and stalls unless that is read.
(until screen=$(grep -aos '/dev/pts/[0-9]*' console); do sleep 1; done; cat "$screen" >/dev/null 2>&1) &
reader=$!
TERM=xterm script -qc "timeout --foreground -s KILL 30m bochs -q -f machine -rc debugger" /dev/null >console </dev/null || true
kill $reader 2>/dev/null || true

tr -d '\r' <serial | grep -ao 'files of .*' | diff here -
echo "AVX-512 writes the same files for all $(wc -l <here) scenarios"
