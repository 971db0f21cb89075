#!/usr/bin/env bash
# Uploads at plaintext size. The ring is far too small to be secure, which makes the cipher a matter of seconds.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"
exec 2> >(grep -v 'bits of security' >&2)

toy_keys() { weak_keys --ring-dim 2048 --security 1 "$@"; }

upload() { hetool encrypt --allow-weak --key keys/upload.key "$1.csv" -o "$1.up" "${@:2}"; }

# table ROWS prints two columns of 16 bits, with their extremes first.
table() {
  python3 -c '
import random, sys
print("b,a,id\n0,65535,7\n65535,65535,0")
for row in range(int(sys.argv[1]) - 2):
    print(random.randrange(2**16), random.randrange(2**16), row % 256, sep=",")' "$1"
}

cat >program.he <<'END'
input a: u16
input b: u16
output less = a < b
output total = a + b
END
hetool paramgen --quiet --circuit program.he --transcipher SIMON-64/128 --ring-dim 2048 --security 1 -o keys.json
hetool keygen --params keys.json -o keys --allow-weak
holds '.transcipher == "simon64-128" and .plain_moduli == ["2"]' <keys.json
[[ $(stat -c %a keys/upload.key) == 600 ]] || fail "others can read upload.key"

table 70000 >large.csv
upload large --quiet
(($(wc -c <large.up) <= 4 * 70000 * 101 / 100 + 8192)) || fail "the upload has $(wc -c <large.up) bytes"
table 130 >x.csv
cp x.csv y.csv
upload x --column id:u8
upload y --column id:u8
! cmp -s <(tail -c 600 x.up | head -c 500) <(tail -c 600 y.up | head -c 500) || fail "two uploads have one key stream"
hetool inspect y.up --json | holds '.kind == "upload" and .rows == 130 and .first_block == 70130'
hetool inspect keys/upload.key --json | holds '.blocks_used == 70260'

hetool eval --clear program.he x.csv --keep id --column id:u8 >expected.csv
evaluates_to expected.csv program.he x.up --keep id

# The rows on both sides of the end of a chunk, against SIMON as the reference program has it.
python3 - "$HETOOL_ROOT/scripts" <<'END'
import csv, subprocess, sys
key, upload = open("keys/upload.key", "rb").read(), open("large.up", "rb").read()
start = 24 + int.from_bytes(upload[16:24], "little")
first = int.from_bytes(upload[start - 16 : start], "little")
rows = (0, 65535, 65536, 69999)
open("key.csv", "w").write(f"key\n{key[-48:-32][::-1].hex()}\n")
open("counters.csv", "w").write("block\n" + "".join(f"{(first + row) % 2**64:016x}\n" for row in rows))
streams = subprocess.check_output([sys.executable, sys.argv[1] + "/simon.py", "apply", "64-128", "counters.csv", "key.csv"])
table = list(csv.DictReader(open("large.csv")))
for row, stream in zip(rows, streams.split()[1:], strict=True):
    chunk, at = divmod(row, 65536)
    payload = start + 32 + chunk * (41 + 32 * 8192) + 9
    plane = 8192 if chunk == 0 else (70000 - 65536) // 8
    found = sum((upload[payload + bit * plane + at // 8] >> at % 8 & 1) << bit for bit in range(32))
    assert found ^ int(stream, 16) % 2**32 == int(table[row]["a"]) | int(table[row]["b"]) << 16, row
END
# Shard 513 is the first batch of the second chunk, which is all that it reads.
hetool eval --quiet program.he --key keys/eval.key large.up --shard 513/547 -o shard.ct

# Many at once lose no count. Each starts anywhere among the counters, so that copies of a key keep apart too.
cp keys/upload.key copy.key
seq 4 | xargs -P 4 -I @ "$HETOOL" encrypt --quiet --allow-weak --key copy.key x.csv -o @.up
hetool inspect copy.key --json | holds '.blocks_used == 70260 + 4 * 130'
PYTHONPATH=$HETOOL_ROOT/tests/golden/reader python3 -B - <<'END'
from container import Container
starts = [Container(open(f"{name}.up", "rb").read()).start for name in (1, 2, 3, 4, "x", "y")]
for shift in range(0, 128, 16):
    assert len({start >> shift & 0xFFFF for start in starts}) > 3, "some bits of the first counter are not random"
END

refused 2 'is an upload' decrypt --key keys/secret.key x.up
refused 2 'is an upload key' eval program.he --key keys/upload.key x.up -o never.ct
refused 2 'is a key' encrypt --allow-weak --key keys/public.key x.csv -o keys/upload.key
refused 2 'regular file' encrypt --allow-weak --key - x.csv -o never.up <keys/upload.key
# A key that has used all but one of its blocks.
python3 - <<'END'
from hashlib import sha256
key = open("copy.key", "rb").read()
end = 24 + int.from_bytes(key[16:24], "little")
header = key[: end - 24] + (2**24 - 1).to_bytes(8, "little") + key[end - 16 : end]
digest, chunk = sha256(header).digest(), key[end + 32 : -32]
open("copy.key", "wb").write(header + digest + chunk + sha256(digest + chunk).digest())
END
refused 2 'birthday bound' encrypt --allow-weak --key copy.key x.csv -o never.up

# Rows of two blocks of the larger cipher, an upload of one row, and an ordinary table.
program=(-e 'y = wide ^ mask; z = a + c' --column wide:hex160 --column mask:hex160 --column a:i5 --column c:u4)
toy_keys "${program[@]}" --transcipher simon128-128
paste -d , <(simon random wide 160 3) <(printf 'a\n-16\n15\n0\n') >rows.csv
simon random mask 160 1 >mask.csv
printf 'c\n1\n15\n7\n' >c.csv
upload rows
upload mask
encrypt_all keys c
hetool eval --clear "${program[@]}" rows.csv mask.csv c.csv >expected.csv
evaluates_to expected.csv "${program[@]:0:2}" rows.up mask.up c.ct
refused 3 'other parameters' eval program.he --key keys/eval.key x.up -o never.ct

# General parameters; and keys without a cipher leave no upload key behind.
toy_keys --depth 2 --transcipher simon64-128
upload c --type u4
printf 'y\n0\n1\n0\n' >expected.csv
evaluates_to expected.csv -e 'y = c == 15' c.up
make_keys keys --depth 1
[[ ! -e keys/upload.key ]] || fail "an upload key outlives its keys"

paramgen_refuses() { refused 2 "$1" paramgen --transcipher simon64-128 "${@:2}" -o never.json; }
paramgen_refuses 'it adds over rows' -e 'y = sum(x)' --type u8
paramgen_refuses 'it needs real numbers' -e 'y = x / 3' --type 'real[0,1]'
paramgen_refuses 'the type mod' -e 'y = x * x' --type mod
paramgen_refuses '--plain-modulus is 257' --depth 1 --plain-modulus 257
paramgen_refuses 'no parameters reach depth' --circuit program.he --ring-dim 16384
refused 2 'expected simon64-128, simon128-128 or aes128' paramgen --circuit program.he --transcipher simon32-64 -o never.json
