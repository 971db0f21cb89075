#!/usr/bin/env bash
# Damaged files of every kind, given to the commands that use them. HETOOL_SANITIZED=1 runs fewer cases, and without
# the cap on address space, of which a sanitizer reserves terabytes.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

cases=300
if [[ ${HETOOL_SANITIZED:-0} == 1 ]]; then cases=24; else ulimit -v $((512 * 1024)); fi
cp -r "$HETOOL_ROOT"/tests/golden/v1/* .
PYTHONPATH=$HETOOL_ROOT/tests/golden/reader python3 -B "$HETOOL_ROOT/tests/golden/damage.py" "$HETOOL" "$cases"
