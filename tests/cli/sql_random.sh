#!/usr/bin/env bash
# Random queries on random tables give DuckDB's answers, in the clear and under encryption.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

with_duckdb "$HETOOL_ROOT/tests/sql/compare.py" clear 0 100 25
with_duckdb "$HETOOL_ROOT/tests/sql/compare.py" encrypted 0 6 8
