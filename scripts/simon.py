#!/usr/bin/env python3
"""SIMON in the clear: the reference that hetool's encrypted results are compared with.

It shares no code with hetool. The cipher and the vectors are those of Beaulieu, Shors, Smith,
Treatman-Clark, Weeks and Wingers (2013). Hex is in the designers' word order: a block is its left word,
then its right word, and a key ends with the word that the first round uses.
"""

import argparse
import csv
import random
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# The key schedule's constant sequences z0 to z4, first bit first.
Z = (
    "11111010001001010110000111001101111101000100101011000011100110",
    "10001110111110010011000010110101000111011111001001100001011010",
    "10101111011100000011010010011000101000010001111110010110110011",
    "11011011101011000110010111100000010010001010011100110100001111",
    "11010001111001101011011000100000010111000011001010010011101111",
)


class InputError(Exception):
    """A table or an argument that cannot be used."""


@dataclass(frozen=True)
class Variant:
    """One size of the cipher, with its published test vector."""

    block_bits: int
    key_bits: int
    rounds: int
    z: str
    key: str
    plaintext: str
    ciphertext: str

    @property
    def name(self) -> str:
        return f"{self.block_bits}-{self.key_bits}"

    def round_keys(self, key: int, rounds: int) -> list[int]:
        bits = self.block_bits // 2
        mask = (1 << bits) - 1
        words = self.key_bits // bits

        def rotate_right(word: int, count: int) -> int:
            return (word >> count | word << (bits - count)) & mask

        keys = [key >> (bits * i) & mask for i in range(words)]
        for i in range(rounds - words):
            mixed = rotate_right(keys[-1], 3)
            if words == 4:
                mixed ^= keys[-3]
            mixed ^= rotate_right(mixed, 1)
            keys.append(keys[i] ^ mask ^ 3 ^ int(self.z[i % len(self.z)]) ^ mixed)
        return keys[:rounds]

    def encrypt(self, block: int, round_keys: Iterable[int]) -> int:
        bits = self.block_bits // 2
        mask = (1 << bits) - 1
        left, right = block >> bits, block & mask
        for key in round_keys:
            # Two copies side by side turn each rotation into one shift.
            twice = left << bits | left
            mixed = (twice >> (bits - 1) & twice >> (bits - 8)) ^ twice >> (bits - 2)
            left, right = right ^ (mixed & mask) ^ key, left
        return left << bits | right

    def decrypt(self, block: int, round_keys: Sequence[int]) -> int:
        """Runs the Feistel network backwards: the same rounds, on swapped halves, last key first."""
        return self._swap(self.encrypt(self._swap(block), reversed(round_keys)))

    def _swap(self, block: int) -> int:
        bits = self.block_bits // 2
        return (block & ((1 << bits) - 1)) << bits | block >> bits


# fmt: off
VARIANTS = {variant.name: variant for variant in (
    Variant(32, 64, 32, Z[0], "1918111009080100",
            "65656877", "c69be9bb"),
    Variant(48, 72, 36, Z[0], "1211100a0908020100",
            "6120676e696c", "dae5ac292cac"),
    Variant(48, 96, 36, Z[1], "1a19181211100a0908020100",
            "72696320646e", "6e06a5acf156"),
    Variant(64, 96, 42, Z[2], "131211100b0a090803020100",
            "6f7220676e696c63", "5ca2e27f111a8fc8"),
    Variant(64, 128, 44, Z[3], "1b1a1918131211100b0a090803020100",
            "656b696c20646e75", "44c8fc20b9dfa07a"),
    Variant(96, 96, 52, Z[2], "0d0c0b0a0908050403020100",
            "2072616c6c69702065687420", "602807a462b469063d8ff082"),
    Variant(96, 144, 54, Z[3], "1514131211100d0c0b0a0908050403020100",
            "74616874207473756420666f", "ecad1c6c451e3f59c5db1ae9"),
    Variant(128, 128, 68, Z[2], "0f0e0d0c0b0a09080706050403020100",
            "63736564207372656c6c657661727420", "49681b1e1e54fe3f65aa832af84e0bbc"),
    Variant(128, 192, 69, Z[3], "17161514131211100f0e0d0c0b0a09080706050403020100",
            "206572656874206e6568772065626972", "c4ac61effcdc0d4f6c9c8d6e2597b85b"),
    Variant(128, 256, 72, Z[4], "1f1e1d1c1b1a191817161514131211100f0e0d0c0b0a09080706050403020100",
            "74206e69206d6f6f6d69732061207369", "8d2b5579afc8a3a03bf72a87efe7b868"),
)}
# fmt: on


def read_column(path: str, column: str, bits: int) -> list[int]:
    with open(path, newline="", encoding="utf-8-sig") as file:
        reader = csv.DictReader(file, restval="")
        if column not in (reader.fieldnames or ()):
            raise InputError(f'{path}:1: expected a column "{column}", found {reader.fieldnames}')
        digits = re.compile(f"(0x)?[0-9a-f]{{{bits // 4}}}", re.IGNORECASE)
        values = []
        for row in reader:
            cell = row[column].strip()
            if not digits.fullmatch(cell):
                raise InputError(f'{path}:{reader.line_num}: expected {bits // 4} hex digits, found "{cell}"')
            values.append(int(cell, 16))
        return values


def print_column(column: str, bits: int, values: Iterable[int]) -> None:
    digits = (bits + 3) // 4
    print("\n".join([column, *(f"{value:0{digits}x}" for value in values)]))


def apply(variant: Variant, blocks: list[int], keys: list[int], rounds: int, decrypt: bool) -> list[int]:
    """Pairs blocks with keys row by row; a single block or key pairs with every row of the other."""
    cipher = variant.decrypt if decrypt else variant.encrypt
    if len(keys) == 1:
        round_keys = variant.round_keys(keys[0], rounds)
        return [cipher(block, round_keys) for block in blocks]
    if len(blocks) == 1:
        blocks = blocks * len(keys)
    if len(blocks) != len(keys):
        raise InputError(f"{len(blocks)} blocks do not pair with {len(keys)} keys")
    return [cipher(block, variant.round_keys(key, rounds)) for block, key in zip(blocks, keys, strict=True)]


def passes_self_test(variant: Variant) -> bool:
    """Checks the published vector both ways, and that decryption inverts every shortened cipher."""
    keys, plain, cipher = ([int(text, 16)] for text in (variant.key, variant.plaintext, variant.ciphertext))
    return (
        apply(variant, plain, keys, variant.rounds, decrypt=False) == cipher
        and apply(variant, cipher, keys, variant.rounds, decrypt=True) == plain
        and all(
            apply(variant, apply(variant, plain, keys, r, decrypt=False), keys, r, decrypt=True) == plain
            for r in range(1, variant.rounds)
        )
    )


def natural(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="SIMON in the clear.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("variants", help="list the variants")

    command = commands.add_parser("vector", help="print a part of a published test vector")
    command.add_argument("variant", choices=VARIANTS, metavar="VARIANT")
    command.add_argument("part", choices=("key", "plaintext", "ciphertext"))

    command = commands.add_parser("random", help="print a table of random hex values, for tests only")
    command.add_argument("column")
    command.add_argument("bits", type=natural)
    command.add_argument("rows", type=natural)
    command.add_argument("--seed", type=int)

    command = commands.add_parser("apply", help="encrypt or decrypt a table of blocks")
    command.add_argument("variant", choices=VARIANTS, metavar="VARIANT")
    command.add_argument("blocks", help='a CSV file with a column "block"')
    command.add_argument("keys", help='a CSV file with a column "key"')
    command.add_argument("--decrypt", action="store_true")
    command.add_argument("--rounds", type=natural, help="shorten the cipher to its first rounds")

    commands.add_parser("self-test", help="check this program against the published vectors")
    return parser


def run(args: argparse.Namespace) -> None:
    match args.command:
        case "variants":
            print("\n".join(VARIANTS))
        case "vector":
            print(getattr(VARIANTS[args.variant], args.part))
        case "random":
            generator = random.Random(args.seed)
            print_column(args.column, args.bits, (generator.getrandbits(args.bits) for _ in range(args.rows)))
        case "apply":
            variant = VARIANTS[args.variant]
            rounds = variant.rounds if args.rounds is None else args.rounds
            if not 1 <= rounds <= variant.rounds:
                raise InputError(f"expected 1 to {variant.rounds} rounds, found {rounds}")
            blocks = read_column(args.blocks, "block", variant.block_bits)
            keys = read_column(args.keys, "key", variant.key_bits)
            print_column("block", variant.block_bits, apply(variant, blocks, keys, rounds, args.decrypt))
        case "self-test":
            if failed := [name for name, variant in VARIANTS.items() if not passes_self_test(variant)]:
                sys.exit(f"simon.py: self-test FAILED for {', '.join(failed)}")
            print(f"simon.py: all {len(VARIANTS)} variants match their published vectors")


if __name__ == "__main__":
    try:
        run(make_parser().parse_args())
    except (InputError, OSError, UnicodeDecodeError) as error:
        sys.exit(f"simon.py: error: {error}")
