#!/usr/bin/env bash
# Every SIMON variant in both directions: the published vector in the clear, and six rounds under encryption.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

for variant in $(simon variants); do
  printf 'key\n%s\n' "$(simon vector "$variant" key)" >key.csv
  for part in plaintext ciphertext; do printf 'block\n%s\n' "$(simon vector "$variant" $part)" >$part.csv; done
  hetool eval "simon$variant" --clear plaintext.csv key.csv | same - ciphertext.csv
  hetool eval "simon$variant-decrypt" --clear ciphertext.csv key.csv | same - plaintext.csv

  simon random block "${variant%-*}" 70 --seed 1 >blocks.csv
  simon apply "$variant" blocks.csv key.csv --rounds 6 >forward.csv
  simon apply "$variant" blocks.csv key.csv --rounds 6 --decrypt >backward.csv
  make_keys keys --circuit "simon$variant-decrypt" --set rounds=6
  encrypt_all keys blocks key
  evaluates_to backward.csv "simon$variant-decrypt" blocks.ct key.ct
  evaluates_to forward.csv "simon$variant" --set rounds=6 blocks.ct key.ct
done
