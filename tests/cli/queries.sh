#!/usr/bin/env bash
# One set of keys and one encrypted table serve independent programs, whatever their files are called.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

seq 50 | awk 'BEGIN { print "age,pay" } { print 20 + $1 "," 1000 + 37 * $1 }' >staff.csv
echo 'input age: u8; input pay: u16; output senior = sum(age >= 65 ? pay : 0)' >senior.he
# Its result has the name of an input of the others, which still read the table's column.
echo 'input pay: u32; output pay = pay * pay' >square.he
echo 'input age: u8; input pay: u16; output both = age * pay' >both.he

make_keys keys --query square.he --query senior.he --query both.he --rows 100
holds '[.inputs[] | .name + ":" + .type] | sort == ["age:u8", "pay:u16"]' <keys.json
encrypt_all keys staff
for program in senior square both; do
  hetool eval --clear $program.he staff.csv >expected.csv
  cp $program.he renamed.he
  evaluates_to expected.csv renamed.he staff.ct
done
hetool eval --clear senior.he staff.csv | same - <(printf 'senior\n%d\n' $((6000 + 37 * 285)))

refused 2 '--circuit' paramgen --query senior.he --circuit both.he -o new.json
echo 'input age: bool; input pay: enum[low,high]; output y = age' >other.he
refused 2 'pay' paramgen --query both.he --query other.he -o new.json

# Reals too, and a program is held to the keys' precision under any name.
printf 'x\n0.5\n-0.25\n' >x.csv
echo 'input x: real[-1,1]; output x = x * x * x' >cube.he
echo 'input x: real[-1,1]; output m = mean(x * x)' >power.he
make_keys keys --query cube.he --query power.he --precision 30
encrypt_all keys x
evaluates_near '2**-30' <(printf 'x\n0.125\n-0.015625\n') cube.he x.ct
evaluates_near '2**-30' <(printf 'm\n0.15625\n') power.he x.ct
echo 'input x: real[-1,1]; output y = 1000000 * x * x * x' | tee cube.he >large.he
for name in cube large; do
  refused 4 'precision' eval $name.he --key keys/eval.key x.ct -o new.ct
done
