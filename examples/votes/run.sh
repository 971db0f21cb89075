#!/usr/bin/env bash
# A tally of ballots that three owners have encrypted.
# Run it in an empty folder, with hetool on the PATH.
set -euo pipefail
here=$(dirname -- "$0")

hetool paramgen --circuit "$here/tally.he" -o params.json
hetool keygen --params params.json -o keys
for district in north south island; do
  hetool encrypt --key keys/public.key "$here/$district.csv" -o "$district.ct"
done
hetool merge north.ct south.ct island.ct -o ballots.ct
hetool eval "$here/tally.he" --key keys/eval.key ballots.ct -o tally.ct
hetool decrypt --key keys/secret.key tally.ct
