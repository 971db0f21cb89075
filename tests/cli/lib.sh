# shellcheck shell=bash
# For the command-line tests to source. They run in a new folder, on the binary in HETOOL.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../scripts/lib/setup.sh"
use_hetool
enter_work_dir

hetool() { "$HETOOL" "$@"; }

# The second reader of the formats.
reader() { python3 -B "$HETOOL_ROOT/tests/golden/reader" "$@"; }

is_sanitized() { grep -qaE '__[at]san_init' "$HETOOL"; }

fail() { die "line ${BASH_LINENO[-2]}: $*"; }

# same FILE FILE
same() { cmp -- "$1" "$2" || fail "$1 and $2 differ"; }

# holds FILTER succeeds if the jq filter is true of standard input. jq 1.6 also exits with 0 where there is no input.
holds() {
  local found
  if ! found=$(jq -e "$1") || [[ -z $found ]]; then fail "not true: $1"; fi
}

# refused STATUS WORDS ARGUMENT... runs hetool, which must exit so, say so, and leave nothing behind.
refused() {
  local expected=$1 words=$2 status=0 before
  shift 2
  touch stdout stderr
  before=$(find . | sort)
  hetool "$@" >stdout 2>stderr || status=$?
  ((status == expected)) || fail "hetool $*: expected exit $expected, found $status: $(<stderr)"
  grep -qF -- "$words" stderr || fail "hetool $*: expected \"$words\" in: $(<stderr)"
  [[ ! -s stdout && $(find . | sort) == "$before" ]] || fail "hetool $*: left an output behind"
}

# make_keys FOLDER PARAMGEN_ARGUMENT... also leaves FOLDER.json.
make_keys() {
  hetool paramgen --quiet "${@:2}" -o "$1.json"
  hetool keygen --params "$1.json" -o "$1" --force
}

# weak_keys PARAMGEN_ARGUMENT... is make_keys for keys/, without the warnings about a toy ring.
weak_keys() {
  hetool paramgen --quiet "$@" -o keys.json 2> >(grep -v 'warning: ' >&2)
  hetool keygen --params keys.json -o keys --force --allow-weak 2> >(grep -v 'warning: ' >&2)
}

# encrypt_all FOLDER NAME... encrypts each NAME.csv to NAME.ct, under a toy key too.
encrypt_all() {
  local name
  for name in "${@:2}"; do hetool encrypt --allow-weak --key "$1/public.key" "$name.csv" -o "$name.ct"; done
}

# evaluates_to EXPECTED EVAL_ARGUMENT... uses keys/ and leaves out.ct.
evaluates_to() {
  hetool eval --quiet --key keys/eval.key "${@:2}" -o out.ct
  hetool decrypt --key keys/secret.key out.ct >out.csv
  same out.csv "$1"
}

# near TOLERANCE FILE FILE compares two tables: numbers to within a Python expression, and all else exactly.
near() {
  python3 -c '
import re, sys
from fractions import Fraction
tolerance = eval(sys.argv[1])
found, wanted = (re.split("[,\n]", (sys.stdin if name == "-" else open(name)).read()) for name in sys.argv[2:])
for a, b in zip(found, wanted, strict=True):
    if a != b and abs(Fraction(a) - Fraction(b)) > tolerance:
        sys.exit(f"expected {b}, found {a}")' "$@" || fail "$2 and $3 differ by more than $1"
}

# evaluates_near TOLERANCE EXPECTED EVAL_ARGUMENT... is evaluates_to for reals.
evaluates_near() {
  hetool eval --quiet --key keys/eval.key "${@:3}" -o out.ct
  hetool decrypt --key keys/secret.key out.ct | near "$1" - "$2"
}

# stop_after SIGNAL BATCH EVAL_ARGUMENT... signals an eval once it has finished that batch, and waits for it.
stop_after() {
  python3 -c '
import signal, subprocess, sys
name, batch, *command = sys.argv[1:]
signal.signal(signal.SIGINT, signal.default_int_handler)
process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
for line in process.stderr:
    if f"finished batch {batch} of" in line:
        process.send_signal(signal.Signals["SIG" + name])
sys.exit(process.wait() != -signal.Signals["SIG" + name])' "$1" "$2" "$HETOOL" eval --verbose "${@:3}" ||
    fail "eval was not stopped after batch $2"
}
