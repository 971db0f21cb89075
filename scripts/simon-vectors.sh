#!/usr/bin/env bash
# Usage: scripts/simon-vectors.sh [VARIANT...]    (such as 32-64; default: all ten)
# Runs the published SIMON test vectors under encryption, there and back, at the default 128-bit
# parameters. The largest variant needs about 8 GB of disk and 12 GB of memory. Set HETOOL to use a ready
# binary.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

row() { printf '%-22s %14s %8s %12s %12s  %s\n' "$@"; }

# evaluate CIRCUIT BLOCK KEY leaves out.csv, params.json and usage.txt in the current folder. The steps are
# chained because `set -e` does not reach into a function whose status is tested.
evaluate() {
  printf 'block\n%s\n' "$2" >block.csv &&
    printf 'key\n%s\n' "$3" >key.csv &&
    "$HETOOL" paramgen --quiet --circuit "$1" -o params.json &&
    "$HETOOL" keygen --quiet --params params.json -o keys &&
    "$HETOOL" encrypt --quiet --key keys/secret.key block.csv -o block.ct &&
    "$HETOOL" encrypt --quiet --key keys/secret.key key.csv -o key.ct &&
    "$gnu_time" -q -f '%e %M' -o usage.txt \
      "$HETOOL" eval "$1" --quiet --key keys/eval.key block.ct key.ct -o out.ct &&
    "$HETOOL" decrypt --quiet --key keys/secret.key out.ct >out.csv
}

# check CIRCUIT BLOCK KEY EXPECTED prints one line, and counts a failure without ending the run.
check() {
  local circuit=$1 block=$2 key=$3 expected=$4
  local verdict=FAILED dimension=- log2_qp=- seconds=- mebibytes=- kibibytes
  mkdir "$circuit"
  cd "$circuit"
  if ! evaluate "$circuit" "$block" "$key" >&2; then
    note "$circuit: a step failed"
  elif [[ $(<out.csv) == block$'\n'"$expected" ]]; then
    verdict=ok
  else
    note "$circuit: expected block $expected, found $(head -n 3 out.csv | paste -sd ' ')"
  fi
  if [[ -s params.json ]]; then
    dimension=$(jq .ring_dimension params.json)
    log2_qp=$(jq '.log2_qp * 10 | round / 10' params.json)
  fi
  if [[ -s usage.txt ]]; then
    read -r seconds kibibytes <usage.txt
    mebibytes=$((kibibytes / 1024))
  fi
  cd ..
  rm -rf "$circuit"
  row "$circuit" "$dimension" "$log2_qp" "$seconds" "$mebibytes" "$verdict"
  [[ $verdict == ok ]] || failures=$((failures + 1))
}

use_hetool time
gnu_time=$(type -P gtime || type -P time) || die "GNU time is missing; install the package \"time\""
have jq || die "jq is missing; install the package \"jq\""

known=$(simon variants | paste -sd ' ')
read -ra variants <<<"${*:-$known}"
# A slip in the last name should not wait for the earlier variants to finish.
for variant in "${variants[@]}"; do
  [[ " $known " == *" $variant "* ]] || die "unknown variant \"$variant\"; expected one of: $known"
done

enter_work_dir
failures=0
row circuit ring_dimension log2_qp eval_seconds peak_MiB result
for variant in "${variants[@]}"; do
  key=$(simon vector "$variant" key)
  plaintext=$(simon vector "$variant" plaintext)
  ciphertext=$(simon vector "$variant" ciphertext)
  check "simon$variant" "$plaintext" "$key" "$ciphertext"
  # The first check passes only on this very block, so the way back starts from its result.
  check "simon$variant-decrypt" "$ciphertext" "$key" "$plaintext"
done
((failures == 0)) || die "$failures of $((2 * ${#variants[@]})) checks failed"
