#!/usr/bin/env bash
# eval --shard, merge of shards, and eval --resume.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

# split COUNT EVAL_ARGUMENT... leaves s1.ct, s2.ct, ..., and merged.ct from them in a shuffled order.
split() {
  local shard
  rm -f s[0-9]*.ct
  for shard in $(seq "$1"); do hetool eval --quiet --key keys/eval.key "${@:2}" --shard "$shard/$1" -o "s$shard.ct"; done
  # shellcheck disable=SC2046  # The names have no spaces.
  hetool merge $(printf '%s\n' s[0-9]*.ct | shuf) -o merged.ct
}

merges_to() { hetool decrypt --key keys/secret.key merged.ct | same - "$1"; }

# resumes_to FILE LEAST EVAL_ARGUMENT... finishes again.ct, with at most so many batches left to do.
resumes_to() {
  [[ ! -e again.ct && -e again.ct.hetool-partial ]] || fail "a kill left the wrong files"
  hetool eval --verbose --key keys/eval.key "${@:3}" --resume -o again.ct 2>log
  (($(grep -c 'finished batch ' log) <= $2)) || fail "finished batches were done again: $(<log)"
  same again.ct "$1"
  [[ ! -e again.ct.hetool-partial ]] || fail "the partial file is left"
  rm again.ct
}

# Rows: SIMON on ten batches.
make_keys keys --circuit simon32-64 --set rounds=7
simon random block 32 $((10 * $(jq .slots keys.json) - 5)) >blocks.csv
simon random key 64 1 >key.csv
simon apply 32-64 --rounds 7 blocks.csv key.csv >expected.csv
encrypt_all keys blocks key
job=(simon32-64 blocks.ct key.ct)
evaluates_to expected.csv "${job[@]}"
for count in 13 4; do
  split "$count" "${job[@]}"
  same merged.ct out.ct
done
hetool inspect s3.ct --json | holds '.kind == "shard" and .shard == 3 and .shards == 4'

refused 2 'shard 2/4 is missing, shard 4/4 is missing' merge s1.ct s3.ct -o never.ct
refused 2 'shard 3/4 is repeated, in s3.ct and s3.ct' merge s?.ct s3.ct -o never.ct
refused 2 'is an encrypted table' merge s?.ct out.ct -o never.ct
refused 2 'hetool merge' decrypt --key keys/secret.key s1.ct
hetool eval --quiet --key keys/eval.key "${job[@]}" --set rounds=1 --shard 2/4 -o other.ct
refused 3 'other.ct: from another job than s1.ct' merge other.ct s1.ct s3.ct s4.ct -o never.ct
for text in 0/4 5/4 2 1/ a/b 1/65537; do
  refused 2 'expected I/N' eval --key keys/eval.key "${job[@]}" --shard "$text" -o never.ct
done

# A shard reads only its own batches, so damage in the last one shows only there.
cp blocks.ct damaged.ct
printf 'damage' | dd of=damaged.ct bs=1 seek=$(($(wc -c <blocks.ct) - 100)) conv=notrunc status=none
hetool eval --quiet --key keys/eval.key simon32-64 damaged.ct key.ct --shard 1/4 -o first.ct
same first.ct s1.ct
refused 2 'checksum' eval --key keys/eval.key simon32-64 damaged.ct key.ct --shard 4/4 -o never.ct

stop_after KILL 7 --key keys/eval.key "${job[@]}" --threads 1 -o again.ct
refused 3 'from an eval of other inputs' eval --key keys/eval.key "${job[@]}" --set rounds=6 --resume -o again.ct
refused 2 'damaged' decrypt --key keys/secret.key again.ct.hetool-partial
resumes_to out.ct 3 "${job[@]}"
# As after a power failure, a finished batch is not on the disk.
stop_after KILL 2 --key keys/eval.key "${job[@]}" --threads 1 -o again.ct
dd if=/dev/zero of=again.ct.hetool-partial bs=4096 seek=4 count=1 conv=notrunc status=none
resumes_to out.ct 10 "${job[@]}"
stop_after INT 1 --key keys/eval.key "${job[@]}" --threads 1 -o again.ct
[[ -z $(find . -name 'again*') ]] || fail "Ctrl-C left a file"
hetool eval --key keys/eval.key "${job[@]}" --resume -o out.ct 2>&1 | grep -q 'already' || fail "a result was made again"
refused 2 'regular file' eval --key keys/eval.key "${job[@]}" --resume -o -

# Summaries, under several plaintext moduli, with constants and with slots that hold no row.
cat >payroll.he <<'END'
input age: u7
input salary: u20
input bonus: i16
let pay = salary + bonus
output seniors = sum(age >= 65)
output senior_pay = sum(age >= 65 ? pay : 0)
output shifted = 3 * sum(bonus + 5) - count() + 7
output usual = mean(pay)
END
make_keys keys --circuit payroll.he
slots=$(jq .slots keys.json)
python3 -c '
import random, sys
print("age,salary,bonus")
for _ in range(int(sys.argv[1])):
    print(random.randrange(128), random.randrange(2**20), random.randrange(-2**15, 2**15), sep=",")' \
  $((6 * slots + 11)) >payroll.csv
encrypt_all keys payroll
hetool eval --clear payroll.he payroll.csv >expected.csv
evaluates_to expected.csv payroll.he payroll.ct
for count in 1 4 9; do
  split "$count" payroll.he payroll.ct
  merges_to expected.csv
done
stop_after KILL 3 --key keys/eval.key payroll.he payroll.ct --threads 1 --resume -o again.ct
resumes_to out.ct $((7 * $(jq '.plain_moduli | length' keys.json) - 3)) payroll.he payroll.ct

refused 2 'multiplies aggregates' eval --key keys/eval.key -e 'v = sum(bonus) * sum(age >= 65)' payroll.ct --shard 1/2 -o never.ct
refused 2 'row by row' eval --key keys/eval.key -e 'd = bonus - mean(bonus)' payroll.ct --shard 1/2 -o never.ct

# Reals: means are split, and work with two passes over the rows resumes in either.
head -n 30000 payroll.csv | cut -d , -f 1 | sed 's/age/x/' >x.csv
means=(-e 'm = 2 * mean(x) + 1; s = mean(x * x); n = count()')
make_keys keys "${means[@]}" --type 'real[0,127]' --precision 12
encrypt_all keys x
hetool eval --clear "${means[@]}" --type 'real[0,127]' x.csv >expected.csv
split 4 "${means[@]}" x.ct
hetool decrypt --key keys/secret.key merged.ct | near 2**-12 - expected.csv

centred=(-e 'y = exp((x - mean(exp(x / 64))) / 64)')
make_keys keys "${centred[@]}" --type 'real[0,127]'
yes "$(tail -n +2 x.csv)" | head -n $((6 * $(jq .slots keys.json))) | sed '1i x' >long.csv || true
encrypt_all keys long
hetool eval --quiet --key keys/eval.key "${centred[@]}" long.ct -o out.ct
for stop in '2 10' '6 6'; do
  stop_after KILL "${stop% *}" --key keys/eval.key "${centred[@]}" long.ct --threads 1 --resume -o again.ct
  resumes_to out.ct "${stop#* }" "${centred[@]}" long.ct
done
