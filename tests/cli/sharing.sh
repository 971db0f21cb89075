#!/usr/bin/env bash
# Reals are flooded unless someone says otherwise, by as much as the values that a result opens need.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

decrypt() { hetool decrypt --quiet --key keys/secret.key "$@"; }
bound_of() { hetool inspect --json "$1" | jq '.columns[0].error_bound'; }

# on_boundary DECRYPT_FLAG... encrypts values halfway between two that are printed, whose last digit then shows the
# sign of the noise. It prints in how many of 1,000 rows two decryptions agree.
on_boundary() {
  local printed
  { echo x && seq 1000 | sed 's/.*/0.25/'; } >x.csv
  encrypt_all keys x
  printed=$(decrypt x.ct "$@" | tail -n 1)
  { echo x && yes "0.25$(printf "%0$((${#printed} - 4))d" 0)5" | head -n 1000; } >x.csv || true
  encrypt_all keys x
  paste -d , <(decrypt x.ct "$@") <(decrypt x.ct "$@") | awk -F , 'NR > 1 && $1 "" == $2 "" { n++ } END { print n }'
}

square=(-e 'y = x * x')
make_keys keys "${square[@]}" --type 'real[-1,1]'
holds '.for_sharing and (.no_sharing | not)' <keys.json
# By chance they agree in 500 rows, give or take 16.
agreeing=$(on_boundary)
((agreeing > 380 && agreeing < 620)) || fail "two decryptions agree in $agreeing rows"
(($(on_boundary --no-sharing) == 1000)) || fail "--no-sharing adds noise"

# The bound covers the flooding, and is at most one unit of the last digit.
awk 'BEGIN { print "x"; for (i = -500; i <= 500; i++) print i / 500 }' >x.csv
awk '{ print NR == 1 ? "y" : sprintf("%.6f", $1 * $1) }' x.csv >expected.csv
encrypt_all keys x
evaluates_near 2**-20 expected.csv "${square[@]}" x.ct
decrypt out.ct | near "$(bound_of out.ct)" - expected.csv
last=$(decrypt out.ct | tail -n 1)
jq -n "$(bound_of out.ct) <= 1e-$((${#last} - 2))" | holds .
decrypt --no-sharing out.ct | near 2**-50 - expected.csv

# One row is one value, and needs less noise than a thousand.
head -n 2 x.csv >one.csv
encrypt_all keys one
jq -n "$(bound_of x.ct) > 8 * $(bound_of one.ct)" | holds .
scale_for() { hetool paramgen --quiet --ring-dim 16384 --type 'real[-1,1]' --json "$@" | jq .scale_bits; }
rows_cost=$(($(scale_for "${square[@]}") - $(scale_for "${square[@]}" --no-sharing)))
summary_cost=$(($(scale_for -e 'y = mean(x)' --shards 1) - $(scale_for -e 'y = mean(x)' --no-sharing)))
((rows_cost - summary_cost >= 5)) || fail "flooding costs $rows_cost bits on rows, and $summary_cost on a summary"

# Keys for one owner need no flag later, and have no room.
make_keys keys "${square[@]}" --type 'real[-1,1]' --no-sharing
(($(on_boundary) == 1000)) || fail "keys from --no-sharing add noise"
refused 4 'decrypt --no-sharing' decrypt --for-sharing --key keys/secret.key x.ct
refused 2 'excludes' decrypt --for-sharing --no-sharing --key keys/secret.key x.ct
refused 2 '--no-sharing reaches it' paramgen "${square[@]}" --type 'real[-1,1]' --precision 70 -o new.json

# Nor have those of release 1.0, and that is the reason given, even for logreg.
for folder in ckks ckks-guards; do
  files=$HETOOL_ROOT/tests/golden/v1/$folder
  refused 4 'decrypt --no-sharing' decrypt --key "$files/secret.key" "$files/out.ct"
  if grep -q rate stderr; then fail "$folder: $(<stderr)"; fi
done

# At the lowest precision the guards of logreg still have enough.
printf 'x,y\n0.1,0\n0.4,0\n0.6,1\n0.9,1\n' >t.csv
weak_keys --circuit logreg --set label=y --set iterations=3 --columns-from t.csv --fit-ranges --precision 0 --rows 4 \
  --security 1 --ring-dim 1024
encrypt_all keys t 2>/dev/null
hetool eval --clear logreg --set label=y --set iterations=3 --fit-ranges --quiet t.csv >expected.csv
evaluates_near 1 expected.csv logreg t.ct 2> >(grep -v 'warning: ' >&2)
