#!/usr/bin/env bash
# A table is encrypted once, and then asked in SQL.
# Run it in an empty folder, with hetool on the PATH.
set -euo pipefail
here=$(dirname -- "$0")

hetool schema "$here/trips.csv" -o trips.sql
hetool paramgen --schema trips.sql -o params.json
hetool keygen --params params.json -o keys
hetool encrypt --key keys/secret.key "$here/trips.csv" -o trips.ct

# The command after -- needs no secret, and so may as well begin with "ssh server". A maximum takes several rounds.
hetool ask --key keys/secret.key -- hetool eval "$here/tips.sql" --key keys/eval.key trips.ct --state - -o -
