#!/usr/bin/env bash
# What cannot give a right answer gets its exit status and its reason, and leaves no output.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

# flipped FILE OFFSET copies the file to "bad", with one bit changed.
flipped() {
  cp "$1" bad
  printf '%b' "\\x$(printf %02x $(($(od -An -tu1 -j "$2" -N 1 "$1") ^ 4)))" | dd of=bad bs=1 seek="$2" conv=notrunc status=none
}

make_keys keys --circuit simon32-64 --set rounds=2
make_keys twin --circuit simon32-64 --set rounds=2
make_keys other --circuit simon32-64 --set rounds=3
simon random block 32 5 --seed 1 >blocks.csv
simon random key 64 1 --seed 2 >key.csv
encrypt_all keys blocks key
evaluate=(eval simon32-64 --key keys/eval.key)
hetool "${evaluate[@]}" --quiet blocks.ct key.ct -o out.ct

# Files that do not belong together.
refused 3 'under the key' decrypt --key twin/secret.key out.ct
refused 3 'other parameters' decrypt --key other/secret.key out.ct
refused 3 'under the key' eval simon32-64 --key twin/eval.key blocks.ct key.ct -o new.ct
refused 3 'other parameters' eval simon32-64 --key other/eval.key blocks.ct key.ct -o new.ct
refused 3 'under the key' inspect out.ct --key twin/secret.key

# Damaged and foreign files, in each place where one is read.
refuse_bad_copy_of() {
  case $1 in
    out.ct) refused 2 "$2" decrypt --key keys/secret.key bad -o new.csv ;;
    key.ct) refused 2 "$2" "${evaluate[@]}" blocks.ct bad -o new.ct ;;
    keys/eval.key) refused 2 "$2" eval simon32-64 --key bad blocks.ct key.ct -o new.ct ;;
    keys/public.key) refused 2 "$2" encrypt --key bad key.csv -o new.ct ;;
    keys/secret.key) refused 2 "$2" decrypt --key bad out.ct ;;
  esac
  refused 2 "$2" inspect bad
}
for file in out.ct key.ct keys/{eval,public,secret}.key; do
  size=$(stat -c %s "$file")
  # The last bits of key.ct are not read in two rounds.
  for offset in 100 $((size / 2)) $((size - 1)); do
    flipped "$file" $offset && refuse_bad_copy_of "$file" 'checksum'
    head -c $offset "$file" >bad && refuse_bad_copy_of "$file" 'cut short'
  done
  : >bad && refuse_bad_copy_of "$file" 'an empty file'
  cp blocks.csv bad && refuse_bad_copy_of "$file" 'another kind of file'
done
refused 2 'another kind of file' decrypt --key keys/secret.key - </dev/zero
refused 2 'this is a secret key' eval simon32-64 --key keys/secret.key blocks.ct key.ct -o new.ct
refused 2 'this is an evaluation key' encrypt --key keys/eval.key key.csv -o new.ct
refused 2 'this is a public key' decrypt --key keys/secret.key keys/public.key
refused 2 'a parameter file' keygen --params blocks.ct -o new
refused 1 'No such file' decrypt --key keys/secret.key absent.ct
refused 1 'No such file' encrypt --key keys/public.key key.csv -o absent/new.ct
refused 1 'Is a directory' encrypt --key keys/public.key keys -o new.ct
refused 1 'No space left' decrypt --key keys/secret.key out.ct -o /dev/full

# Too deep, and the mark that --unchecked leaves.
refused 4 'would not decrypt' "${evaluate[@]}" out.ct key.ct -o new.ct
hetool "${evaluate[@]}" --quiet --unchecked out.ct key.ct -o marked.ct 2>/dev/null
refused 4 '--unchecked' decrypt --key keys/secret.key marked.ct
refused 4 '--unchecked' "${evaluate[@]}" marked.ct key.ct -o new.ct
[[ $(hetool decrypt --unchecked --key keys/secret.key marked.ct 2>/dev/null | wc -l) == 6 ]] || fail "--unchecked prints no table"

# Bad tables and usage.
sed '4s/./g/' blocks.csv >bad.csv
refused 2 'bad.csv:4: column "block"' encrypt --key keys/public.key bad.csv -o new.ct
refused 2 'bad.csv:4: column "block"' "${evaluate[@]}" key.ct --public bad.csv -o new.ct
refused 2 '--public' "${evaluate[@]}" key.ct blocks.csv -o new.ct
refused 2 'needs a column "key"' "${evaluate[@]}" blocks.ct -o new.ct
refused 2 'takes hex64, found hex32' eval simon64-128 --key keys/eval.key blocks.ct key.ct -o new.ct
refused 2 'none of the circuit' "${evaluate[@]}" --public blocks.csv --public key.csv -o new.ct
refused 2 'no table has a column "id"' encrypt --key keys/public.key --column id:u8 key.csv -o new.ct
refused 2 'no circuit "speck"' paramgen --circuit speck -o new.json
refused 2 '--threads' paramgen --circuit simon32-64 --threads 0 -o new.json
refused 2 'subcommand'
HETOOL_SIMD=sse refused 2 'HETOOL_SIMD' keygen --params keys.json -o new

# Nothing of value is replaced.
sha256sum keys/* blocks.ct out.ct >sums
refused 2 'exists already' keygen --params keys.json -o keys
refused 2 'is a key' encrypt --key keys/public.key key.csv -o keys/secret.key
refused 2 'is a key' paramgen --circuit simon32-64 -o keys/eval.key
refused 2 'is an input' "${evaluate[@]}" blocks.ct key.ct -o ./blocks.ct
flipped key.ct 99999 && refused 2 'checksum' "${evaluate[@]}" blocks.ct bad -o out.ct
sha256sum --check --quiet sums

# Security is judged again, whatever the file says.
hetool paramgen --quiet --circuit simon32-64 --set rounds=20 --cyclotomic 65535 --json |
  jq '.cyclotomic_index = 4369 | .ring_dimension = 4096 | .slots = 256' >weak.json
refused 5 'ring dimension 4096 allows a modulus of 10' keygen --params weak.json -o new
hetool keygen --params weak.json --allow-weak -o weak 2>/dev/null
for key in public secret; do refused 5 'less than 128 bits' encrypt --key weak/$key.key key.csv -o weak.ct; done
hetool encrypt --quiet --allow-weak --key weak/public.key key.csv -o weak.ct 2>stderr
grep -q 'less than 128 bits' stderr || fail "a weak key gives no warning"
