#!/usr/bin/env bash
# Usage: run.sh PROGRAM
# Shows under valgrind that no secret steers a branch or an address, on each back end that valgrind runs.
# The rings are far too small to be secure. SECURITY.md says what is left out.
program=$(realpath -- "$1")
suppressions=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/files.supp")
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../cli/lib.sh"
unset HETOOL_SIMD

readonly FOUND_LEAK=99
memcheck() {
  valgrind --quiet --error-exitcode=$FOUND_LEAK --leak-check=no --suppressions="$suppressions" "$program" "$@"
}

# add_case NAME TABLE PARAMGEN_ARGUMENT...
cases=()
add_case() {
  mkdir "$1"
  cp "$2.csv" "$1/table.csv"
  hetool paramgen --quiet --security 1 "${@:3}" -o "$1/params.json" 2> >(grep -v 'warning: ' >&2)
  cases+=("$1")
}

printf '%s\n' a,b 0,1 1,1 1,0 >bits.csv
printf '%s\n' a,b 0,-128 200,127 255,-1 >bytes.csv
printf '%s\n' a,b -549755813888,red 549755813887,green 12345,blue >wide.csv
printf '%s\n' a,b,c -0.75,-128,red 1,127,green 0.123456,5,blue >reals.csv
colours='enum[red,green,blue]'
on_bits=(-e 'y = a & b' --type bool --plain-modulus 2)
on_bytes=(-e 'y = a * b' --column a:u8 --column b:i8 --ring-dim 1024)
on_reals=(-e 'y = mean(a * a) + mean(b); z = sum(c == red)' --column 'a:real[-1,1]' --column b:i8 --column "c:$colours"
  --rows 4 --ring-dim 1024)

add_case fv bytes -e 'y = sum(a * b)' --column a:u8 --column b:i8 --rows 4 --ring-dim 1024 --scheme bfv
add_case fv-many-moduli wide -e 'y = b == red ? a * a : 0' --column a:i40 --column "b:$colours" --ring-dim 1024 \
  --scheme bfv --secret sparse:32
add_case fv-few-slots bytes -e 'y = a + b' --column a:u8 --column b:i8 --ring-dim 1024 --plain-modulus 521 --word-bits 30
add_case fv-behz bytes "${on_bytes[@]}" --multiplier behz --secret binary
add_case fv-hpr bytes "${on_bytes[@]}" --multiplier hpr
add_case bgv bytes "${on_bytes[@]}" --scheme bgv --secret gaussian --sigma 30
add_case yashe bits "${on_bits[@]}" --scheme yashe --cyclotomic 771 --reduction sparse
add_case fermat bits -e 'y = a & b' --type bool --plain-modulus 2 --cyclotomic 3855
add_case split bits "${on_bits[@]}" --reduction split
add_case packed bytes -e 'y = a & u8(b)' --column a:u8 --column b:i8 --plain-modulus 2 --reduction split
jq -e '.packed_bits == 8' packed/params.json >/dev/null || fail "the words are not packed"
add_case barrett bits "${on_bits[@]}" --cyclotomic 771 --reduction barrett
add_case montgomery bits "${on_bits[@]}" --cyclotomic 771 --reduction montgomery
add_case one-slot bytes -e 'y = a * b' --column a:u8 --column b:i8 --cyclotomic 771 --reduction sparse
add_case ckks reals "${on_reals[@]}"
add_case joint bytes "${on_bytes[@]}" --parties a,b,c --quorum 2
add_case joint-ckks reals "${on_reals[@]}" --parties a,b
add_case upload bits -e 'y = a & b' --type bool --cyclotomic 85 --transcipher simon64-128

memcheck "${cases[@]}" --transforms || fail "see valgrind's report above"

# The secrets were followed through real work, and the same check finds leaks that are put there.
for case in "${cases[@]}"; do
  for output in "$case"/*/*.csv; do near 2**-10 "$output" "$case/table.csv"; done
done
status=0
memcheck --leak fv/portable/secret.key 2>leaks.txt || status=$?
((status == FOUND_LEAK)) || fail "the planted leaks gave exit status $status"
for leak in leak_by_branch leak_by_address leak_by_leaving; do
  grep -q $leak leaks.txt || fail "valgrind missed $leak"
done
