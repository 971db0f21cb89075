"""Usage: python3 tests/golden/reader FOLDER...
       python3 tests/golden/reader --unused SECRET_KEY TABLE

A second reader of both format versions, which shares no code with hetool and follows docs/formats.md. In each
folder it verifies every container, checks each row of the keys against the secret, and compares what
NAME.ct, NAME.up or NAME.*.shard decrypts to with NAME.csv. It is a test, and guards no secret.

With --unused it prints, for each column, the different values in the slots that hold no row, as JSON.
"""

import csv
import json
import sys
from fractions import Fraction
from pathlib import Path

import joint
import slots
import tables
from ciphertexts import Secret, combine, unlocked
from container import Container
from parameters import Parameters, checksums

# Errors in keys are far below this, and a row of the wrong weight is as large as its modulus.
SMALL = 2**18
CONTAINERS = (".key", ".ct", ".up", ".shard", ".round1", ".round2", ".part")


def check_key(secret, file, upload_key):
    ring, parameters = secret.ring, secret.parameters
    square = ring.multiply(secret.factor, secret.factor)
    for (shape, weight, exponent, bit), payload in zip(file.key_rows(), file.payloads, strict=True):
        phase, modulus = secret.phase([payload], shape)
        if bit is None:
            source = ring.reduce(ring.powers(secret.s, exponent)) if exponent else square
            assert max(map(abs, combine([1, -weight], [phase, source], modulus))) < SMALL, "a wrong row"
        else:
            values = slots.of_integers(ring, 2, secret.plaintext(phase, modulus, 2), parameters.slots)
            assert set(values) == {upload_key.secret[bit // 8] >> bit % 8 & 1}, "a wrong key bit"


def agrees(column, value, cell):
    if value is None or cell == "NA":
        return value is None and cell == "NA"
    if column.type == "enum":
        return column.words[value] == cell
    if column.type in ("decimal", "date"):
        return value == column.number_in(cell)
    if column.type == "text":
        return value.to_bytes(column.width // 8, "big").rstrip(b"\0").decode() == cell
    if column.type == "real":
        return abs(value.value - float(cell)) <= value.error
    if column.type == "fraction":
        return abs(value - Fraction(cell)) <= abs(value) / 10**16
    return value == int(cell, 16 if column.type == "hex" else 10)


def compare(table, path):
    with path.open(encoding="utf-8", newline="") as text:
        rows = list(csv.DictReader(text))
    assert sorted(column.name for column in table) == sorted(rows[0]), f"{path}: other columns"
    for column, values in table.items():
        for value, row in zip(values, rows, strict=True):
            assert agrees(column, value, row[column.name]), f"{path}: {column.name}: {value} in {row}"


def check_folder(folder):
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in CONTAINERS]
    files = {str(path.relative_to(folder)): Container(path.read_bytes()) for path in paths}
    stated = Parameters((folder / "parameters.json").read_text(encoding="utf-8"))
    key = files.get("secret.key") or files["eval.key"]
    for file in files.values():
        assert file.key_id == (file.subject[:16] if file.kind in ("share_key", "round_1") else key.key_id)
        assert checksums(file.parameters.keys) == checksums(stated.keys)

    passphrase = (folder / "passphrase").read_bytes().splitlines()[0] if key.cost else None
    secret = joint.secret_of(files.values()) if "parties" in stated.keys else Secret.from_key(key, passphrase)
    if parts := joint.by_party(files.values(), "part"):
        joint.check_parts(secret, files["out.ct"], parts)
    upload_key, groups = files.get("upload.key"), {}
    if upload_key:
        upload_key.secret = unlocked(upload_key, passphrase)
    for name, file in files.items():
        if file.kind in ("public_key", "eval_key"):
            check_key(secret, file, upload_key)
        elif file.segments and file.kind != "part":
            groups.setdefault((name.partition(".")[0], file.kind), []).append(file)
    for (name, kind), group in groups.items():
        table = (
            tables.decrypt_upload(upload_key, group[0]) if kind == "upload" else tables.decrypt(secret, group)
        )
        compare(table, folder / f"{name}.csv")
    print(f"{folder.resolve().name}: {len(files)} files verified, {len(groups)} tables decrypted")


def print_unused(key, table):
    key, table = (Container(Path(name).read_bytes()) for name in (key, table))
    shown = {}
    for column, values in tables.unused_values(Secret.from_key(key, None), table).items():
        numbers = (value.value if column.type == "real" else value for value in values)
        shown[column.name] = sorted({round(float(number), 2) for number in numbers})
    print(json.dumps(shown))


if not __debug__ or len(sys.argv) < 2:
    sys.exit(__doc__)
if sys.argv[1] == "--unused":
    print_unused(*sys.argv[2:])
else:
    for argument in sys.argv[1:]:
        check_folder(Path(argument))
