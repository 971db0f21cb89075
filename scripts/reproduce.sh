#!/usr/bin/env bash
# Usage: scripts/reproduce.sh parameters | plot | ckks [FOLDER]
#   parameters  Tables 1, 2, 3 and 7 and Figure 2 of Lepoint and Naehrig (2014), beside the printed values.
#               Fails if a value is outside its tolerance.
#   plot        the SVG in docs/largest-modulus.svg
#   ckks        Appendix B, Tables 1 to 4 and Figure 1 of Cheon, Han, Kim, Kim and Song (2018). FOLDER has their
#               tables lbw.txt, uis.txt and edin.txt; without it Table 4 is left out. Run nothing else meanwhile.
# All print to standard output, and take every computed figure from hetool. Set HETOOL to use a ready binary.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

case $* in
  parameters | plot | ckks | ckks\ *) ;;
  *) die "expected \"parameters\", \"plot\" or \"ckks\", found \"$*\"" ;;
esac
use_hetool
exec python3 -B "$HETOOL_ROOT/scripts/reproduce/$1.py" "${@:2}"
