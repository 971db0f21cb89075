#!/usr/bin/env bash
# Real numbers, from a table to the digits that are printed.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

# grid LOW HIGH writes x.csv, and encrypts it.
grid() {
  awk -v a="$1" -v b="$2" 'BEGIN { print "x"; for (i = 0; i <= 500; i++) printf "%.6f\n", a + (b - a) * i / 500 }' >x.csv
  hetool encrypt --allow-weak --key keys/public.key --type "real[$1,$2]" x.csv -o x.ct
}

while read -r bits low high name formula; do
  make_keys keys -e "y = $name(x)" --type "real[$low,$high]" --precision "$bits"
  holds '.scheme == "ckks" and .security.modern_bits >= 128' <keys.json
  grid "$low" "$high"
  awk "NR == 1 { print \"y\"; next } { x = \$1; printf \"%.15f\\n\", $formula }" x.csv >expected.csv
  evaluates_near "2**-$bits" expected.csv -e "y = $name(x)" x.ct
done <<'FUNCTIONS'
32 0.5 1.5 inv 1/x
32 -1 1 exp exp(x)
32 -1 1 sigmoid 1/(1+exp(-x))
20 1 100 inv 1/x
20 -16 16 sigmoid 1/(1+exp(-x))
20 0.1 10 sqrt sqrt(x)
FUNCTIONS
refused 4 'or accept --precision' eval -e 'y = 1000 * x' --key keys/eval.key x.ct -o new.ct
refused 4 'too deep' eval -e 'y = log(sqrt(x))' --key keys/eval.key x.ct -o new.ct
refused 2 'are for real numbers' eval simon32-64 --key keys/eval.key x.ct -o new.ct
refused 2 'the nearest that works is --precision' paramgen -e 'y = sqrt(x)' --type 'real[0,1]' -o new.json
refused 2 'the nearest that works is --precision' paramgen -e 'y = x * x' --type 'real[0,1]' --precision 100 -o new.json
refused 2 'pole at 0' paramgen -e 'y = 1 / x' --type 'real[-1,1]' -o new.json
refused 2 'needs CKKS' paramgen -e 'y = x / 2' --type u8 --scheme bfv -o new.json
refused 2 'a degree above 1023' paramgen -e 'y = exp(-x)' --type 'real[0,86400]' -o new.json
refused 2 'a degree above 1023' paramgen -e 'y = 1 / x' --type 'real[1,1e12]' -o new.json

for cell in 10.01 nan inf -Infinity 1e999; do
  printf 'x\n1\n%s\n' $cell >bad.csv
  refused 2 'bad.csv:3: column "x"' encrypt --key keys/public.key bad.csv -o new.ct
done

# A set for a depth has room for as many squarings, though their ranges are not centred on 0.
make_keys keys --depth 4 --scheme ckks --rows 1
grid 0 1
awk '{ print NR == 1 ? "y" : sprintf("%.12f", $1 ^ 16) }' x.csv >expected.csv
evaluates_near 2**-16 expected.csv -e 'y = pow(x, 16)' x.ct
hetool paramgen --quiet -e 'y = pow(x, 256)' --type 'real[0,1]' --json | holds '.depth == 8'

# A result that is far smaller than its precision says so.
printf 'x\n0.00000001\n' | hetool encrypt --key keys/public.key --type 'real[0,1]' - -o small.ct
hetool decrypt --key keys/secret.key small.ct 2>&1 >/dev/null | grep -q 'three significant digits' || fail "no warning"

# Fitted ranges come from a ladder, and hold 0 unless the program has a pole there.
printf 'a,b,c\n52000,52000,-0.031\n52040,52040,-0.03\n' >t.csv
hetool paramgen --quiet -e 'y = log(a) + b / 1e5 + c' --columns-from t.csv --fit-ranges --json |
  holds '[.inputs[].type] == ["real[50000,100000]", "real[0,100000]", "real[-0.05,0]"]'
hetool encrypt --quiet --key keys/public.key --fit-ranges t.csv -o t.ct --json | holds '.columns[0].type == "real[0,100000]"'
hetool eval --quiet --clear -e 'y = 1 / a' --fit-ranges t.csv | near 1e-9 - <(printf 'y\n0.000019231\n0.000019216\n')

# Decimal marks.
reads() { printf %b "$1" | hetool eval -e 'y = x' --clear --fit-ranges - "${@:3}" 2>&1 | xargs | grep -qF -- "$2" || fail "$1 does not give $2"; }
reads 'x;z\n1,250;a\n-3,5e1;b\n' 'y 1.25 -35'
reads 'x;z\n1.250;a\n' 'y 1.25' --decimal point
for text in 'x;z\n1.250;a\n' 'x,z\n"1,250",a\n' 'x;z\n1,5;a\n2.5;b\n'; do
  printf %b "$text" >bad.csv
  refused 2 decimal eval -e 'y = x' --clear --fit-ranges bad.csv
done

# Groups, integers beside reals, a public column, and a column to keep.
cat >groups.he <<'PROGRAM'
input kind: enum[a,b,c,d]
input weight: real[0,200]
input paid: bool
input visits: u8
output n = count() by kind
output mean_weight = mean(weight) by kind
output spread = var(weight) by kind
output load = sum(paid ? weight / (visits + 100) : 0.5) by kind
PROGRAM
make_keys keys --circuit groups.he --rows 100
printf 'id,kind,weight,paid,visits\n4294967295,a,70.5,1,41\n7,c,0,0,3\n8,a,99.5,1,99\n9,b,200,1,0\n' >t.csv
hetool encrypt --key keys/public.key --column id:u32 t.csv -o t.ct
printf 'kind,n,mean_weight,spread,load\na,2,85,210.25,1\nb,1,200,0,2\nc,1,0,0,0.5\nd,0,NA,NA,0\n' >expected.csv
evaluates_near 2**-20 expected.csv groups.he t.ct
hetool eval groups.he --clear t.csv | same - expected.csv
printf 'dose\n2\n3\n-1\n0.5\n' >doses.csv
printf 'y,id,kind\n48.5,4294967295,a\n-92.5,7,c\n-192,8,a\n7.5,9,b\n' >expected.csv
evaluates_near 2**-20 expected.csv -e 'y = dose * weight - mean(weight)' t.ct --public doses.csv --fit-ranges --keep id --keep kind


# A modulus of over 1,024 bits, and wide primes: fresh, and then one eval after another.
hetool paramgen --quiet --preset ckks-l15 --no-sharing --rows 1 -o preset.json
refused 5 'below 128 bits' keygen --params preset.json -o new
jq '.moduli += .special_moduli[:4] | .special_moduli |= .[4:] | .depth = 19 | .key_row_primes = 10' preset.json >long.json
holds '[.moduli[] | tonumber | log2] | add > 1024' <long.json
hetool keygen --params long.json -o keys --force --allow-weak
grid -1 0.987654
awk '{ print NR == 1 ? "y" : sprintf("%.12f", $1 * $1) }' x.csv >expected.csv
hetool decrypt --key keys/secret.key x.ct | near 2**-30 - x.csv
hetool eval -e 'x = x * x' --key keys/eval.key x.ct -o squares.ct
evaluates_near 2**-30 expected.csv -e 'y = x' squares.ct
refused 2 'has only 5 levels' paramgen --preset ckks-l5 -e 'y = pow(x, 64)' --type 'real[-1,1]' -o new.json
hetool paramgen --list-presets --json | holds '[.presets[] | select(.scheme == "ckks").name] == ["ckks-l5", "ckks-l10", "ckks-l15"]'
hetool bench ckks --ring-dim 1024 --primes 3 --json | holds '[.results[] | select(.seconds > 0).name] | index("multiply_relin")'

make_keys keys --depth 1
refused 2 'these keys are for integers' encrypt --key keys/public.key --fit-ranges x.csv -o new.ct
