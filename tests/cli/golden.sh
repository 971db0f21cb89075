#!/usr/bin/env bash
# Stored files keep their meaning, both to hetool and to a reader that follows docs/formats.md.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"
exec 2> >(grep -v 'bits of security\|broken' >&2)


# decrypts_to FILE EXPECTED, in a folder of golden files.
decrypts_to() {
  hetool decrypt --quiet --no-sharing --key secret.key "${unlock[@]}" "$1" >decrypted
  if [[ $folder == ckks* ]]; then near 2**-6 decrypted "$2"; else same decrypted "$2"; fi
}

# computes INPUT... leaves out.new.
computes() {
  hetool eval --quiet program.he --key eval.key "$@" -o out.new
  decrypts_to out.new out.csv
}

cp -r "$HETOOL_ROOT"/tests/golden/v1 .
cd v1
folders=(*)
reader "${folders[@]}"

for folder in "${folders[@]}"; do
  cd "$WORK_DIR/v1/$folder"
  unlock=()
  if [[ -f passphrase ]]; then unlock=(--passphrase-file passphrase); fi
  for file in *; do
    [[ $file != *.csv && $file != *.he && $file != passphrase ]] || continue
    hetool inspect --json "$file"
  done >"$WORK_DIR/$folder.json"
  for table in *.ct; do decrypts_to "$table" "${table%.ct}.csv"; done
  # Uploads and passphrases are slow, and have their turn below.
  [[ -f eval.key && $folder != upload && $folder != passphrase ]] || continue

  computes x.ct y.ct
  hetool encrypt --quiet --allow-weak --key public.key y.csv -o y.new
  computes x.ct y.new
  hetool encrypt --quiet --allow-weak --key secret.key x.csv -o x.new
  computes x.new y.ct
  if [[ -f out.1.shard ]]; then
    hetool merge --quiet out.*.shard -o merged.new
    decrypts_to merged.new out.csv
  fi

  # What this release writes for the same parameters follows the page as well.
  mkdir "$WORK_DIR/$folder"
  cp parameters.json x.csv y.csv out.csv program.he "$WORK_DIR/$folder"
  cd "$WORK_DIR/$folder"
  hetool keygen --quiet --params parameters.json --allow-weak -o .
  hetool encrypt --quiet --allow-weak --key public.key x.csv -o x.ct
  hetool encrypt --quiet --allow-weak --key secret.key y.csv -o y.ct
  hetool eval --quiet program.he --key eval.key x.ct y.ct -o out.ct
  rewritten+=("$PWD")
done
reader "${rewritten[@]}"

cd "$WORK_DIR"
jq -s . ./*.json | holds 'all(.format_version == 1) and (map(.kind) | unique ==
  ["eval_key", "parameters", "public_key", "secret_key", "shard", "table", "upload", "upload_key"])'

folder=passphrase unlock=(--passphrase-file passphrase)
cd "$WORK_DIR/v1/$folder"
hetool encrypt --quiet --allow-weak --key secret.key "${unlock[@]}" x.csv -o x.new
computes x.new y.ct

folder=upload unlock=()
cd "$WORK_DIR/v1/$folder"
# A whole cipher would take a sanitized binary minutes.
if ! is_sanitized; then
  hetool eval --quiet -e 'output x' --key eval.key few.up -o out.new
  decrypts_to out.new few.csv
fi
hetool encrypt --quiet --allow-weak --key upload.key y.csv -o y.up
rm eval.key
reader .

folder=bfv-types
cd "$WORK_DIR/v1/$folder"
refused 2 'twice' merge stacked.ct x.ct -o merged.new
hetool merge --quiet stacked.ct x.new -o merged.new
tail -n +2 x.csv | cat stacked.csv - >merged.csv
decrypts_to merged.new merged.csv

# Split rings, with a ciphertext for each bit and for each word.
cp -r "$HETOOL_ROOT"/tests/golden/v2 "$WORK_DIR"
cd "$WORK_DIR/v2"
if ! is_sanitized; then reader ./*; fi
for folder in split-*; do
  cd "$WORK_DIR/v2/$folder"
  for table in *.ct; do decrypts_to "$table" "${table%.ct}.csv"; done
  hetool encrypt --quiet --allow-weak --key public.key y.csv -o y.new
  computes x.ct y.new
done

# A share has to give the same rounds in every release, since two answers under one mask could give it away.
cd "$WORK_DIR/v2/joint"
hetool decrypt --quiet out.ct --part a.part --part c.part | same - out.csv
cp -r . ../stored
rm b/b.round? eval.key public.key
weak=(--quiet --params parameters.json --allow-weak)
hetool keygen "${weak[@]}" --party b -o b
hetool keygen "${weak[@]}" --party b -o b ./*/*.round1
hetool combine "${weak[@]}" ./*/*.round? -o .
diff -r . ../stored || fail "a ceremony gives other bytes than it did"
hetool eval --quiet program.he --key eval.key x.ct y.ct -o out.new
for party in b c; do
  hetool approve --quiet program.he --key eval.key x.ct y.ct --result out.new --share $party/share.key -o $party.new
done
hetool decrypt --quiet out.new --part b.new --part c.new | same - out.csv

# A schema: its types, shared plaintext primes, folded batches, the keys that unfold them, and the cells of an answer.
if ! is_sanitized; then
  mkdir "$WORK_DIR/schema"
  cd "$WORK_DIR/schema"
  echo "CREATE TABLE t (price DECIMAL(3,2) CHECK (price >= -1.5), day DATE NOT NULL CHECK (day BETWEEN '1969-12-30' AND '1970-01-09'),
    code VARCHAR(2), n SMALLINT NOT NULL CHECK (n BETWEEN 3 AND 9))" >t.sql
  printf '%s\n' price,day,code,n -1.50,1970-01-09,é,3 NA,1969-12-30,NA,9 9.99,1970-01-01,a,4 >x.csv
  printf '%s\n' n,code,day,price 5,zz,1970-01-02,0.01 >y.csv
  hetool paramgen --quiet --schema t.sql --security 1 --ring-dim 1024 -o parameters.json
  hetool keygen --quiet --params parameters.json --allow-weak -o .
  for name in x y; do hetool encrypt --quiet --allow-weak --key secret.key $name.csv -o $name.ct; done
  hetool merge --quiet x.ct y.ct -o stack.ct
  cat x.csv - <<<0.01,1970-01-02,zz,5 >stack.csv
  hetool eval --quiet --sql 'SELECT count(price), sum(price), sum(n) FROM t' --key eval.key stack.ct -o out.ct
  printf '%s\n' cell 3 850 4 21 >out.csv
  reader .
fi

# The order of coefficients and slots, in rings too large to store.
for index in 65535 65537; do
  mkdir "$WORK_DIR/$index"
  cd "$WORK_DIR/$index"
  printf '%s\n' x 1 0 0 1 1 0 1 0 1 1 1 0 >x.csv
  hetool paramgen --quiet -e 'output x' --column x:bool --cyclotomic "$index" -o parameters.json
  hetool keygen --quiet --params parameters.json -o .
  hetool encrypt --quiet --allow-weak --key secret.key x.csv -o x.ct
  rm public.key
  reader .
done

# A later version may differ in all but its number, so nothing else is looked at.
cd "$WORK_DIR/v1/upload"
cp ../bfv-types/out.1.shard .
later() { { head -c 8 "$1" && printf '\3\0\0\0' && printf '%040d' 0; } >later; }
versions='has format version 3, but this hetool reads versions 1 to 2'
while read -r file command; do
  later "$file"
  refused 2 "$versions" inspect later
  read -ra arguments <<<"$command"
  refused 2 "$versions" "${arguments[@]}"
done <<'USES'
secret.key decrypt --key later x.ct
public.key encrypt --key later x.csv -o new
public.key estimate later
upload.key encrypt --key later x.csv -o new
../yashe/eval.key eval program.he --key later x.ct y.ct -o new
x.ct decrypt --key secret.key later
out.1.shard merge out.1.shard later -o new
few.up eval ../yashe/program.he --key ../yashe/eval.key later -o new
USES
echo '{"scheme": "later", "moduli": {}, "format_version": 3}' >later
refused 2 "$versions" keygen --params later -o new
refused 2 "$versions" estimate later
refused 2 "$versions" inspect later
