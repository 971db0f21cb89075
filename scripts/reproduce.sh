#!/usr/bin/env bash
# Usage: scripts/reproduce.sh parameters | plot | ckks [FOLDER] | simon [KEYS] | hpr | cyclotomic | base-extension
#   parameters      Tables 1, 2, 3 and 7 and Figure 2 of Lepoint and Naehrig (2014).
#   plot            the SVG in docs/largest-modulus.svg
#   ckks            Appendix B, Tables 1 to 4 and Figure 1 of Cheon, Han, Kim, Kim and Song (2018). FOLDER has
#                   their tables lbw.txt, uis.txt and edin.txt; without it Table 4 is left out.
#   simon           Tables 4 to 6 and Figure 4 of Lepoint and Naehrig (2014), with so many fresh keys for each
#                   row (default 1). It needs 4 GB of disk.
#   hpr             Tables I to III of Bajard, Eynard, Martins, Sousa and Zucca (2020). It needs 8 GB of memory.
#   cyclotomic      Tables 1 and 3 and Figures 1 to 3 of Bajard, Eynard, Hasan, Martins, Sousa and Zucca (2017).
#   base-extension  Table I and Figure 1 of Vollmer, Bigou and Tisserand (2023).
# Each prints our figures beside the printed ones, and fails if one that should agree does not. All but the first
# two measure times, so run nothing else meanwhile. Set HETOOL to use a ready binary.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

case $* in
  parameters | plot | ckks | ckks\ * | hpr | cyclotomic | base-extension) script=${1/-/_} ;;
  simon | simon\ [1-9]) script=fv_and_yashe ;;
  *) die "expected parameters, plot, ckks, simon, hpr, cyclotomic or base-extension, found \"$*\"" ;;
esac
use_hetool
exec python3 -B "$HETOOL_ROOT/scripts/reproduce/$script.py" "${@:2}"
