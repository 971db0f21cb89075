#!/usr/bin/env bash
# Usage: scripts/compare.sh [ntt | schemes | backends]... [--peers tfhe-ntt,lattigo,seal] [--passes K] [--ring-dim N]
#                           [--suite bfv | bgv | ckks] [--json] [--chart FILE.svg]
# Times hetool in turns with tfhe-ntt (which needs Rust 1.91.1), Lattigo (Go 1.24) and the SEAL inside TenSEAL, and prints
# ratios beside their targets. Run nothing else meanwhile. Set HETOOL to use a ready binary. The peers are built in
# HETOOL_PEERS_DIR, by default hetool/peers in the user's cache folder.
#
# All sides have one thread, the same ring dimension and as many primes, one of them special; t is 65537. Products are
# relinearised, and rescaled in CKKS. Encryption is by the public key and without encoding; decryption includes decoding.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

[[ " $* " == *" --help "* || " $* " == *" -h "* ]] || use_hetool python3-venv
exec python3 -B "$HETOOL_ROOT/scripts/compare/compare.py" "$@"
