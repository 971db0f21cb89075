#!/usr/bin/env bash
# Damaged files of every kind, given to the commands that use them. A sanitized binary gets fewer cases, no cipher to
# evaluate, and no cap on address space, of which it reserves terabytes.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

extent=(300)
if is_sanitized; then extent=(18 upload); else ulimit -v $((512 * 1024)); fi
cp -r "$HETOOL_ROOT"/tests/golden/v1/* .
PYTHONPATH=$HETOOL_ROOT/tests/golden/reader python3 -B "$HETOOL_ROOT/tests/golden/damage.py" "$HETOOL" "${extent[@]}"
