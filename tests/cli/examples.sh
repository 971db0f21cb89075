#!/usr/bin/env bash
# Each example gives what awk computes from its tables.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

examples=$HETOOL_ROOT/examples
mkdir bin
ln -s "$HETOOL" bin/hetool
PATH=$PWD/bin:$PATH

# prints NAME HEADER runs an example, which must print that header and then standard input.
prints() {
  mkdir "$1"
  { echo "$2" && cat; } >"$1.expected"
  (cd "$1" && "$examples/$1/run.sh" >"../$1.csv")
  same "$1.csv" "$1.expected"
}

rows() { tail -q -n +2 "$@"; }

for dept in sales support research; do
  rows "$examples/payroll/payroll.csv" | awk -F, -v dept=$dept '
    $2 == dept { n++; total += $4 + $5; if ($3 >= 65) { seniors++; senior_pay += $4 + $5 } }
    END { printf "%s,%d,%d,%.15g,%d,%d\n", dept, n, total, total / n, seniors, senior_pay }'
done | prints payroll dept,staff,total_pay,mean_pay,seniors,senior_pay

for choice in yes no abstain; do
  echo "$choice,$(rows "$examples"/votes/*.csv | grep -c ",$choice$")"
done | prints votes choice,votes

paste -d, "$examples"/sealed-bid/{east,west}.csv | rows |
  awk -F, -v OFS=, '{ print ($2 == $4 ? "tie" : $2 > $4 ? "east" : "west"), ($2 < $4 ? $2 : $4), $1 }' |
  prints sealed-bid winner,price,lot

grep -c "^$(rows "$examples/blocklist/query.csv")," "$examples/blocklist/blocklist.csv" | prints blocklist matches

rows "$examples/clamp/readings.csv" |
  awk -F, -v OFS=, '{ clamped = $1 < $2 ? $2 : $1 > $3 ? $3 : $1; print clamped, (clamped != $1) }' |
  prints clamp clamped,changed

for payment in card cash; do
  rows "$examples/trips/trips.csv" | awk -F, -v payment=$payment '
    $3 == payment && $5 > 20 { n++; tips += $6; if ($6 > best) best = $6 }
    END { printf "%s,%d,%.2f,%.2f\n", payment, n, tips, best }'
done | prints trips payment,trips,tips,best

IFS=, read -r intercept per_age per_debt < <(rows "$examples/scoring/model.csv")
rows "$examples/scoring/applicants.csv" | awk -F, "BEGIN { print \"risk,id\" }
  { print 1 / (1 + exp(-($intercept + $per_age * \$2 + $per_debt * \$3))) \",\" \$1 }" >scoring.expected
mkdir scoring
(cd scoring && "$examples/scoring/run.sh") | near 2**-16 - scoring.expected

rows "$examples/network/points.csv" | awk -F, 'function relu(v) { return v > 0 ? v : 0 } BEGIN { print "inside" }
  { print 1 - relu(0.9 * $1 + 0.2 * $2 - 0.1) - relu(-0.6 * $1 + 0.7 * $2 - 0.1) - relu(-0.3 * $1 - 0.9 * $2 - 0.1) }' >network.expected
mkdir network
(cd network && "$examples/network/run.sh") | near 0.007 - network.expected

# The fit in the clear is held to a reference in regression.sh.
hetool eval --clear logreg --set label=relapse --fit-ranges --column 'site:enum[north,south,east]' "$examples/training/patients.csv" |
  tail -n 1 >weights.csv
IFS=, read -r intercept per_age per_dose south east <weights.csv
rows "$examples/training/admitted.csv" | awk -F, "BEGIN { print \"risk\" }
  { print 1 / (1 + exp(-($intercept + $per_age * \$1 + $per_dose * \$2 + (\$3 == \"south\") * $south + (\$3 == \"east\") * $east))) }" >training.expected
mkdir training
(cd training && "$examples/training/run.sh") | near 0.002 - training.expected

{ head -n 1 "$examples/hospitals/city.csv" && rows "$examples"/hospitals/*.csv; } |
  hetool eval --clear logreg --set label=readmitted --fit-ranges - >hospitals.expected
mkdir hospitals
(cd hospitals && "$examples/hospitals/run.sh") | near 0.02 - hospitals.expected

for example in "$examples"/*/; do [[ -d $(basename "$example") ]] || fail "$example is not tested"; done
