#!/usr/bin/env bash
# Programs on tables: what their parameters cost, and what is refused.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

# A comparison fits a small ring.
make_keys keys -e 'less = a < b' --type u32
holds '.ring_dimension <= 8192 and .security.modern_bits >= 128' <keys.json
printf 'a,b\n0,0\n0,4294967295\n4294967295,4294967294\n2147483647,2147483648\n' >t.csv
encrypt_all keys t
evaluates_to <(printf 'less\n0\n1\n0\n1\n') -e 'less = a < b' t.ct

# A sum takes little room, and only what multiplies or aggregates has evaluation keys.
printf 'input x: u16\noutput total = sum(x)\n' >sum.he
make_keys keys --circuit sum.he
(echo x && seq 59936 65535) >x.csv
encrypt_all keys x
(($(stat -c %s x.ct) < 1000000)) || fail "5600 values take $(stat -c %s x.ct) bytes"
evaluates_to <(printf 'total\n%s\n' $(((59936 + 65535) * 2800))) sum.he x.ct
refused 4 'multiplies, but these parameters have no key' eval -e 'y = mod(x) * x' --key keys/eval.key x.ct -o new.ct
refused 2 'encrypt with --bits x' eval -e 'y = x < 5' --key keys/eval.key x.ct -o new.ct
refused 2 'gives a summary' eval sum.he --keep x --key keys/eval.key x.ct -o new.ct
printf 'x\n1\n65536\n' >wide.csv
refused 2 'declare "input x: u17"' encrypt --key keys/public.key wide.csv -o new.ct

make_keys keys -e 'y = 3 * x - 7' --column x:u16
holds '.special_moduli == [] and .sizes.eval_key < .sizes.public_key + 2000' <keys.json
encrypt_all keys x
evaluates_to <(echo y && seq 179801 3 196598) -e 'y = 3 * x - 7' x.ct
refused 4 'adds over rows, but these parameters have no key' eval -e 'y = sum(mod(x))' --key keys/eval.key x.ct -o new.ct

# Inputs can be encrypted even if the result needs none of them.
make_keys keys -e 'y = x - x' --type bool
printf 'x\n1\n' >x.csv
encrypt_all keys x
evaluates_to <(printf 'y\n0\n') -e 'y = x - x' x.ct

# Doubling in a loop is right at every step, until one is refused.
make_keys keys -e 'x = x + x' --type mod
printf 'x\n1\n65536\n12345\n' >x.csv
encrypt_all keys x
steps=0
while hetool eval -e 'x = x + x' --key keys/eval.key x.ct -o next.ct 2>/dev/null; do
  awk 'NR == 1; NR > 1 { print 2 * $1 % 65537 }' x.csv >next.csv
  hetool decrypt --key keys/secret.key next.ct | same - next.csv
  mv next.ct x.ct && mv next.csv x.csv
  ((++steps < 100)) || fail "the budget does not end"
done
((steps >= 1)) || fail "not even one step"
refused 4 'would not decrypt' eval -e 'x = x + x' --key keys/eval.key x.ct -o next.ct

# An integer that could pass the plaintext modulus is refused, whatever its values are.
make_keys keys --depth 4
printf 'x\n1\n2\n' >x.csv
hetool encrypt --key keys/public.key --type u16 x.csv -o x.ct
refused 4 '--type u17' eval -e 'x = x + x' --key keys/eval.key x.ct -o new.ct
refused 4 '--rows 2' eval -e 'x = sum(x)' --key keys/eval.key x.ct -o new.ct
refused 4 'larger --plain-modulus' paramgen -e 'x = x + x' --type u16 --plain-modulus 65537 -o new.json
hetool encrypt --key keys/public.key --type u4 --bits x x.csv -o x.ct
evaluates_to <(printf 'n\n1\n') -e 'n = sum(x > 1)' x.ct

# One program feeds the next, which compares what the first has added.
printf 'input a, b: u4\noutput total = a + b\n' >first.he
printf 'input total: u5\noutput large = sum(total > 20)\n' >second.he
make_keys keys --circuit first.he --circuit second.he --rows 100
printf 'a,b\n15,15\n10,10\n6,15\n' >t.csv
encrypt_all keys t
hetool eval first.he --key keys/eval.key t.ct -o first.ct
evaluates_to <(printf 'large\n2\n') second.he first.ct

# Fractions are exact, an empty group has none, and no name or word becomes a formula.
cat >groups.he <<'PROGRAM'
input `=kind`: enum[@a, b c, none]
input net_gain: i8
output `+mean` = mean(net_gain) by `=kind`
output spread = var(net_gain) by `=kind`
PROGRAM
printf '=Kind;Net gain\r\n@a;-128\r\nB C;5\r\n@a;127\r\n@a;0\r\n' >t.csv
printf "'=kind,'+mean,spread\n'@a,-0.33333333333333333,10837.555555555556\nb c,5,0\nnone,NA,NA\n" >expected.csv
make_keys keys --circuit groups.he --rows 1000
encrypt_all keys t
evaluates_to expected.csv groups.he t.ct
hetool eval groups.he --clear t.csv | same - expected.csv

printf 'p,q\nx,y\ny,y\nx,z\n' | hetool eval -e 'input p: enum[x,y]; input q: enum[y,z]; same = p == q' --clear - |
  same - <(printf 'same\n0\n1\n0\n')

printf 'input a: u8\noutput y = a + c\n' >wrong.he
refused 2 'wrong.he:2:16: "c" is not defined' paramgen --circuit wrong.he -o new.json
refused 2 '--column a:u16' paramgen -e 'y = a' -o new.json
refused 2 'expected a circuit, found a table' eval t.csv --clear t.csv
refused 1 'missing.he' paramgen --circuit missing.he -o new.json
hetool inspect --json first.he | holds '.kind == "circuit" and .multiplications == 0 and .depth == 0'
