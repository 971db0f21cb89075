"""The measurements of Lepoint and Naehrig (2014), "A Comparison of the Homomorphic Encryption Schemes FV and
YASHE"."""

import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from binary import bench, milliseconds, report, run, timed
from comparison import Verdict, beside, heading, paragraph, row

REFERENCE = Path(__file__).resolve().parent.parent / "simon.py"
OPERATIONS = ("keygen", "encrypt", "add", "multiply_relin", "decrypt")
TABLE_4 = {"yashe": (3400, 16, 0.7, 18 + 31, 15), "bfv": (200, 34, 1.4, 59 + 89, 16)}


class Row(NamedTuple):
    scheme: str
    parameter_set: str
    cipher: str
    one_core: bool
    seconds: tuple[float, float, float]
    noise_bits: int


TABLES_5_AND_6 = (
    Row("bfv", "Ib", "32-64", False, (4, 7, 526), 509),
    Row("yashe", "Ia", "32-64", False, (64, 4, 200), 561),
    Row("yashe", "Ia", "32-64", True, (64, 14, 747), 557),
    Row("bfv", "II", "32-64", False, (24, 209, 3062), 918),
    Row("yashe", "II", "32-64", False, (1300, 104, 1029), 949),
    Row("bfv", "III", "64-128", False, (50, 160, 12418), 1162),
    Row("yashe", "III", "64-128", False, (2200, 80, 4193), 1223),
    Row("yashe", "III", "64-128", True, (2200, 300, 16500), 1223),
)


def reference(*arguments: object) -> str:
    command = [sys.executable, "-B", str(REFERENCE), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def noise_bits(log2_modulus: float, budget_bits: float) -> float:
    """Of the largest coefficient, at the full modulus. Modulo 2, a quarter of that decrypts."""
    return log2_modulus - 2 - budget_bits


def table_4() -> None:
    heading("Table 4: milliseconds on one thread, at dimension 4096 with 127 bits and words of 32")
    row("", ("KeyGen", "Encrypt", "Add", "Mult+Rel", "Decrypt"))
    for scheme, printed in TABLE_4.items():
        ours = milliseconds("ln14-table-4", "--scheme", scheme)
        beside(scheme, printed, [ours[name] for name in OPERATIONS])
    paragraph("Our plaintext modulus is the prime 1021, and the paper's is 1024.")


def figure_4(verdict: Verdict) -> None:
    heading("Figure 4: bits of noise by level, at dimension 8192 with 392 bits and words of 32")
    levels = range(11)
    row("level", levels, 6)
    for scheme in "bfv", "yashe":
        results = bench("ln14-figure-4", "--scheme", scheme, squarings=True)[: len(levels)]
        for label, key in ("measured", "budget_bits"), ("our bound", "predicted_budget_bits"):
            row(f"{scheme}, {label}", (f"{noise_bits(r['log2_qp'], r[key]):.0f}" for r in results), 6)
        verdict.require(
            f"the bound for {scheme}", all(r["budget_bits"] >= r["predicted_budget_bits"] for r in results)
        )
    paragraph("The figure has no printed values.")


def evaluate_once(entry: Row, slots: int) -> tuple[list[float], float, bool]:
    """With fresh keys and data: the three times, the budget that is left, and whether SIMON is right."""
    block_bits, key_bits = entry.cipher.split("-")
    Path("blocks.csv").write_text(reference("random", "block", block_bits, slots))
    Path("key.csv").write_text(reference("random", "key", key_bits, 1))
    threads = ("--threads", 1) if entry.one_core else ()
    seconds = [timed("keygen", "--params", "params.json", "-o", "keys", "--force", "--allow-weak", *threads)]
    seconds.append(
        timed(
            "encrypt", "--allow-weak", "--key", "keys/public.key", "blocks.csv", "-o", "blocks.ct", *threads
        )
    )
    run("encrypt", "--allow-weak", "--key", "keys/public.key", "key.csv", "-o", "key.ct")
    files = ("--key", "keys/eval.key", "blocks.ct", "key.ct", "-o", "out.ct")
    seconds.append(timed("eval", f"simon{entry.cipher}", *files, "--unchecked", *threads))
    found = run("decrypt", "--key", "keys/secret.key", "out.ct", "--unchecked")
    budget = report("inspect", "out.ct", "--key", "keys/secret.key")["measured_budget_bits"]
    return seconds, budget, found == reference("apply", entry.cipher, "blocks.csv", "key.csv")


def tables_5_and_6(keys: int, verdict: Verdict) -> None:
    heading(f"Tables 5 and 6: seconds for SIMON, as medians over {keys} fresh keys")
    row("", ("Keygen", "Encrypt", "Eval", "Noise"))
    for entry in TABLES_5_AND_6:
        preset = ("--preset", f"ln14-set-{entry.parameter_set.lower()}", "--scheme", entry.scheme)
        parameters = report("paramgen", *preset, "--circuit", f"simon{entry.cipher}", "-o", "params.json")
        # One core gives the same bytes, so it has nothing to add on whether the keys hold.
        runs = [evaluate_once(entry, parameters["slots"]) for _ in range(1 if entry.one_core else keys)]
        ours = [statistics.median(times) for times in zip(*(seconds for seconds, _, _ in runs), strict=True)]
        noise = noise_bits(parameters["log2_qp"], statistics.median(budget for _, budget, _ in runs))
        label = f"{entry.scheme} {entry.parameter_set}{' 1 core' if entry.one_core else ''}"
        beside(label, [*entry.seconds, entry.noise_bits], [*ours, noise])
        right = sum(is_right for _, _, is_right in runs)
        covered = "covers" if report("inspect", "out.ct")["predicted_budget_bits"] >= 1 else "does not cover"
        print(f"  right for {right} of {len(runs)} keys; our bound {covered} it", flush=True)
        verdict.require(f"SIMON under {label}", right >= math.floor(0.8 * len(runs)))
    paragraph(
        "The paper had four cores, and encrypted the round keys; we compute them under encryption. Where "
        "our bound covers a set, limbs are dropped as early as it allows, which raises the final noise."
    )


def main() -> int:
    verdict = Verdict()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        table_4()
        figure_4(verdict)
        tables_5_and_6(int(sys.argv[1]) if len(sys.argv) > 1 else 1, verdict)
    return verdict.conclude()


if __name__ == "__main__":
    sys.exit(main())
