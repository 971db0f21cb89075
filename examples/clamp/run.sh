#!/usr/bin/env bash
# Turns Verilog into BLIF with yosys, and runs that on encrypted rows.
# Run it in an empty folder, with hetool on the PATH.
set -euo pipefail
here=$(dirname -- "$0")

yosys -q -p 'synth -flatten -top clamp; chformal -remove; abc -g AND,XOR; opt_clean -purge; write_blif clamp.blif' "$here/clamp.v"
hetool paramgen --circuit clamp.blif -o params.json
hetool keygen --params params.json -o keys
hetool encrypt --key keys/public.key "$here/readings.csv" -o readings.ct
hetool eval clamp.blif --key keys/eval.key readings.ct -o clamped.ct
hetool decrypt --key keys/secret.key clamped.ct
