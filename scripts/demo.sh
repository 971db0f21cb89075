#!/usr/bin/env bash
# Usage: scripts/demo.sh
# Runs SIMON-64/128 on encrypted blocks under an encrypted key, and compares the result with SIMON in the
# clear. It needs about 500 MB of disk. Set HETOOL to use a ready binary.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

readonly blocks=2048

# Shows a hetool command, runs it and shows its time.
step() {
  local TIMEFORMAT='  (%1R s)'
  printf '\n$ hetool %s\n' "$*" >&2
  time "$HETOOL" "$@"
}

(($# == 0)) || die "expected no arguments, found: $*"
use_hetool
enter_work_dir
simon random block 64 "$blocks" >blocks.csv
simon random key 128 1 >key.csv
echo "SIMON-64/128 on $blocks random blocks, in $WORK_DIR"

step paramgen --circuit simon64-128 -o params.json
step keygen --params params.json -o keys
step encrypt --key keys/public.key blocks.csv -o blocks.ct
step encrypt --key keys/public.key key.csv -o key.ct
step eval simon64-128 --key keys/eval.key blocks.ct key.ct -o out.ct
step decrypt --key keys/secret.key out.ct >out.csv
head -n 4 out.csv
printf '...\n\n'

simon apply 64-128 blocks.csv key.csv >expected.csv
if ! diff expected.csv out.csv >difference.txt; then
  head -n 10 difference.txt >&2
  die "the decrypted blocks (>) differ from SIMON in the clear (<)"
fi
echo "ok: all $blocks blocks match SIMON in the clear"
