#!/usr/bin/env bash
# Kills, Ctrl-C, a full disk, a closed pipe and races leave no partial output, and damage no older one.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

make_keys keys -e 'y = x * x' --type u8
seq 0 $((3 * $(jq .slots keys.json))) | awk 'BEGIN { print "x" } { print $1 % 251 }' >x.csv
cp x.csv twin.csv
encrypt_all keys x twin
printf 'x\n1\n' >bit.csv
hetool paramgen --quiet -e 'y = x' --type bool -o small.json
cp -r "$HETOOL_ROOT/tests/golden/v1/upload" older-keys
find older-keys -type f ! -name '*.key' -delete

python3 -B "$HETOOL_ROOT/tests/faults/stop_commands.py" "$HETOOL"

writers=('encrypt --key keys/public.key x.csv' 'eval --quiet -e y=x*x --key keys/eval.key x.ct' 'merge x.ct twin.ct'
  'decrypt --key keys/secret.key x.ct --json')

## A closed pipe
for writer in "${writers[@]}"; do
  read -ra arguments <<<"$writer"
  if hetool "${arguments[@]}" -o - 2>stderr | head -c 1 >/dev/null; then fail "$writer: exit 0 on a closed pipe"; fi
  grep -q 'standard output: cannot write: Broken pipe' stderr || fail "$writer: $(<stderr)"
  refused 1 'No space left' "${arguments[@]}" -o /dev/full
done

## A full disk
# overflows WORDS expects every writer to fail in disk/, where older outputs are.
overflows() {
  local writer arguments
  mkdir disk/keys
  for name in file keys/secret.key; do echo older >"disk/$name"; done
  for writer in "${writers[@]}"; do
    read -ra arguments <<<"$writer"
    refused 1 "$1" "${arguments[@]}" -o disk/file
    refused 1 "$1" "${arguments[@]}" -o disk/new
  done
  refused 1 "$1" keygen --params keys.json --force -o disk/keys
  refused 1 "$1" keygen --params keys.json -o disk/new/keys
  TMPDIR=disk refused 1 "$1" encrypt --key keys/public.key x.csv -o -
  [[ $(cat disk/file disk/keys/secret.key) == $'older\nolder' ]] || fail "an older output is damaged"
}
mkdir disk
(ulimit -f 16 && overflows 'ulimit -f allows')
if unshare --map-root-user --mount mount -t tmpfs none disk 2>/dev/null; then
  unshare --map-root-user --mount bash -euc "$(declare -f note die fail hetool refused overflows && declare -p writers)
    mount -t tmpfs -o size=24k none disk && overflows 'is free'"
else
  note "this system allows no private mount, so ulimit -f stands in for a small disk"
fi

## Two keygens race for one folder
# race [--force] leaves their exit statuses in "statuses".
race() {
  local first=0 second=0 names
  hetool keygen --params keys.json "$@" --json -o race >first.json 2>/dev/null &
  hetool keygen --params small.json "$@" --json -o race >second.json 2>/dev/null || second=$?
  wait $! || first=$?
  statuses=$first$second
  names=$(ls -A race)
  [[ $names == $'eval.key\npublic.key\nsecret.key' ]] || fail "the race left $names"
  for key in race/*; do hetool inspect --json "$key"; done | jq -r .key_id | sort -u >ids
  (($(wc -l <ids) == 1)) || fail "the race left keys of two sets"
  grep -qFf ids first.json second.json || fail "the keys are of neither keygen"
}
for _ in {1..8}; do
  rm -rf race
  race
  [[ $statuses == 02 || $statuses == 20 ]] || fail "expected one winner, found the statuses $statuses"
  race --force
  [[ $statuses == 00 ]] || fail "expected both to replace the keys, found the statuses $statuses"
done
