#!/usr/bin/env bash
# The reports and refusals of bench. It checks its own results, and no test here depends on a time.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

hetool bench --list --json | holds '.suites[:5] == ["ntt", "bfv", "bgv", "ckks", "simon"]'

hetool bench ntt --ring-dim 32768 --threads 1 --json >ntt.json
holds '[.results[] | [.name, .prime_bits]] ==
  [["forward", 50], ["inverse", 50], ["forward", 60], ["inverse", 60], ["tensor_forward", 50], ["tensor_inverse", 50],
    ["split_forward", 50], ["split_inverse", 50]]' <ntt.json
holds '(.machine | type) == "string" and all(.results[];
  .suite == "ntt" and .ring_dimension == 32768 and .threads == 1 and .runs > 0 and .peak_memory_bytes > 8 * 32768 and
  .lower_quartile_seconds <= .seconds and .seconds <= .upper_quartile_seconds)' <ntt.json

HETOOL_SIMD=portable hetool bench ntt --ring-dim 1024 --threads 1 >table.txt
grep -q ', back end portable, 1 thread$' table.txt || fail "the table has no head"
grep -Eq '^  forward +1024 +50  portable +[0-9.]+ [um]?s .* [kMG]B  prime_bits 50$' table.txt || fail "no row in: $(<table.txt)"

# Two primes and a special one.
hetool bench bfv --ring-dim 4096 --json | holds '[.results[].log2_qp | round] | unique == [150]'

mkdir scratch
TMPDIR=$PWD/scratch hetool bench --circuit simon48-72-decrypt --set rounds=2 --json |
  holds '[.results[] | select(.suite == "simon" and .blocks > 1).name] == ["paramgen", "keygen", "encrypt", "eval", "decrypt"]'
rmdir scratch || fail "simon left files behind"
TMPDIR=$PWD hetool bench simon simon-bits --set rounds=2 --json |
  holds '[.results[] | select(.name == "eval") | [.suite, .packed_bits]] == [["simon", 16], ["simon-bits", 1]]'
# A write that is refused in the middle of the job.
(ulimit -f 16 && TMPDIR=$PWD refused 1 'ulimit -f allows' bench simon --set rounds=2)
TMPDIR=$PWD/absent refused 1 'TMPDIR' bench simon

refused 2 'there is no suite "fft"' bench ntt fft
refused 2 'expected a power of two from 1024' bench ntt --ring-dim 3000
refused 2 'expected a variant of SIMON, found "stats"' bench ntt simon --circuit stats
refused 2 'expected a variant of AES, found "simon32-64"' bench aes --circuit simon32-64
refused 2 '--set rounds: expected 1 to 10' bench --circuit aes128 --set rounds=11
refused 2 '--set rounds: expected 1 to 32' bench simon --set rounds=33
refused 2 '--ring-dim has no effect on simon' bench simon --ring-dim 8192
refused 2 '--circuit has no effect on bfv' bench bfv --circuit simon32-64
