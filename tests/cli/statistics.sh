#!/usr/bin/env bash
# stats and logreg on three stacked tables, against Python.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

python3 - <<'PYTHON'
import random, statistics
from decimal import Decimal
from fractions import Fraction
random.seed(1)
rows = [(random.randint(1000, 5000) / Decimal(10), random.randint(990, 1004) / Decimal(1000)) for _ in range(300)]
rows[:2] = [(100, Decimal("0.99")), (500, Decimal("1.004"))]
labels = [int(random.gauss(float(mass), 100) > 300) for mass, _ in rows]
for name, part in ("one", range(1)), ("few", range(1, 40)), ("rest", range(40, 300)):
    print("site,mass,density,ill", *(f"north,{rows[i][0]},{rows[i][1]},{labels[i]}" for i in part), sep="\n", file=open(f"{name}.csv", "w"))
moments = [f(list(map(Fraction, column))) for column in (*zip(*rows), labels) for f in (statistics.mean, statistics.pvariance)]
print("mass_mean,mass_var,density_mean,density_var,ill_mean,ill_var\n" + ",".join(str(Decimal(m.numerator) / m.denominator) for m in moments), file=open("stats.expected", "w"))

# Three of Nesterov's steps, on the ranges [0, 500] and [0.99, 1.01].
xs = [(1, (float(mass) - 250) / 250, (float(density) - 1) / 0.01) for mass, density in rows]
weights = ahead = [0.0] * 3
momentum = 1.0
for _ in range(3):
    us = [sum(v * x for v, x in zip(ahead, row)) / 8 for row in xs]
    gaps = [y - 0.5 - 1.20096 * u + 0.81562 * u**3 for y, u in zip(labels, us)]
    stepped = [ahead[j] + (4, 1, 1)[j] * statistics.mean(g * row[j] for g, row in zip(gaps, xs)) for j in range(3)]
    following = (1 + (1 + 4 * momentum**2) ** 0.5) / 2
    ahead = [new + (momentum - 1) / following * (new - old) for new, old in zip(stepped, weights)]
    weights, momentum = stepped, following
print(f"intercept,mass,density\n{weights[0] - weights[1] - 100 * weights[2]},{weights[1] / 250},{weights[2] * 100}", file=open("logreg.expected", "w"))
PYTHON
tables=(--columns-from one.csv --columns-from few.csv --columns-from rest.csv --fit-ranges --column 'density:real[0.99,1.01]')
{ cat one.csv && tail -q -n +2 few.csv rest.csv; } >all.csv

# stacked PARAMGEN_ARGUMENT... leaves all.ct.
stacked() {
  make_keys keys "${tables[@]}" "$@"
  encrypt_all keys one few rest
  hetool merge one.ct few.ct rest.ct -o all.ct
}

stacked --circuit stats --precision 40 --no-sharing
evaluates_near 2**-40 stats.expected stats all.ct
hetool eval stats --clear --fit-ranges all.csv | near 2**-40 - stats.expected

stacked --circuit logreg --set label=ill --set iterations=3 --rows 300 --precision 12
evaluates_near 2**-12 logreg.expected logreg all.ct
hetool eval logreg --clear "${tables[@]: -3}" --set label=ill --set iterations=3 all.csv | near 1e-10 - logreg.expected
refused 2 'checked only when it is decrypted' eval -e 'y = mass' --key keys/eval.key out.ct -o new.ct

# Steps that are too long take the sigmoid's argument out of its interval.
hetool eval logreg --set rate=150 --precision 0 --key keys/eval.key all.ct -o out.ct
refused 4 'may leave its interval' decrypt --key keys/secret.key out.ct
refused 4 'may leave its interval' eval logreg --clear --fit-ranges --set label=ill --set rate=150 all.csv

# Their fitted range is 0 to 5000.
printf 'x\n2001\n2002\n2003\n2004\n2005\n' >x.csv
make_keys keys --circuit stats --columns-from x.csv --fit-ranges
encrypt_all keys x
evaluates_near 1e-5 <(printf 'x_mean,x_var\n2003,2\n') stats x.ct

refused 2 '--set label=NAME' paramgen --circuit logreg "${tables[@]}" -o new.json
refused 2 'no table has a column "sick"' paramgen --quiet --circuit logreg --set label=sick "${tables[@]}" -o new.json
refused 2 'expected 0 or 1' paramgen --circuit logreg --set iterations=2 --set label=mass "${tables[@]}" -o new.json
refused 2 '--columns-from' paramgen --circuit stats -o new.json
refused 2 '--fit-ranges' paramgen --circuit stats --columns-from x.csv -o new.json
