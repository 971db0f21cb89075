#!/usr/bin/env bash
# Functions of aggregates, which decrypt finishes, and division of integers; against Python.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

python3 - <<'PYTHON'
import math, random, statistics as s
random.seed(2)
rows = [(round(random.uniform(-5, 5), 3), round(random.uniform(-5, 5), 3), random.randint(18, 90), random.choice("ab")) for _ in range(700)]
def write(name, header, lines):
    print(header, *(",".join(map(str, line)) for line in lines), sep="\n", file=open(name, "w"))
write("t.csv", "x,y,age,dept", rows)
x, y, age, _ = zip(*rows)
cosine = sum(a * b for a, b in zip(x, y)) / math.hypot(*x) / math.hypot(*y)
old = [a for a, years in zip(x, age) if years >= 65]
write("reals.expected", "ratio,sd,r,cosine,old,n,none", [(sum(x) / sum(y), s.pstdev(x), s.correlation(x, y), cosine, s.mean(old), len(old), "NA")])
write("groups.expected", "dept,sd,n", [*((d, s.pstdev(r[0] for r in rows if r[3] == d), sum(r[3] == d for r in rows)) for d in "ab"), ("c", "NA", 0)])
write("whole.expected", "sd,share,none", [(s.pstdev(age), sum(a for a in age if a >= 65) / sum(age), "NA")])
pairs = [(a, b) for a in range(-16, 16) for b in range(-4, 4)]
write("pairs.csv", "a,b", pairs)
write("pairs.expected", "q,r,c", [(a // b if b else "NA", a % b if b else "NA", 3 * a % 7 // -2) for a, b in pairs])
PYTHON
toy=(--security 1 --ring-dim 1024)
columns='input x, y: real[-5,5]; input age: u7; input dept: enum[a,b,c]'

# gives TOLERANCE EXPECTED PROGRAM checks it in the clear, whole and in shards.
gives() {
  hetool eval --quiet --clear -e "$3" t.csv | near 1e-12 - "$2"
  weak_keys "${toy[@]}" --rows 700 -e "$3"
  encrypt_all keys t 2>/dev/null
  evaluates_near "$1" "$2" -e "$3" t.ct
  for shard in 1 2; do hetool eval --quiet -e "$3" --key keys/eval.key t.ct --shard $shard/2 -o $shard.part; done
  hetool merge {1,2}.part -o out.ct
  hetool decrypt --key keys/secret.key out.ct | near "$1" - "$2"
}

gives 1e-7 reals.expected "$columns
ratio = sum(x) / sum(y); sd = sqrt(var(x)); r = (mean(x * y) - mean(x) * mean(y)) / sqrt(var(x) * var(y))
cosine = sum(x * y) / sqrt(sum(x * x) * sum(y * y))
old = sum(age >= 65 ? x : 0) / sum(age >= 65); n = sum(age >= 65); none = sum(x) / sum(age > 100)"
hetool inspect --json out.ct | holds '.opens | index("the total over rows for sum(age >= 65)") != null'
refused 2 'only decrypt can finish' eval -e 'z = cell' --key keys/eval.key out.ct -o new.ct
gives 1e-7 groups.expected "$columns; sd = sqrt(var(x)) by dept; n = count() by dept"

# Totals of integers need no reals.
gives 1e-12 whole.expected 'input age: u7; sd = sqrt(var(age)); share = sum(age >= 65 ? age : 0) / sum(age); none = 1 / sum(age > 100)'
holds '.scheme != "ckks"' <keys.json

# A stated precision holds, or decrypt says that it does not.
program='input x: real[-5,5]; z = 1 / (sum(x) - 0.999999)'
printf 'x\n0.25\n0.75\n' >small.csv
weak_keys "${toy[@]}" --precision 20 -e "$program"
encrypt_all keys small 2>/dev/null
hetool eval -e "$program" --key keys/eval.key small.ct -o out.ct
refused 4 'a small divisor' decrypt --key keys/secret.key out.ct

# A result that the next program reads stays encrypted.
first='input x: real[1,2]; m = 1 / mean(x)'
printf 'x\n1\n1.5\n' >small.csv
weak_keys "${toy[@]}" -e "$first" -e 'z = 2 * m'
encrypt_all keys small 2>/dev/null
hetool eval -e "$first" --key keys/eval.key small.ct -o m.ct
evaluates_near 2**-20 <(printf 'z\n1.6\n') -e 'z = 2 * m' m.ct

program='input a: i5; input b: i3; q = a // b; r = a % b; c = 3 * a % 7 // -2'
hetool eval --clear -e "$program" pairs.csv | same - pairs.expected
weak_keys "${toy[@]}" -e "$program" --plain-modulus 65537
encrypt_all keys pairs 2>/dev/null
evaluates_to pairs.expected -e "$program" pairs.ct
