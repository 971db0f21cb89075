#!/usr/bin/env bash
# Circuits that treat all bits of a word alike get a ciphertext for each word, with no flag.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

cat >mix.he <<'END'
input x, y, mask: hex32
let turned = x << 5 | x >> 27
output z = turned & ~y ^ (y >> 3 | y << 29) & mask
output w = x & y | ~turned
END
simon random x 32 300 >x.csv
simon random y 32 300 >y.csv
simon random mask 32 1 >mask.csv
hetool eval --quiet --clear mix.he x.csv y.csv mask.csv >expected.csv

make_keys keys --circuit mix.he --rows 200
holds '.reduction == "split" and .packed_bits == 32 and .slots * 32 == .ring_dimension' <keys.json
encrypt_all keys x y mask
evaluates_to expected.csv mix.he x.ct y.ct mask.ct

# Every back end and count of threads, and shards, write the same bytes.
HETOOL_SIMD=portable hetool eval --quiet mix.he --key keys/eval.key x.ct y.ct mask.ct --threads 1 -o portable.ct
same out.ct portable.ct
for shard in 1 2; do hetool eval --quiet mix.he --key keys/eval.key x.ct y.ct mask.ct --shard $shard/2 -o $shard.shard; done
hetool merge --quiet 2.shard 1.shard -o merged.ct
same out.ct merged.ct

evaluates_to expected.csv mix.he x.ct y.ct --public mask.csv
# Any rotation can be made of those that have keys.
other=(-e 'v = (x << 9 | x >> 23) ^ y ^ 0x80000001' --type hex32)
hetool eval --quiet --clear "${other[@]}" x.csv y.csv >expected.csv
evaluates_to expected.csv "${other[@]:0:2}" x.ct y.ct
# A column that is kept may end within a word: with a row each, with one that is masked, or in the clear.
(echo id && seq 300) >id.csv
printf 'tag\n-5\n' >tag.csv
(echo big && seq 4294967290 4294967589) >big.csv
kept=(--keep id --keep tag --keep big --column id:u9 --column tag:i4 --column big:u33)
for name in id:u9 tag:i4; do hetool encrypt --key keys/public.key --column $name "${name%:*}.csv" -o "${name%:*}.ct"; done
hetool eval --quiet --clear "${other[@]}" "${kept[@]}" x.csv y.csv id.csv tag.csv big.csv >expected.csv
evaluates_to expected.csv "${other[@]:0:2}" "${kept[@]:0:6}" x.ct y.ct id.ct tag.ct --public big.csv --column big:u33
refused 4 '--reduction tensor' eval -e 'v = u8(id)' --key keys/eval.key id.ct -o never.ct
refused 4 '--reduction tensor' eval -e 'v = x << 1' --key keys/eval.key x.ct -o never.ct

# Many rows take a ciphertext for each bit; so does what carries from bit to bit. The cyclotomic rings can be asked for.
layout() { hetool paramgen --quiet --json "$@" | jq -r '"\(.reduction) \(.packed_bits)"'; }
[[ $(layout --circuit simon32-64 --set rounds=8 --rows 1000000) == 'split 1' ]] || fail "many rows are packed"
[[ $(layout -e 'z = x + y' --type u32 --plain-modulus 2 --rows 5000) == 'split 1' ]] || fail "a sum is packed"
[[ $(layout --circuit mix.he --reduction tensor) == 'tensor null' ]] || fail "--reduction is ignored"
