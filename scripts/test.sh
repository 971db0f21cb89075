#!/usr/bin/env bash
# Usage: scripts/test.sh [CTEST_ARGUMENT...]
# Installs what is missing, builds everything and runs the tests.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

build_all
ctest --test-dir "$HETOOL_BUILD_DIR" --output-on-failure --no-tests=error "$@"
