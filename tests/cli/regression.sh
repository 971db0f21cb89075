#!/usr/bin/env bash
# linreg and logreg against textbook formulas, in a toy ring of 512 slots.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

reference() { python3 -B "$HETOOL_ROOT/tests/cli/regression_reference.py" "$@"; }
reference make
errors=(--set standard_errors=1)

# keys_for TABLE PARAMGEN_ARGUMENT... leaves keys/ and TABLE.ct.
keys_for() {
  weak_keys --security 1 --ring-dim 1024 --columns-from "$1.csv" --fit-ranges "${@:2}"
  encrypt_all keys "$1" 2>/dev/null
}

# fitted EVAL_ARGUMENT... prints the fit, and leaves the log in stderr.
fitted() { hetool ask --verbose --key keys/secret.key -- "$HETOOL" eval --key keys/eval.key "$@" --state - -o - 2>stderr; }

# has_no_fit WORDS EVAL_ARGUMENT...
has_no_fit() {
  refused 4 "$1" ask --key keys/secret.key -- "$HETOOL" eval --key keys/eval.key "${@:2}" --state - -o -
}

# in_shards EVAL_ARGUMENT... leaves out.ct.
in_shards() {
  for shard in 1 2 3; do hetool eval --quiet --key keys/eval.key "$@" --shard $shard/3 -o $shard.part; done
  hetool merge {1,2,3}.part -o out.ct
}

## One set of keys and one table serve all three, with an enum and a label of 2 and 4.
site=(--column 'site:enum[a,b,c]')
keys_for trial --circuit logreg --circuit stats --circuit linreg --set label=grade "${errors[@]}" "${site[@]}"
fitted logreg trial.ct >fit.csv
reference check logreg trial.csv grade <fit.csv
[[ $(head -n 1 fit.csv) == intercept,year,dose,site_b,site_c,intercept_se,year_se,dose_se,site_b_se,site_c_se ]] || fail "$(<fit.csv)"
(($(grep -c 'finished round' stderr) < 6)) || fail "too many rounds: $(<stderr)"
fitted linreg --set label=dose trial.ct | reference check linreg trial.csv dose
for model in linreg logreg; do
  fitted $model --set ridge=300 trial.ct | reference check $model trial.csv grade 300
  hetool eval --quiet --clear $model --fit-ranges "${site[@]}" --set label=grade "${errors[@]}" trial.csv |
    reference check $model trial.csv grade
done
has_no_fit 'a label with two values, and this one has more' logreg --set label=dose trial.ct
refused 2 'has 3 words' eval logreg --set label=site --key keys/eval.key trial.ct -o new.ct

## Each can be split, whether it has many batches or few.
encrypt_all keys few 2>/dev/null
for table in trial few; do
  in_shards stats $table.ct
  hetool eval --quiet --clear stats --fit-ranges $table.csv >expected.csv
  hetool decrypt --key keys/secret.key out.ct | near 0.01 - expected.csv
  in_shards linreg $table.ct
  hetool decrypt --key keys/secret.key out.ct | reference check linreg $table.csv grade
  : >state.ct
  status=6
  while ((status == 6)); do
    in_shards logreg $table.ct --state state.ct
    status=0
    hetool decrypt --quiet --key keys/secret.key out.ct --next state.ct -o fit.csv || status=$?
  done
  ((status == 0)) || fail "decrypt exited with $status"
  reference check logreg $table.csv grade <fit.csv
done

## A round is no answer, and a state belongs to its job and its table.
hetool inspect --json out.ct | holds '.opens == ["the gradient of the likelihood (5 numbers)", "the Hessian of the likelihood (15 numbers)"]'
refused 3 'another job' eval logreg --key keys/eval.key trial.ct --state state.ct -o new.ct
refused 3 'another job' eval logreg --set ridge=1 --key keys/eval.key few.ct --state state.ct -o new.ct
refused 3 'another job' eval linreg --key keys/eval.key few.ct --state state.ct -o new.ct
hetool eval --quiet logreg --key keys/eval.key few.ct -o out.ct
refused 4 'has not converged yet' decrypt --key keys/secret.key out.ct

## Scores of up to 150 take a longer series, and a step that goes too far is halved.
keys_for far --circuit logreg --set label=y "${errors[@]}"
fitted logreg far.ct | reference check logreg far.csv y
grep -qE 'scores up to (160|256)' stderr || fail "$(<stderr)"
keys_for rare --circuit logreg --set label=y "${errors[@]}"
fitted logreg rare.ct | reference check logreg rare.csv y
grep -q 'is halved' stderr || fail "$(<stderr)"

## A table with no fit says why, and has one with a ridge.
while read -r table words; do
  keys_for "$table" --query logreg --query linreg --set label=y "${errors[@]}"
  has_no_fit "$words" logreg "$table.ct"
  grep -qF -- '--set ridge' stderr || fail "$(<stderr)"
  refused 4 "$words" eval --clear logreg --fit-ranges --set label=y "$table.csv"
  fitted logreg --set ridge=1 "$table.ct" | reference check logreg "$table.csv" y 1
done <<'TABLES'
apart separate the labels
partly separate the labels
twice "c" is a combination of "a", "b"
TABLES
has_no_fit collinear linreg twice.ct

## As many weights as rows leave no standard error, and a constant is no feature.
in_clear=(eval --clear --quiet --fit-ranges --set label=y)
printf 'x,y\n1,3\n2,5\n' >t.csv
hetool "${in_clear[@]}" linreg "${errors[@]}" t.csv | near 1e-9 - <(printf 'intercept,x,intercept_se,x_se\n1,2,NA,NA\n')
printf 'x,k,y\n1,7,0\n2,7,1\n3,7,0\n' >t.csv
refused 4 '"k" is constant' "${in_clear[@]}" logreg t.csv
refused 4 'has only one' "${in_clear[@]::4}" --set label=k logreg t.csv
refused 2 '--skip-missing' "${in_clear[@]}" linreg --column 'k:u8?' t.csv
refused 2 'no ridge' "${in_clear[@]}" logreg --set iterations=2 --set ridge=1 t.csv
refused 2 'no setting "iterations"' "${in_clear[@]}" linreg --set iterations=2 t.csv
printf 'intercept,y\n1,3\n2,5\n' >t.csv
refused 2 'the name of another' "${in_clear[@]}" linreg t.csv
