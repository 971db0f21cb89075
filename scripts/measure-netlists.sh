#!/usr/bin/env bash
# Usage: scripts/measure-netlists.sh NETLIST...
# Runs each netlist on a full batch of encrypted rows, checks the result against scripts/netlist.py, and prints what it
# took. Run nothing else meanwhile. Set HETOOL to use a ready binary.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

(($# > 0)) || die "expected one or more netlists"
mapfile -t netlists < <(realpath -- "$@")
use_hetool time
use_gnu_time
enter_work_dir

printf 'netlist\tANDs\tdepth\tnew depth\tn\tsecurity\trows\tparamgen s\teval s\tMiB\n'
for netlist in "${netlists[@]}"; do
  "$gnu_time" -f %e -o search.txt "$HETOOL" paramgen --quiet --circuit "$netlist" -o params.json
  "$HETOOL" keygen --params params.json -o keys --force
  python3 "$HETOOL_ROOT/scripts/netlist.py" "$netlist" "$(jq .slots params.json)" in.csv expected.csv
  "$HETOOL" encrypt --key keys/public.key in.csv -o in.ct
  sync
  "$gnu_time" -f '[%e, %M]' -o usage.json "$HETOOL" eval "$netlist" --key keys/eval.key in.ct -o out.ct
  "$HETOOL" decrypt --key keys/secret.key out.ct | cmp - expected.csv || die "wrong result: $netlist"
  "$HETOOL" inspect --json "$netlist" | cat - params.json search.txt usage.json |
    jq -rs '. as [$c, $p, $search, $usage] | [$p.circuits[0], $c.as_written.multiplications, $c.as_written.depth, $p.depth,
      $p.ring_dimension, $p.security.modern_bits, $p.slots, $search, $usage[0], ($usage[1] / 1024 | round)] | @tsv'
done
