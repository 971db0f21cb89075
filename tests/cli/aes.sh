#!/usr/bin/env bash
# AES against the openssl command. Its ring is far too small to be secure, which makes it a matter of seconds.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"
exec 2> >(grep -v 'bits of security' >&2)

toy_ring=(--reduction split --ring-dim 4096 --security 1)

simon random block 128 4096 >blocks.csv
simon random key 128 1 >key.csv
aes_by_openssl blocks.csv key.csv >expected.csv
hetool eval --quiet --clear aes128 blocks.csv key.csv | same - expected.csv
hetool eval --quiet --clear aes128-decrypt expected.csv key.csv | same - blocks.csv

# A full batch there and back, under one set of keys.
weak_keys --circuit aes128 --circuit aes128-decrypt --set rounds=2 "${toy_ring[@]}"
holds '.slots == 4096 and .packed_bits == 1' <keys.json
encrypt_all keys blocks key
hetool eval --quiet --clear aes128 --set rounds=2 blocks.csv key.csv >expected.csv
evaluates_to expected.csv aes128 blocks.ct key.ct
mv out.ct there.ct
evaluates_to blocks.csv aes128-decrypt there.ct key.ct

# An upload is AES-128-CTR of its rows, each filled up to whole blocks.
program=(-e 'total = a + b' --column a:u8 --column b:u4)
weak_keys "${program[@]}" --transcipher aes128 --ring-dim 2048 --security 1
printf '%s\n' a,b 255,15 0,0 18,3 >t.csv
hetool encrypt --allow-weak --key keys/upload.key t.csv -o t.up
PYTHONPATH=$HETOOL_ROOT/tests/golden/reader python3 -B - >secrets <<'END'
from container import Container
key, upload = (Container(open(name, "rb").read()) for name in ("keys/upload.key", "t.up"))
open("payload", "wb").write(upload.payloads[0])
print(key.payloads[0][::-1].hex(), f"{upload.start:032x}")
END
read -r key counter <secrets
printf '%032x\n' 0xfff 0 0x312 >rows
openssl enc -d -aes-128-ctr -K "$key" -iv "$counter" -in payload | hex_blocks | same - rows
hetool eval --clear "${program[@]}" t.csv >expected.csv
evaluates_to expected.csv "${program[@]:0:2}" t.up
