#!/usr/bin/env bash
# Usage: scripts/tick.sh
# Prints this machine's tick in microseconds: one seventh of Lattigo's forward NTT at n = 32768. Times
# given in ticks compare across machines. Run it while the machine is idle.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

have go || die "go is missing; the tick is timed with Lattigo, which needs Go 1.24 or later on the PATH"
cd "$HETOOL_ROOT/scripts/compare/lattigo"
go run ./tick
