#!/usr/bin/env bash
# Fits a logistic model to encrypted rows, which are made up, and then scores new ones under the same keys.
# Run it in an empty folder, with hetool on the PATH.
set -euo pipefail
here=$(dirname -- "$0")

hetool paramgen --query logreg --set label=relapse --query "$here/score.he" \
  --columns-from "$here/patients.csv" --fit-ranges --column 'site:enum[north,south,east]' -o params.json
hetool keygen --params params.json -o keys
hetool encrypt --key keys/public.key "$here/patients.csv" -o patients.ct

# Each round is a step of Newton's method. The command after -- needs no secret.
hetool ask --key keys/secret.key -o model.csv -- hetool eval logreg --key keys/eval.key patients.ct --state - -o -

hetool encrypt --key keys/public.key "$here/admitted.csv" -o admitted.ct
hetool eval "$here/score.he" --key keys/eval.key new=admitted.ct --public model=model.csv -o risks.ct
hetool decrypt --key keys/secret.key risks.ct
