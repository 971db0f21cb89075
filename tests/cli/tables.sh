#!/usr/bin/env bash
# The ways in which rows, keys and files can be brought together.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

expect() { simon apply 32-64 "$1" "$2" --rounds 3 >expected.csv; }

make_keys keys --circuit simon32-64 --circuit simon32-64-decrypt --set rounds=3
slots=$(jq .slots keys.json)
[[ $(stat -c %a keys/secret.key) == 600 ]] || fail "others can read the secret key"
holds ".sizes.public_key == $(stat -c %s keys/public.key) and .sizes.eval_key == $(stat -c %s keys/eval.key)" <keys.json
simon random key 64 1 --seed 1 >key.csv
encrypt_all keys key

for rows in 1 $((slots - 1)) "$slots" $((slots + 1)) $((2 * slots + 77)); do
  simon random block 32 "$rows" --seed "$rows" >blocks.csv
  encrypt_all keys blocks
  expect blocks.csv key.csv
  evaluates_to expected.csv simon32-64 key.ct blocks.ct
done
hetool inspect --json out.ct --key keys/secret.key |
  holds ".kind == \"table\" and .rows == $rows and .columns == [{name: \"block\", type: \"hex32\"}]
    and .predicted_budget_bits <= .measured_budget_bits and .key_id == $(hetool inspect --json keys/eval.key | jq .key_id)"
hetool decrypt --json --key keys/secret.key out.ct | jq -r '"block", .[].block' | same - expected.csv

# Any back end and thread count writes the same bytes.
for simd in portable avx2 avx512; do
  HETOOL_SIMD=$simd hetool keygen --params keys.json -o "keys-$simd" 2>/dev/null || continue
  for threads in 1 5; do
    HETOOL_SIMD=$simd hetool eval simon32-64 --quiet --threads $threads --key keys/eval.key blocks.ct key.ct -o - | same - out.ct
  done
done

# The output has budget left for the second circuit.
mv out.ct forward.ct
evaluates_to blocks.csv simon32-64-decrypt forward.ct key.ct

# Either input may be public.
evaluates_to expected.csv simon32-64 key.ct --public blocks.csv
evaluates_to expected.csv simon32-64 --public key.csv blocks.ct

# Through pipes, under the secret key, which halves the size.
hetool encrypt --key <(cat keys/secret.key) - -o - <blocks.csv | tee seeded.ct |
  hetool eval simon32-64 --quiet --key keys/eval.key - key.ct -o - | hetool decrypt --key keys/secret.key - | same - expected.csv
(($(stat -c %s seeded.ct) * 100 < $(stat -c %s blocks.ct) * 51)) || fail "a seeded table is not half the size"

# A key for each block, in one table with a column to keep.
simon random key 64 "$rows" --seed 2 >many.csv
(echo id && seq "$rows") >ids.csv
paste -d ';' ids.csv many.csv blocks.csv >'all in één.csv'
hetool encrypt --key keys/public.key --column id:u13 'all in één.csv' -o all.ct
expect blocks.csv many.csv
paste -d , expected.csv ids.csv >kept.csv
evaluates_to kept.csv simon32-64 all.ct --keep id
hetool eval simon32-64 --clear --set rounds=3 --keep id --type u13 'all in één.csv' | same - kept.csv

# A label lets an input stand beside the output of the same name.
expect blocks.csv key.csv
sed '1s/.*/old.block/' blocks.csv | paste -d , expected.csv - >kept.csv
evaluates_to kept.csv simon32-64 old=blocks.ct key.ct --keep old.block

hetool inspect --json SIMON-64/128 | holds '.kind == "circuit" and .multiplications == 1408 and .depth == 44'
hetool inspect --json keys.json | holds '.kind == "parameters" and .format_version == 2 and .security.modern_bits >= 128'
