#!/usr/bin/env bash
# Scores encrypted rows with a public model.
# Run it in an empty folder, with hetool on the PATH.
set -euo pipefail
here=$(dirname -- "$0")

hetool paramgen --circuit "$here/score.he" --precision 16 -o params.json
hetool keygen --params params.json -o keys
hetool encrypt --key keys/public.key --column id:u8 "$here/applicants.csv" -o applicants.ct
hetool eval "$here/score.he" --key keys/eval.key applicants.ct --public "$here/model.csv" --keep id -o risks.ct
hetool decrypt --key keys/secret.key risks.ct
