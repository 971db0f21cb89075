#!/usr/bin/env bash
# Looks for an encrypted value in a public table.
# Run it in an empty folder, with hetool on the PATH.
set -euo pipefail
here=$(dirname -- "$0")

hetool paramgen --circuit "$here/check.he" --rows 10000 -o params.json
hetool keygen --params params.json -o keys
hetool encrypt --key keys/secret.key "$here/query.csv" -o query.ct
hetool eval "$here/check.he" --key keys/eval.key query.ct --public "$here/blocklist.csv" -o answer.ct
hetool decrypt --key keys/secret.key answer.ct
