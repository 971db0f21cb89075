#!/usr/bin/env bash
# Compares the bids in two encrypted tables, lot by lot.
# Run it in an empty folder, with hetool on the PATH.
set -euo pipefail
here=$(dirname -- "$0")

hetool paramgen --circuit "$here/auction.he" -o params.json
hetool keygen --params params.json -o keys
hetool encrypt --key keys/public.key --column lot:u8 "$here/east.csv" -o east.ct
hetool encrypt --key keys/public.key "$here/west.csv" -o west.ct
hetool eval "$here/auction.he" --key keys/eval.key east=east.ct west=west.ct --keep lot -o result.ct
hetool decrypt --key keys/secret.key result.ct
