#!/usr/bin/env bash
# The help and the pages agree with the binary, and their examples work.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

mkdir bin help
ln -s "$HETOOL" bin/hetool
PATH=$PWD/bin:$PATH
failed=()
check() { PYTHONPATH=$HETOOL_ROOT/man python3 -B "$HETOOL_ROOT/tests/manual/$1" "${@:2}" || failed+=("$1"); }

mapfile -t commands < <(hetool --help | sed -nE 's/^  ([a-z]+)  +[A-Z].*/\1/p')
((${#commands[@]} >= 9)) || fail "expected at least nine commands in the help, found: ${commands[*]}"

# Each help fits a screen, and ends in an example. Those of the commands follow on from each other.
for command in '' "${commands[@]}"; do
  hetool ${command:+"$command"} --help >help.txt
  hetool help ${command:+"$command"} | same - help.txt
  (($(wc -l <help.txt) <= 40 && $(wc -L <help.txt) <= 80)) || fail "hetool $command --help exceeds 40 x 80"
  [[ $(tail -n 1 help.txt) == "  hetool $command"* ]] || fail "hetool $command --help does not end in an example"
  example=$(sed '1,/^Example:$/d' help.txt)
  (cd help && bash -euo pipefail -c "$example") >example.txt 2>&1 || fail "$example: $(<example.txt)"
  [[ -n $command ]] || rm -r help/*
done
refused 2 'expected one subcommand' help nothing
refused 2 'force' keygen --params help/params.json -o help/keys --force=no

check check_flags.py "${commands[@]}"
mandoc -Tlint ./*.[1-8] >&2 || failed+=(mandoc)
check check_links.py
check run_examples.py
((${#failed[@]} == 0)) || fail "findings from: ${failed[*]}"
