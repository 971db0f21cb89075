#!/usr/bin/env bash
# Tables of several owners, stacked.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

program='n = count(); total = sum(x + 1); small = sum(x < 100)'
make_keys keys -e "$program" --type u8
slots=$(jq .slots keys.json)

# part NAME ROWS KEY
part() {
  (echo x && seq "$2" | awk '{ print ($1 * 37 + 200) % 256 }') >"$1.csv"
  hetool encrypt --key "keys/$3.key" "$1.csv" -o "$1.ct"
}
part one 1 public
part short 3 secret
part full "$slots" public
part long $((slots + 1)) secret

# A single row fills its batch, and must still count once.
hetool merge short.ct one.ct full.ct -o three.ct
hetool merge three.ct - -o all.ct <long.ct
(echo x && tail -q -n +2 short.csv one.csv full.csv long.csv) >all.csv
hetool decrypt --key keys/secret.key all.ct | same - all.csv
awk 'NR > 1 { total += $1 + 1; small += $1 < 100 } END { print "n,total,small\n" NR - 1 "," total "," small }' all.csv >expected.csv
evaluates_to expected.csv -e "$program" all.ct

# A public table lines up with the stacked rows.
sed 1s/x/y/ all.csv >y.csv
evaluates_to <(awk '{ print NR == 1 ? "z" : 3 * $1 }' all.csv) -e 'z = x + 2 * y' all.ct --public y.csv --type u8
hetool encrypt --key keys/public.key --column y:u8 y.csv -o y.ct
refused 2 'stacked from tables of different lengths' eval -e 'z = x + y' --key keys/eval.key all.ct y.ct -o new.ct

# Results stack as well, though they are at different levels.
hetool eval -e 'r = x < 100' --key keys/eval.key short.ct -o deep.ct
hetool eval -e 'r = bool(x >> 7)' --key keys/eval.key one.ct -o shallow.ct
hetool merge deep.ct shallow.ct -o results.ct
hetool decrypt --key keys/secret.key results.ct | same - <(printf 'r\n0\n1\n1\n1\n')

cp one.ct copy.ct
refused 2 'count twice' merge one.ct copy.ct -o new.ct
refused 2 'count twice' merge all.ct short.ct -o new.ct
refused 2 'it is missing' merge one.ct y.ct -o new.ct
refused 2 'would be lost' merge one.ct short.ct -o one.ct
refused 2 'this is a public key' merge one.ct keys/public.key -o new.ct
hetool encrypt --key keys/public.key --column x:u9 one.csv -o wider.ct
refused 2 'expected u8' merge one.ct wider.ct -o new.ct
hetool keygen --params keys.json -o other
hetool encrypt --key other/public.key one.csv -o other.ct
refused 3 'belongs to the key' merge one.ct other.ct -o new.ct
head -c -1 short.ct >cut.ct
refused 2 'cut.ct' merge one.ct cut.ct -o new.ct
