#!/usr/bin/env bash
# Usage: tests/golden/make.sh FOLDER
# Writes a folder of golden files for each stored form. Their parameters are toys, and protect nothing.
# Those in v1 and v2 stand for what users have on their disks, so never make them again: add a folder instead.
(($# == 1)) || {
  echo "usage: $0 FOLDER" >&2
  exit 2
}
target=$(realpath -m -- "$1")
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../cli/lib.sh"
[[ ! -e $target ]] || die "$target exists already"
exec 2> >(grep -v 'bits of security\|broken\|NTRU' >&2)

# begin NAME PROGRAM
begin() {
  mkdir "$WORK_DIR/$1"
  cd "$WORK_DIR/$1"
  printf '%s\n' "${2//; /$'\n'}" >program.he
}

# table NAME ROWS COLUMN=EXPRESSION... writes NAME.csv. The expressions are Python's, in the row's number r.
table() {
  python3 -c '
import sys
columns = dict(argument.split("=", 1) for argument in sys.argv[2:])
print(*columns, sep=",")
for r in range(int(sys.argv[1])):
    print(*(eval(expression, {"r": r}) for expression in columns.values()), sep=",")' "${@:2}" >"$1.csv"
}

# plan PARAMGEN_ARGUMENT...
plan() { hetool paramgen --quiet --security 1 --circuit program.he "$@" -o parameters.json; }

# adjust FILTER reaches what paramgen does not choose for so small a ring.
adjust() {
  local edited
  edited=$(jq "$1 | del(.checksums, .log2_qp, .spare_depth, .security, .sizes, .expected)" parameters.json)
  echo "$edited" >parameters.json
}

# The public key encrypts x.csv and the secret key y.csv. The program makes out.ct of them, and in the clear out.csv.
finish() {
  local unlock=() modulus=()
  if [[ -f passphrase ]]; then unlock=(--passphrase-file passphrase); fi
  hetool keygen --quiet --params parameters.json --allow-weak "${unlock[@]}" -o .
  hetool encrypt --quiet --allow-weak --key public.key x.csv -o x.ct
  hetool encrypt --quiet --allow-weak --key secret.key "${unlock[@]}" y.csv -o y.ct
  hetool eval --quiet program.he --key eval.key x.ct y.ct -o out.ct
  if grep -qw mod program.he; then modulus=(--plain-modulus "$(jq -r '.plain_moduli[0]' parameters.json)"); fi
  hetool eval --quiet --clear program.he "${modulus[@]}" x.csv y.csv >out.csv
}

# shards COUNT
shards() {
  for index in $(seq "$1"); do
    hetool eval --quiet program.he --key eval.key x.ct y.ct --shard "$index/$1" -o "out.$index.shard"
  done
}

# on_bits NAME PARAMGEN_ARGUMENT... plans a small sum and product of 11 rows.
on_bits() {
  begin "$1" 'input x: u2; input y: i2; output z = x * y + 1'
  table x 11 'x=(r * r + r // 3) % 4'
  table y 11 'y=(5 * r + r // 4) % 4 - 2'
  plan --plain-modulus 2 "${@:2}"
}

begin bfv-tensor 'input x, y: mod; output z = x * y + sum(x)'
table x 40 'x=r * r // 7 % 2'
table y 40 'y=r * r // 5 % 2'
plan --scheme bfv --plain-modulus 2 --cyclotomic 3855 --rows 40
adjust '.rotation_radix = 16'
finish

begin bfv-negacyclic 'input x: i13; input y: u13; output z = x * y'
table x 5 'x=(-3) ** (r + 3)'
table y 1 'y=2**13 - 1'
plan --scheme bfv --ring-dim 1024
adjust '.plain_moduli = ["12289", "18433"] | .special_moduli |= .[:1]'
finish

begin bgv-summary 'input x: u3; input y: i2; output m = mean(x * y)'
table x 3 'x=7 - 3 * r'
table y 3 'y=r - 2'
plan --scheme bgv --plain-modulus 101 --ring-dim 1024 --rows 3 --shards 3
finish
shards 3

# shellcheck disable=SC2016  # The backquotes are the program's.
begin bfv-types 'input `größe`: i4; input flag: bool; input y: hex5; input tier: enum[a,b,c]
output `größe`; output z = flag ? y : ~y; output high = tier == "c"'
table x 19 'größe=r % 16 - 8' 'flag=r // 3 % 2'
table y 19 'y=f"{7 * r % 32:02x}"' 'tier="abc"[r % 3]'
plan --scheme bfv --cyclotomic 85
finish
shards 4
head -n 4 x.csv >few.csv
hetool encrypt --quiet --allow-weak --key secret.key few.csv -o few.ct
hetool merge --quiet few.ct x.ct -o stacked.ct
tail -n +2 x.csv | cat few.csv - >stacked.csv

on_bits bfv-behz-words --multiplier behz --cyclotomic 73 --word-bits 20 --reduction barrett --secret gaussian
finish

on_bits bfv-hpr --multiplier hpr --cyclotomic 85 --secret binary
adjust '.moduli = ["2052097", "2056193"] | .digits = 4'
finish

on_bits bgv-montgomery --scheme bgv --cyclotomic 117 --reduction montgomery --secret sparse:20
finish

on_bits yashe --scheme yashe --cyclotomic 255 --model modern --word-bits 32
finish

begin bfv-one-slot 'input x: mod; input y: enum[north,south,east]; output z = y == "east" ? x : 5; output y'
table x 3 'x=65536 - 9**r'
table y 3 'y=("east", "north", "south")[r]'
plan --scheme bfv --cyclotomic 201 --plain-modulus 65537
finish

on_bits passphrase --scheme bfv --cyclotomic 85
echo 'two wörds' >passphrase
finish

on_bits upload --cyclotomic 85 --transcipher simon64-128
adjust '.key_row_primes = 3'
finish
table wide 11 'x=r % 4' 'id=7 ** (r + 14)'
hetool encrypt --quiet --allow-weak --key upload.key --column id:u70 wide.csv -o wide.up
head -n 8 x.csv >few.csv
hetool encrypt --quiet --allow-weak --key upload.key few.csv -o few.up

begin ckks 'input x: real[-1.5,20]; input y: bool; output m = mean(x) by y'
table x 5 'x=4.75 * r - 1.125'
table y 5 'y=r % 2'
plan --ring-dim 1024 --rows 5 --precision 6
finish

# Its precision is met only with all the digits that its release prints.
begin ckks-last-digit 'input x, y: real[1,3]; output p = y / x'
table x 3 'x=1 + 0.875 * r'
table y 3 'y=3 - r'
plan --ring-dim 1024 --precision 12
finish

# A model alone, for its guards: its evaluation key would take more room than all the rest.
begin ckks-guards ''
rm program.he
table x 6 'x=r / 5' 'y=int(r > 2)'
settings=(--set label=y --set iterations=2)
columns=(--column 'x:real[0,1]' --column y:bool)
hetool paramgen --quiet --security 1 --circuit logreg "${settings[@]}" --columns-from x.csv "${columns[@]}" \
  --ring-dim 1024 --rows 6 --precision 10 -o parameters.json
hetool keygen --quiet --params parameters.json --allow-weak -o .
hetool encrypt --quiet --allow-weak --key secret.key x.csv -o x.ct
hetool eval --quiet logreg --key eval.key x.ct -o out.ct
hetool eval --quiet --clear logreg "${settings[@]}" "${columns[@]}" x.csv >out.csv
rm eval.key public.key x.ct x.csv

# From here on, the folders of v2.
begin split-bits 'input x, y: mod; output z = x * y + sum(x)'
table x 11 'x=r * r // 7 % 2'
table y 11 'y=r * r // 5 % 2'
plan --plain-modulus 2 --reduction split --ring-dim 4096 --rows 11
adjust '.rotation_radix = 16'
finish

begin split-words 'input x, y: hex8; output z = (x << 3 | x >> 5) & y'
table x 5 'x=f"{37 * r + 19:02x}"'
table y 5 'y=f"{255 - 9 * r:02x}"'
plan --reduction split --ring-dim 4096 --rows 5
finish

begin joint 'input x, y: u3; output z = x * y'
table x 5 'x=r + 2'
table y 5 'y=7 - r'
plan --ring-dim 1024 --parties a,b,c --quorum 2
weak=(--quiet --params parameters.json --allow-weak)
for party in a b c; do hetool keygen "${weak[@]}" --party $party -o $party; done
for party in a b c; do hetool keygen "${weak[@]}" --party $party -o $party ./*/*.round1; done
hetool combine "${weak[@]}" ./*/*.round? -o .
for name in x y; do hetool encrypt --quiet --allow-weak --key public.key $name.csv -o $name.ct; done
hetool eval --quiet program.he --key eval.key x.ct y.ct -o out.ct
hetool eval --quiet --clear program.he x.csv y.csv >out.csv
for party in a c; do
  hetool approve --quiet program.he --key eval.key x.ct y.ct --result out.ct --share $party/share.key -o $party.part
done

cp -r "$WORK_DIR" "$target"
