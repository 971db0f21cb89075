#!/usr/bin/env bash
# Runs a small neural network on encrypted points.
# Run it in an empty folder, with hetool on the PATH.
set -euo pipefail
here=$(dirname -- "$0")

hetool paramgen --circuit "$here/network.he" -o params.json
hetool keygen --params params.json -o keys
hetool encrypt --key keys/public.key "$here/points.csv" -o points.ct
hetool eval "$here/network.he" --key keys/eval.key points.ct -o classes.ct
hetool decrypt --key keys/secret.key classes.ct
