#!/usr/bin/env bash
# Which rows a job is about, and that none counts twice.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

# says WORDS ARGUMENT... leaves standard output in "stdout".
says() {
  hetool "${@:2}" >stdout 2>stderr
  grep -qF -- "$1" stderr || fail "hetool ${*:2}: expected \"$1\" in: $(<stderr)"
}

make_keys keys --depth 1 --type u20 --rows 100
printf 'x\n1\n2\n4\n' >a.csv
printf 'x\n10\n20\n' >b.csv
printf 'x\n100\n' >c.csv
printf 'x\n200\n' >d.csv
printf 'w\n5\n' >w.csv
printf 'z\n7\n8\n9\n' >z.csv
for name in a b c d w z; do hetool encrypt --key keys/public.key --type u8 $name.csv -o $name.ct; done

## An output does not depend on the others.
evaluates_to <(printf 's,n,t\n15,3,7\n') -e 's = sum(w); n = count(); t = sum(x)' a.ct w.ct
evaluates_to <(printf 's,n\n15,3\n') -e 's = sum(w); n = count()' a.ct w.ct
evaluates_to <(printf 'n\n3\n') -e 'n = count()' a.ct w.ct
evaluates_to <(printf 'w\n5\n5\n5\n') -e 'output w' a.ct w.ct
refused 2 'has 3 rows, but b.ct has 2' eval -e 's = sum(w)' --key keys/eval.key a.ct b.ct w.ct -o never.ct

says 'pair with those of a.ct by position' eval -e 'y = x + z' --key keys/eval.key a.ct z.ct -o out.ct
printf 'x,v\n1,1\n,\n2,2\n4,4\n' >gap.csv
says 'skipped 1 row of only separators' encrypt --key keys/public.key --type u8 gap.csv -o gap.ct
refused 2 'only separators' eval -e 'y = x + z' --key keys/eval.key gap.ct z.ct -o never.ct
evaluates_to <(printf 'y\n6\n7\n9\n') -e 'y = x + w' gap.ct w.ct

## Rows are known again after eval.
apply() { hetool eval --quiet --key keys/eval.key -e "$2" "${@:3}" -o "$1.ct"; }
twice() { refused 2 'count twice' merge "$@" -o never.ct; }
hetool merge a.ct b.ct c.ct -o all.ct
for name in a b c d all; do
  apply "same-$name" 'output x' $name.ct
  apply "plus-$name" 'y = x + w' $name.ct w.ct
done
twice a.ct same-a.ct
twice same-all.ct b.ct
twice plus-a.ct plus-all.ct
twice plus-all.ct plus-c.ct
apply other-c 'y = w + x + 0' w.ct c.ct
twice plus-c.ct other-c.ct
apply again 'output x' same-a.ct
twice again.ct all.ct
for shard in 1 2; do apply "shard-$shard" 'output x' all.ct --shard $shard/2; done
hetool merge shard-1.ct shard-2.ct -o joined.ct
twice joined.ct b.ct
apply sum-a 's = sum(x)' a.ct
apply sum-twice 's = sum(x) + 1' a.ct
twice sum-a.ct sum-twice.ct
hetool merge --allow-repeats sum-a.ct sum-twice.ct -o out.ct
hetool decrypt --key keys/secret.key out.ct | same - <(printf 's\n7\n8\n')

# A constant is no row.
hetool merge plus-a.ct plus-b.ct plus-c.ct plus-d.ct -o out.ct
hetool decrypt --key keys/secret.key out.ct | same - <(printf '%s\n' y 6 7 9 15 25 105 205)

## One row is a table like any other.
program='input g: bool; input x: u4; s = sum(x - mean(x)) by g'
printf 'g,x\n1,5\n' >one.csv
printf 'g,s\n0,NA\n1,0\n' >expected.csv
hetool eval --clear -e "$program" one.csv | same - expected.csv
make_keys keys -e "$program" --rows 4
encrypt_all keys one
evaluates_to expected.csv -e "$program" one.ct

make_keys keys -e 'input x: u16; r = mod(x)' --plain-modulus 97
printf 'x\n1000\n65535\n' >x.csv
encrypt_all keys x
evaluates_to <(printf 'r\n30\n%s\n' $((65535 % 97))) -e 'input x: u16; r = mod(x)' x.ct

## What runs only in the clear says so.
while IFS='|' read -r words program; do
  says "$words" eval --clear -e "$program" --type u8 a.csv
  grep -q 'could not run under encryption' stderr || fail "$program: $(<stderr)"
  [[ -s stdout ]] || fail "$program gives no table"
done <<'PROGRAMS'
not compared|y = x > mean(x)
not compared|y = sum(x) > 2 ? 0.5 : 1
a degree above|y = exp(-1e6 * x)
PROGRAMS
for program in 'y = x > 2' 'y = x - mean(x)' 'y = exp(x / 100)'; do
  hetool eval --clear -e "$program" --type u8 a.csv >stdout 2>stderr
  [[ ! -s stderr ]] || fail "$program: $(<stderr)"
done
hetool eval --clear --quiet -e 'y = z > 7 ? 0.5 * x : 1' --type u8 a.csv --public z.csv >stdout 2>stderr
[[ ! -s stderr ]] || fail "a public column is taken as encrypted: $(<stderr)"
