#!/usr/bin/env bash
# A command that may hold a secret leaves no core dump, and an ordinary user loses nothing by that.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

# Root may look into any process, so it hands over to a user with no rights, in a folder that that user can reach.
as_user=()
if ((EUID == 0)); then
  rmdir "$WORK_DIR"
  TMPDIR=/tmp enter_work_dir
  cp "$HETOOL" hetool
  HETOOL=$PWD/hetool
  chown 65534 .
  as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
fi
hetool() { "${as_user[@]}" "$HETOOL" "$@"; }
ulimit -S -c "$(ulimit -H -c)"

# A process that cannot be dumped loses its own entries in /proc, which is how outputs get their names, and where
# /dev/stdin and /dev/fd lead.
printf 'x\n3\n250\n' >x.csv
chmod a+r x.csv
make_keys keys -e 'x = x' --type u8
hetool encrypt --key /dev/fd/3 /dev/stdin -o x.ct 3<keys/public.key <x.csv
hetool decrypt --key /dev/stdin /dev/fd/3 -o out.csv 3<x.ct <keys/secret.key
same out.csv x.csv
# shellcheck disable=SC2016  # For the inner shell, whose pipes belong to the user.
"${as_user[@]}" bash -o pipefail -c '"$0" decrypt --key <(cat keys/secret.key) x.ct -o /dev/stdout | cat' "$HETOOL" |
  same - x.csv

# hold ARGUMENT... starts hetool, and returns once it has opened the pipe "held" for its first input.
mkfifo -m 666 held
hold() {
  "${as_user[@]}" "$HETOOL" "$@" >/dev/null 2>&1 &
  pid=$!
  exec 4>held
}
release() {
  exec 4>&-
  wait "$pid" || true
}
# The kernel gives the entries of a process that cannot be dumped to root, whatever its limit is.
is_dumpable() { [[ $(stat -c %u "/proc/$pid/status") == "$("${as_user[@]}" id -u)" ]]; }

never_dumps() {
  hold "$@"
  if is_dumpable; then fail "hetool $*: can be dumped"; fi
  grep -qE '^Max core file size +0 +0 ' "/proc/$pid/limits" || fail "hetool $*: its limit on cores is not 0"
  kill -ABRT "$pid"
  release 2>/dev/null
  [[ -z $(find . -name 'core*') ]] || fail "hetool $*: left a core"
}
never_dumps keygen --params held -o new
never_dumps encrypt --key held x.csv -o new.ct
never_dumps encrypt --key keys/public.key held -o new.ct
never_dumps decrypt --key held x.ct
never_dumps inspect held
never_dumps eval -e 'y = x' --clear --type u8 held
never_dumps paramgen --circuit stats --columns-from held --fit-ranges -o new.json

# One that sees only ciphertexts can still be debugged, which also shows that the check tells the two apart.
hold eval -e 'y = x' --key held x.ct -o new.ct
is_dumpable || fail "eval cannot be dumped"
release
