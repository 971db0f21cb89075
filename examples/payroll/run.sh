#!/usr/bin/env bash
# Totals by department, from an encrypted payroll.
# Run it in an empty folder, with hetool on the PATH.
set -euo pipefail
here=$(dirname -- "$0")

hetool paramgen --circuit "$here/payroll.he" -o params.json
hetool keygen --params params.json -o keys
hetool encrypt --key keys/public.key "$here/payroll.csv" -o payroll.ct
hetool eval "$here/payroll.he" --key keys/eval.key payroll.ct -o totals.ct
hetool decrypt --key keys/secret.key totals.ct
