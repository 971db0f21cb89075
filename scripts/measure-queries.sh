#!/usr/bin/env bash
# Usage: scripts/measure-queries.sh SCHEMA.sql TABLE.csv QUERY.sql...
# Encrypts the table once, under keys from the schema alone. Then it runs all the rounds of each query, checks the
# answer against DuckDB, and prints what it took. THREADS is 1 by default. Set HETOOL to use a ready binary.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

(($# > 2)) || die "expected a schema, a table and one or more queries"
mapfile -t files < <(realpath -- "$@")
use_hetool time
use_gnu_time
enter_work_dir

"$HETOOL" paramgen --schema "${files[0]}" -o params.json
"$HETOOL" keygen --params params.json -o keys
"$gnu_time" -f 'encrypt: %e s' "$HETOOL" encrypt --quiet --key keys/secret.key "${files[1]}" -o table.ct
stat -c '%n: %s bytes' keys/eval.key table.ct
sync

printf 'query\trounds\tseconds\tpeak MiB\tlast result, bytes\n'
for query in "${files[@]:2}"; do
  : >state
  : >usage.txt
  status=6
  while ((status == 6)); do
    "$gnu_time" -a -o usage.txt -f '%e %M' "$HETOOL" eval --quiet "$query" --threads "${THREADS:-1}" --key keys/eval.key \
      table.ct --state state -o result.ct
    status=0
    "$HETOOL" decrypt --quiet --key keys/secret.key result.ct --next state -o answer.csv || status=$?
  done
  ((status == 0)) || die "decrypt failed for $query"
  with_duckdb "$HETOOL_ROOT/tests/sql/oracle.py" "${files[@]:0:2}" "$query" answer.csv || die "wrong answer to $query"
  awk -v name="${query##*/}" -v bytes="$(stat -c %s result.ct)" '{ seconds += $1; if ($2 > peak) peak = $2 }
    END { printf "%s\t%d\t%.2f\t%d\t%d\n", name, NR, seconds, peak / 1024, bytes }' usage.txt
done
