#!/usr/bin/env bash
# Usage: scripts/measure.sh [PART]...    (default: all)
# Measures what the manual quotes, and checks every result against the computation in the clear. The parts are:
#   speed backends rows noise    SIMON
#   blocks                       SIMON and AES on 65,536 blocks
#   depths threads growth        products: in chains, on two threads, and by ring and primes
#   small payroll stats fits     programs and regressions
#   shards uploads               large jobs
#   joint                        the payroll with no flood, with one, and under a joint key
# Run nothing else meanwhile. "blocks" and "uploads" need 6 GB of disk and 8 GB of memory. Set HETOOL to use a ready binary.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

# timed LABEL ARGUMENT... runs hetool, and prints its wall time and peak memory.
timed() {
  local seconds kibibytes
  "$gnu_time" -f '%e %M' -o usage.txt "$HETOOL" "${@:2}" --quiet
  read -r seconds kibibytes <usage.txt
  printf '%-46s %8.2f s %6d MiB\n' "$1" "$seconds" $((kibibytes / 1024))
}

# The variant of SIMON that the next three functions work on.
variant=64-128

encrypt_blocks() {
  simon random block "${variant%-*}" "$1" >blocks.csv
  timed "encrypt $1 blocks" encrypt --key keys/public.key blocks.csv -o blocks.ct
  # Writing back to the disk would otherwise take a core from what is timed next.
  sync
}

start_afresh() {
  rm -rf keys ./*.ct
  timed paramgen paramgen --circuit "simon$variant" -o params.json
  jq -c '{ring_dimension, slots, log2_qp, expected}' params.json
  simon random key "${variant#*-}" 1 >key.csv
  timed keygen keygen --params params.json -o keys
  timed 'encrypt the key' encrypt --key keys/public.key key.csv -o key.ct
  encrypt_blocks 2048
}

# evaluate LABEL CIRCUIT [ARGUMENT...] leaves out.ct.
evaluate() {
  local direction=()
  [[ $2 != *-decrypt ]] || direction=(--decrypt)
  timed "eval $2, $1" eval "${@:2}" --key keys/eval.key blocks.ct key.ct -o out.ct
  timed '  decrypt' decrypt --key keys/secret.key out.ct -o out.csv
  simon apply "$variant" blocks.csv key.csv "${direction[@]}" | cmp - out.csv || die "wrong result: $1"
}

measure_speed() {
  local variant
  for variant in 32-64 64-128; do
    start_afresh
    for _ in 1 2 3; do
      evaluate '1 thread' "simon$variant" --threads 1
      evaluate '2 threads' "simon$variant" --threads 2
    done
  done
  stat -c '%n: %s bytes' keys/* ./*.ct
  evaluate '2 threads' simon64-128-decrypt --threads 2
}

measure_backends() {
  start_afresh
  local simd
  for simd in portable avx2 avx512; do
    # A back end that this CPU lacks is refused.
    HETOOL_SIMD=$simd "$HETOOL" decrypt --key keys/secret.key key.ct &>/dev/null || continue
    HETOOL_SIMD=$simd evaluate "$simd" simon64-128
    sha256sum out.ct
  done
}

measure_rows() {
  local variant=32-64 rows
  start_afresh
  for rows in 1 2048 2049 2048 20480 2048; do
    encrypt_blocks "$rows"
    evaluate "$rows blocks" "simon$variant"
  done
}

measure_noise() {
  for _ in $(seq 10); do
    start_afresh >/dev/null
    evaluate 'fresh keys' simon64-128 >/dev/null
    "$HETOOL" inspect --json out.ct --key keys/secret.key |
      jq -r '"budget: predicted \(.predicted_budget_bits) bits, measured \(.measured_budget_bits)"'
  done
}

measure_blocks() {
  local circuit bits name
  simon random key 128 1 >key.csv
  for circuit in simon64-128 aes128; do
    timed "paramgen for $circuit" paramgen --circuit $circuit --rows 65536 -o params.json
    jq -c '{ring_dimension, slots, log2_qp, expected}' params.json
    bits=$(jq -r '.inputs[0].type | ltrimstr("hex")' params.json)
    simon random block "$bits" 65536 >blocks.csv
    "$HETOOL" keygen --params params.json -o keys --force
    for name in blocks key; do timed "encrypt $name" encrypt --key keys/public.key $name.csv -o $name.ct; done
    sync
    timed "eval $circuit, 1 thread" eval $circuit --threads 1 --key keys/eval.key blocks.ct key.ct -o out.ct
    stat -c '%n: %s bytes' keys/eval.key ./*.ct
    if [[ $circuit == aes128 ]]; then aes_by_openssl blocks.csv key.csv; else simon apply 64-128 blocks.csv key.csv; fi |
      cmp - <("$HETOOL" decrypt --key keys/secret.key out.ct) || die "wrong result of $circuit"
  done
}

# wall_seconds ARGUMENT... runs hetool, and leaves its peak memory in usage.txt.
wall_seconds() {
  local start=$EPOCHREALTIME
  "$gnu_time" -f %M -o usage.txt "$HETOOL" "$@" --quiet
  jq -n "$EPOCHREALTIME - $start"
}

# measure_depth T L THREADS runs L products in a row on a batch of residues.
measure_depth() {
  local program search run
  program=$(product_chain "$2")
  search=$(wall_seconds paramgen --plain-modulus "$1" --depth "$2" --threads "$3" -o params.json)
  "$HETOOL" keygen --params params.json -o keys --force
  jq -r --argjson t "$1" '"x,y", (range(.slots) | "\(7919 * . % $t),\(. / 2 % $t)")' params.json >x.csv
  "$HETOOL" encrypt --key keys/public.key --type mod x.csv -o x.ct
  sync
  run=$(wall_seconds eval -e "$program" --key keys/eval.key x.ct --threads "$3" -o out.ct)
  "$HETOOL" eval -e "$program" --clear --plain-modulus "$1" --type mod x.csv |
    cmp - <("$HETOOL" decrypt --key keys/secret.key out.ct) || die "wrong result at depth $2"
  "$HETOOL" inspect --json out.ct --key keys/secret.key |
    jq -r --slurpfile file params.json --argjson search "$search" --argjson run "$run" --argjson kib "$(<usage.txt)" '
      def to($places): . * $places | round / $places;
      $file[0] as $p | [$p.plain_moduli[0], $p.depth, $p.expected.threads, .ring_dimension, .log2_qp, ($search | to(100)),
        .measured_budget_bits, $p.expected.eval_seconds, ($run | to(1000)),
        ($p.expected.memory_bytes / 1e6 | round), ($kib * 1024 / 1e6 | round)] | @tsv'
}

measure_depths() {
  printf 't\tdepth\tthreads\tn\tlog2 qp\tsearch\tbudget\texp. s\teval s\texp. MB\tpeak MB\n'
  local modulus depth threads
  for modulus in 2 65537; do
    for depth in 1 2 5 10 20 40; do
      for threads in 1 2; do measure_depth "$modulus" "$depth" "$threads"; done
    done
  done
}

# Each product waits for the one before, so only its limbs can share the threads.
measure_threads() {
  local threads
  for threads in 1 2 1 2 1 2 1 2 1 2; do measure_depth 65537 20 "$threads" | cut -f 3,9; done |
    sort -n -k 1 -k 2 | awk 'NR % 5 == 3 { print "20 products in a row, median of five on " $1 " threads: " $2 " s" }'
}

measure_growth() {
  printf 'n\tprimes\tspecial\tms to encrypt, decrypt, multiply and rotate\n'
  local sizes dimension primes special
  for sizes in '4096 8 2' '8192 8 2' '16384 8 2' '32768 8 2' '65536 8 2' '32768 2 1' '32768 4 1' '32768 16 4' '32768 32 8'; do
    read -r dimension primes special <<<"$sizes"
    for _ in 1 2 3; do
      "$HETOOL" bench bfv --json --threads 1 --ring-dim "$dimension" --primes "$primes" --special-primes "$special"
    done | jq -rs --arg sizes "$sizes" '[.[].results[]] as $all | ($sizes / " ") +
      (["encrypt", "decrypt", "multiply_relin", "rotate"] |
        map(. as $name | [$all[] | select(.name == $name).seconds] | min * 1e5 | round / 100)) | @tsv'
  done
}

measure_small() {
  awk 'BEGIN { print "a,b"; for (row = 0; row < 100; ++row) print int(65536 * rand()) "," int(65536 * rand()) }' >t.csv
  local TIMEFORMAT='paramgen to decrypt for a * b on 100 rows: %3R s'
  for _ in 1 2 3 4 5; do
    time {
      "$HETOOL" paramgen --quiet -e 'c = a * b' --type u16 -o params.json
      "$HETOOL" keygen --params params.json -o keys --force
      "$HETOOL" encrypt --key keys/public.key t.csv -o t.ct
      "$HETOOL" eval -e 'c = a * b' --key keys/eval.key t.ct -o out.ct
      "$HETOOL" decrypt --key keys/secret.key out.ct -o out.csv
    }
    awk -F, 'NR == 1 { print "c"; next } { printf "%.0f\n", $1 * $2 }' t.csv | cmp - out.csv || die "wrong product"
  done
  TIMEFORMAT='--version, 100 times: %3R s'
  time for _ in {1..100}; do "$HETOOL" --version >/dev/null; done
}

# write_payroll ROWS leaves payroll.he, payroll.csv and expected.csv.
write_payroll() {
  cat >payroll.he <<'PROGRAM'
input age: u7
input salary: u20
input bonus: i16

let pay = salary + bonus
output seniors = sum(age >= 65)
output senior_pay = sum(age >= 65 ? pay : 0)
PROGRAM
  awk -v rows="$1" 'BEGIN {
    print "age,salary,bonus"
    while (rows--) print int(rand() * 128) "," int(rand() * 1048576) "," int(rand() * 65536) - 32768 }' >payroll.csv
  awk -F, 'NR > 1 && $1 >= 65 { n++; pay += $2 + $3 } END { printf "seniors,senior_pay\n%d,%.0f\n", n, pay }' \
    payroll.csv >expected.csv
}

measure_payroll() {
  write_payroll 1
  local rows threads
  timed paramgen paramgen --circuit payroll.he -o params.json
  jq -c '{ring_dimension, plain_moduli, log2_qp, depth, sizes}' params.json
  timed keygen keygen --params params.json -o keys --force
  for rows in 100000 1000000; do
    write_payroll $rows
    timed "encrypt $rows rows" encrypt --key keys/public.key payroll.csv -o payroll.ct
    stat -c '%n: %s bytes' payroll.ct
    sync
    for threads in 1 2 1 2 1 2; do
      timed "eval $rows rows, $threads threads" eval payroll.he --threads $threads --key keys/eval.key payroll.ct -o out.ct
      "$HETOOL" decrypt --key keys/secret.key out.ct | cmp - expected.csv || die "wrong result for $rows rows"
    done
  done
}

measure_joint() {
  write_payroll 1000000
  local keys party rounds job=(payroll.he --threads 1)
  "$HETOOL" paramgen --quiet --circuit payroll.he --no-sharing -o bare.json
  "$HETOOL" paramgen --quiet --circuit payroll.he -o single.json
  "$HETOOL" paramgen --quiet --circuit payroll.he --parties a,b,c --quorum 2 -o joint.json
  for keys in bare single; do timed "keygen, $keys" keygen --threads 1 --params $keys.json -o $keys; done
  for rounds in '' '?/?.round1'; do
    # shellcheck disable=SC2086  # The pattern names the files of round 1.
    for party in a b c; do timed "a round of $party" keygen --threads 1 --params joint.json --party $party -o $party $rounds; done
  done
  timed combine combine --threads 1 --params joint.json ./?/?.round? -o joint
  for keys in bare single joint; do "$HETOOL" encrypt --quiet --key $keys/public.key payroll.csv -o $keys.ct; done
  stat -c '%n: %s bytes' {bare,single,joint}{.ct,/eval.key}
  sync
  for keys in bare single joint bare single joint bare single joint; do
    timed "eval, $keys" eval "${job[@]}" --key $keys/eval.key $keys.ct -o out.ct
  done
  for party in a c; do
    timed approve approve "${job[@]}" --key joint/eval.key joint.ct --share $party/share.key --result out.ct -o $party.part
  done
  "$HETOOL" decrypt out.ct --part a.part --part c.part | cmp - expected.csv || die "wrong result under a joint key"
}

measure_stats() {
  local rows
  for rows in 100000 1000000; do
    awk -v rows=$rows 'BEGIN { print "a,b,c,d"; while (rows--) print rand() "," 100 * rand() "," 2000 + rand() "," (-rand()) }' >t.csv
    timed "paramgen for $rows rows" paramgen --circuit stats --columns-from t.csv --fit-ranges -o params.json 2>/dev/null
    "$HETOOL" keygen --params params.json -o keys --force
    timed "encrypt $rows rows" encrypt --key keys/public.key t.csv -o t.ct
    sync
    timed "eval $rows rows" eval stats --key keys/eval.key t.ct -o out.ct
    jq -en --argjson found "$("$HETOOL" decrypt --json --key keys/secret.key out.ct)" \
      --argjson exact "$("$HETOOL" eval stats --json --clear --fit-ranges t.csv)" \
      '[$exact[0] | to_entries[] | ($found[0][.key] | tonumber) / (.value | tonumber) - 1 | fabs] | max < 1e-4' >/dev/null ||
      die "wrong result for $rows rows"
  done
}

measure_fits() {
  local shape rows columns
  for shape in '768 8' '500 30' '100000 8'; do
    read -r rows columns <<<"$shape"
    awk -v rows="$rows" -v columns="$columns" 'BEGIN {
      for (c = 1; c <= columns; c++) printf "x%d,", c
      print "y"
      while (rows--) {
        score = 0
        for (c = 1; c <= columns; c++) { x = 2 * rand() - 1; score += x * 2 / c; printf "%.3f,", x }
        print (rand() < 1 / (1 + exp(-score)))
      } }' >t.csv
    "$HETOOL" paramgen --quiet --query linreg --query logreg --set label=y --columns-from t.csv --fit-ranges -o params.json
    "$HETOOL" keygen --params params.json -o keys --force
    "$HETOOL" encrypt --quiet --key keys/secret.key t.csv -o t.ct
    sync
    timed "linreg, $rows rows of $columns" eval linreg --key keys/eval.key t.ct -o out.ct
    "$gnu_time" -f '%e %M' -o usage.txt "$HETOOL" ask --key keys/secret.key -o fit.csv -- \
      "$HETOOL" eval logreg --quiet --key keys/eval.key t.ct --state - -o - 2>rounds.txt
    awk -v rounds=$(($(wc -l <rounds.txt) + 1)) -v megabytes=$(($(wc -c <t.ct) / 1000000)) \
      '{ printf "logreg: %d rounds, %.1f s, %d MiB; the table has %d MB\n", rounds, $1, $2 / 1024, megabytes }' usage.txt
    "$HETOOL" eval logreg --clear --fit-ranges --set label=y --set standard_errors=1 t.csv | tail -q -n 1 fit.csv - |
      awk -F, 'NR == 1 { count = split($0, found) }
        NR == 2 { for (c = 1; c <= count; c++) if ((found[c] - $c) ^ 2 > (0.02 * $(count + c)) ^ 2) exit 1 }' ||
      die "wrong fit for $rows rows"
  done
}

measure_shards() {
  "$HETOOL" paramgen --quiet --circuit simon32-64 --scheme bgv -o params.json
  "$HETOOL" keygen --params params.json -o keys --force
  simon random block 32 $((4 * $(jq .slots params.json))) >blocks.csv
  simon random key 64 1 >key.csv
  local name job=(eval simon32-64 --quiet --key keys/eval.key blocks.ct key.ct --threads 1)
  for name in blocks key; do "$HETOOL" encrypt --key keys/public.key $name.csv -o $name.ct; done
  sync
  local TIMEFORMAT
  for _ in 1 2 3; do
    TIMEFORMAT='four batches of simon32-64 on one thread: %2R s'
    time "$HETOOL" "${job[@]}" -o out.ct
    TIMEFORMAT='the same in two shards side by side, and merged: %2R s'
    time {
      "$HETOOL" "${job[@]}" --shard 1/2 -o 1.ct &
      "$HETOOL" "${job[@]}" --shard 2/2 -o 2.ct
      wait $!
      "$HETOOL" merge 1.ct 2.ct -o merged.ct
    }
  done
  cmp out.ct merged.ct || die "the shards differ from one run"
  "$HETOOL" decrypt --key keys/secret.key merged.ct | cmp - <(simon apply 32-64 blocks.csv key.csv) || die "wrong result"
}

measure_uploads() {
  local program=(-e 'less = a < b; total = a + b') cipher rows=65536
  for cipher in simon64-128 aes128; do
    timed "paramgen for $cipher" paramgen "${program[@]}" --type u16 --transcipher "$cipher" --rows $rows -o params.json
    jq -c '{scheme, ring_dimension, slots, log2_qp, depth, security}' params.json
    timed keygen keygen --params params.json -o keys --force
    awk 'BEGIN { print "a,b"; for (row = 0; row < 1e6; ++row) print int(65536 * rand()) "," int(65536 * rand()) }' >million.csv
    timed 'encrypt 1000000 rows' encrypt --key keys/upload.key million.csv -o million.up
    head -n $((rows + 1)) million.csv >t.csv
    timed "encrypt $rows rows" encrypt --key keys/upload.key t.csv -o t.up
    sync
    timed "eval $rows rows" eval "${program[@]}" --key keys/eval.key t.up -o out.ct
    stat -c '%n: %s bytes' keys/eval.key ./*.up out.ct
    "$HETOOL" decrypt --key keys/secret.key out.ct | cmp - <("$HETOOL" eval "${program[@]}" --clear --type u16 t.csv) ||
      die "wrong result behind $cipher"
  done
}

(($# > 0)) || set -- speed backends rows noise blocks depths threads growth small payroll stats fits shards uploads joint
for part in "$@"; do
  [[ $(type -t "measure_$part") == function ]] || die "there is no part \"$part\"; the head of this script lists them"
done
use_hetool time
use_gnu_time
enter_work_dir
for part in "$@"; do "measure_$part"; done
