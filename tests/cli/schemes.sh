#!/usr/bin/env bash
# Every scheme, multiplier and reduction for integers, from paramgen to decrypt, and what does not go together.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"


simon random block 32 130 >blocks.csv
simon random key 64 1 >key.csv
simon apply 32-64 --rounds 4 blocks.csv key.csv >rounds.csv

# short_simon FILTER PARAMGEN_ARGUMENT... runs four rounds on parameters of which the filter holds.
short_simon() {
  weak_keys --circuit simon32-64 --set rounds=4 "${@:2}"
  holds "$1" <keys.json
  {
    encrypt_all keys blocks
    hetool encrypt --allow-weak --key keys/secret.key key.csv -o key.ct
    evaluates_to rounds.csv simon32-64 blocks.ct key.ct
  } 2> >(grep -v 'warning: ' >&2)
}

for multiplier in hps behz hpr; do
  short_simon ".multiplier == \"$multiplier\" and .security.modern_bits >= 128" --multiplier "$multiplier"
done
for reduction in tensor barrett sparse montgomery; do
  for scheme in bfv bgv; do
    short_simon ".scheme == \"$scheme\" and .reduction == \"$reduction\"" --scheme "$scheme" --reduction "$reduction"
  done
done
short_simon '.word_bits == 40 and .special_moduli == []' --word-bits 40
short_simon '.scheme == "yashe" and .security.modern_bits < 128' --scheme yashe --word-bits 32
short_simon '.ring_dimension == 1936 and .slots == 176' --cyclotomic 2047 --multiplier hpr --security 20
short_simon '.ring_dimension == 1936' --cyclotomic 2047 --scheme yashe --reduction montgomery --security 20
short_simon '.ring_dimension == 1936' --cyclotomic 2047 --multiplier behz --reduction barrett --security 20

# Whole integers, with a public column, over several evals and tables of different levels.
printf 'a,b\n-128,127\n5,-7\n0,3\n' >x.csv
printf 'a,b\n127,127\n-1,1\n' >more.csv
printf 'c\n9\n0\n15\n2\n1\n' >c.csv
for method in 'multiplier behz' 'multiplier hpr' 'scheme bgv' 'scheme yashe'; do
  # shellcheck disable=SC2086  # A flag and its value.
  weak_keys --depth 2 --type i24 --$method
  {
    hetool encrypt --allow-weak --key keys/public.key --type i8 x.csv -o x.ct
    hetool encrypt --allow-weak --key keys/secret.key --type i8 more.csv -o more.ct
    hetool eval --key keys/eval.key -e 'a = a * b; b = b' x.ct -o first.ct
    hetool eval --key keys/eval.key -e 'a = a * 128 - b; b = b' more.ct -o second.ct
    hetool merge first.ct second.ct -o both.ct
    printf 'y\n-2064431\n245\n225\n2048387\n-128\n' >expected.csv
    evaluates_to expected.csv -e 'y = a * b + c * c' both.ct --public c.csv --column c:u4
    hetool eval --key keys/eval.key -e 'y = b * c' both.ct --public c.csv --column c:u4 -o out.ct --quiet
    same <(hetool decrypt --key keys/secret.key out.ct) <(printf 'y\n1143\n0\n45\n254\n1\n')
  } 2> >(grep -v 'warning: ' >&2)
done

# YASHE is weak at any size.
hetool paramgen --scheme yashe --depth 1 --ring-dim 16384 -o yashe.json 2>notes
grep -q 'yashe is broken' notes || fail "paramgen does not warn of yashe"
refused 5 'instance of NTRU' keygen --params yashe.json -o never
weak_keys --scheme yashe --depth 1 --ring-dim 16384
refused 5 'is for yashe' encrypt --key keys/public.key --type i8 x.csv -o never.ct

# Each preset is valid, states the depth that its bound allows, and takes the other schemes.
hetool paramgen --list-presets --json >presets.json
for preset in hpr-a cyclo-3855 cyclo-13107 ln14-set-ib ln14-table-4; do
  depth=$(jq ".presets[] | select(.name == \"$preset\").depth" presets.json)
  hetool paramgen --preset "$preset" --json 2>/dev/null | holds ".depth == $depth and .spare_depth == 0"
done
hetool paramgen --preset hpr-b --multiplier behz --json 2>/dev/null | holds '(.moduli | length) == 9 and .log2_qp <= 549'
hetool paramgen --preset ln14-set-ii --scheme yashe --json 2>/dev/null | holds '.word_bits == 257 and .slots == 1800'
hetool paramgen --preset cyclo-13107 --reduction tensor --json 2>/dev/null | holds '.basis == "normal"'
hetool bench multipliers --preset hpr-a --squarings --json |
  holds '[.results | group_by(.name)[] | max_by(.depth).depth] | length == 3 and max - min <= 1 and min >= 12'
for scheme in bfv bgv yashe; do
  hetool bench "$scheme" --ring-dim 2048 --primes 3 --json | holds 'any(.results[]; .name == "multiply_relin")'
done

paramgen_refuses() { refused 2 "$1" paramgen "${@:2}" -o never.json; }
paramgen_refuses '--multiplier is for bfv' --depth 2 --scheme bgv --multiplier behz
paramgen_refuses 'expected hps, behz or hpr' --depth 2 --multiplier fast
paramgen_refuses 'expected tensor, split, barrett, sparse or montgomery' --depth 2 --reduction fast
paramgen_refuses '--reduction' --depth 2 --cyclotomic 10501 --reduction tensor
paramgen_refuses '--reduction' --depth 2 --reduction montgomery
paramgen_refuses 'no step for the montgomery' --circuit simon32-64 --multiplier hpr --reduction montgomery
paramgen_refuses 'takes no word size' --depth 2 --multiplier hpr --word-bits 32
paramgen_refuses 'the least is 64' --depth 1 --cyclotomic 15
paramgen_refuses 'hpr has no keys for rotations' -e 'y = sum(x)' --type u8 --multiplier hpr
paramgen_refuses 'yashe has no keys for rotations' --depth 1 --rows 100 --scheme yashe
paramgen_refuses 'has no rotations' -e 'y = sum(x)' --type u8 --cyclotomic 10501
paramgen_refuses 'yashe has one plaintext modulus' --depth 1 --type u64 --scheme yashe
paramgen_refuses '--multiplier is for integers' -e 'y = x / 3' --type 'real[0,1]' --multiplier behz
paramgen_refuses '--preset hpr-a is for integers' -e 'y = x / 3' --type 'real[0,1]' --preset hpr-a
