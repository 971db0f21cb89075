#!/usr/bin/env bash
# A secret key under a passphrase, from a file and from the terminal.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

printf 'x\n3\n250\n' >x.csv
echo 'grüne Äpfel' >right
echo 'grune Apfel' >wrong
hetool paramgen --quiet -e 'y = x + 1' --type u8 -o params.json
hetool keygen --params params.json -o keys --passphrase-file right
hetool inspect keys/secret.key --json | holds .passphrase_protected
hetool encrypt --key keys/secret.key --passphrase-file - x.csv -o x.ct <right
hetool eval -e 'y = x + 1' --key keys/eval.key x.ct -o y.ct
# A byte order mark, the line's end and later lines do not count.
hetool decrypt --key keys/secret.key --passphrase-file <(printf '\xef\xbb\xbf%s\r\nmore\n' "$(<right)") y.ct |
  same - <(printf 'y\n4\n251\n')
hetool inspect y.ct --key keys/secret.key --passphrase-file right --json | holds '.measured_budget_bits > 0'

# Ternary coefficients are nothing but bytes 0, 1 and 255.
(($(tail -c 2000 keys/secret.key | tr -d '\0\1\377' | wc -c) > 1900)) || fail "the secret is stored in the clear"

refused 3 'wrong passphrase' decrypt --key keys/secret.key --passphrase-file wrong y.ct -o y.csv
refused 2 'would be lost' decrypt --key keys/secret.key --passphrase-file right y.ct -o right
refused 2 'named twice' decrypt --key keys/secret.key --passphrase-file - - </dev/null
refused 2 'found none' keygen --params params.json -o other --passphrase-file /dev/null
refused 2 'found more' keygen --params params.json -o other --passphrase-file <(printf '%01025d' 0)
refused 2 'found more' keygen --params params.json -o other --passphrase-file /dev/zero
refused 2 'control character' keygen --params params.json -o other --passphrase-file <(printf 'a\0b\0')

# Damage is not mistaken for a wrong passphrase.
cp keys/secret.key damaged.key
dd if=/dev/zero of=damaged.key bs=1 count=16 seek=$(($(wc -c <damaged.key) - 100)) conv=notrunc status=none
refused 2 'fails its checksum' decrypt --key damaged.key --passphrase-file right y.ct

status=0
setsid --wait "$HETOOL" decrypt --key keys/secret.key y.ct 2>stderr <right || status=$?
[[ $status == 2 && $(<stderr) == *'no terminal'* ]] || fail "with no terminal: exit $status: $(<stderr)"

# typing STATUS ANSWERS ARGUMENT... runs hetool on a terminal of its own, and types an answer at each prompt.
typing() {
  python3 "$HETOOL_ROOT/tests/cli/type_at_prompts.py" "$1" "$2" "$HETOOL" "${@:3}" || fail "hetool ${*:3}"
}
typing 0 "$(<right)" decrypt --key keys/secret.key x.ct -o typed.csv
same typed.csv x.csv
typing 2 'one phrase,another phrase' keygen --params params.json -o typed --passphrase
typing -2 $'one phrase,one ph\x03' keygen --params params.json -o typed --passphrase
[[ ! -e typed ]] || fail "keygen left a folder"
typing 0 'one phrase,one phrase' keygen --params params.json -o typed --passphrase
hetool encrypt --key typed/secret.key --passphrase-file <(printf 'one phrase') x.csv -o typed.ct

hetool keygen --params params.json -o bare
hetool inspect bare/secret.key --json | holds '.passphrase_protected == false'
hetool encrypt --key bare/secret.key --passphrase-file right x.csv -o bare.ct 2>stderr
grep -q 'has no passphrase' stderr || fail "no warning of an unprotected key"

# scrypt's memory is part of each forecast.
refused 1 'its passphrase needs at least' decrypt --key keys/secret.key --passphrase-file right y.ct --max-memory 100M
refused 1 'keygen needs at least' keygen --params params.json -o other --passphrase-file right --max-memory 100M

# The upload key has the passphrase too, under a fresh salt whenever it is written. The second reader opens it.
mkdir upload && cd upload
exec 2> >(grep -v 'bits of security' >&2)
cp "$HETOOL_ROOT"/tests/golden/v1/upload/{parameters.json,x.csv,y.csv} .
cp ../right passphrase
hetool keygen --params parameters.json --allow-weak --passphrase-file passphrase -o .
rm eval.key
upload=(encrypt --allow-weak --key upload.key)
refused 3 'wrong passphrase' "${upload[@]}" --passphrase-file ../wrong x.csv -o x.up
for name in x y; do
  cp upload.key "../before-$name"
  hetool "${upload[@]}" --passphrase-file passphrase $name.csv -o $name.up
done
hetool inspect upload.key --json | holds '.passphrase_protected and .blocks_used == 22 and .format_version == 2'
PYTHONPATH=$HETOOL_ROOT/tests/golden/reader python3 -B -c '
import sys
from container import Container
assert len({Container(open(name, "rb").read()).salt for name in sys.argv[1:]}) == 4, "a salt serves twice"' \
  ../before-{x,y} upload.key secret.key
reader .
