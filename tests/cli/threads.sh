#!/usr/bin/env bash
# Every command on many threads gives what it gives on one. The golden rings are small enough for ThreadSanitizer.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"
exec 2> >(grep -v 'bits of security\|broken' >&2)

many() { hetool "$@" --quiet --threads 5; }
one() { hetool "$@" --quiet --threads 1; }

for folder in bfv-tensor bfv-negacyclic bfv-types bfv-behz-words bfv-hpr bgv-summary yashe ckks; do
  mkdir "$WORK_DIR/$folder"
  cd "$WORK_DIR/$folder"
  cp "$HETOOL_ROOT/tests/golden/v1/$folder"/{parameters.json,program.he,x.csv,y.csv,out.csv} .
  many keygen --params parameters.json --allow-weak -o .
  many encrypt --allow-weak --key public.key x.csv -o x.ct
  many encrypt --allow-weak --key secret.key y.csv -o y.ct
  many eval program.he --key eval.key x.ct y.ct -o many.ct
  one eval program.he --key eval.key x.ct y.ct -o one.ct
  same many.ct one.ct
  many decrypt --no-sharing --key secret.key many.ct >many.csv
  if [[ $folder == ckks ]]; then near 2**-6 many.csv out.csv; else same many.csv out.csv; fi
done

cd "$WORK_DIR"
cp "$HETOOL_ROOT"/tests/golden/v1/bgv-summary/{*.shard,secret.key,out.csv} .
many merge ./*.shard -o merged.ct
many decrypt --key secret.key merged.ct | same - out.csv

# Many steps at once, over several batches, and a failure in the midst of them.
circuit=(simon32-64 --set rounds=5)
many paramgen --circuit "${circuit[@]}" --cyclotomic 85 --security 1 -o many.json
one paramgen --circuit "${circuit[@]}" --cyclotomic 85 --security 1 -o one.json
[[ $(jq .checksums many.json) == "$(jq .checksums one.json)" ]] || fail "the parameters depend on the threads"
many keygen --params many.json --allow-weak -o keys
simon random block 32 20 --seed 1 >blocks.csv
simon random key 64 1 --seed 2 >key.csv
simon apply 32-64 blocks.csv key.csv --rounds 5 >expected.csv
many encrypt --allow-weak --key keys/public.key blocks.csv -o blocks.ct
many eval "${circuit[@]}" --key keys/eval.key blocks.ct --public key.csv -o out.ct
many decrypt --key keys/secret.key out.ct | same - expected.csv
many eval "${circuit[@]}" --clear blocks.csv key.csv | same - expected.csv
printf 'damage' | dd of=blocks.ct bs=1 seek=$(($(wc -c <blocks.ct) / 2)) conv=notrunc status=none
refused 2 checksum eval "${circuit[@]}" --key keys/eval.key blocks.ct --public key.csv -o new.ct --threads 5

cp "$HETOOL_ROOT"/tests/golden/v1/upload/{upload.key,x.csv} .
many encrypt --allow-weak --key upload.key x.csv -o x.up
many inspect --json x.up | holds '.rows == 11'
many estimate --json one.json | same - <(one estimate --json one.json)
