#!/usr/bin/env bash
# A job that cannot fit in memory is refused before it starts, and one that is let in keeps to its allowance.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"
use_gnu_time

# fits_tightly ARGUMENT... learns what the job needs from its refusal, and runs it on many threads with just that.
fits_tightly() {
  local allowed=1 peak
  # Reading a table has a smaller need of its own, which comes first.
  until "$gnu_time" -f %M -o peak "$HETOOL" "$@" --threads 8 --max-memory "${allowed}kB" >stdout 2>stderr; do
    [[ $(<stderr) =~ needs\ at\ least\ ([0-9]+)\.([0-9])\ MB\ of\ memory,\ but\ --max-memory\ allows ]] ||
      fail "hetool $*: $(<stderr)"
    allowed=$((100 * (10 * BASH_REMATCH[1] + BASH_REMATCH[2]) + 700))
  done
  peak=$(($(tail -n 1 peak) * 1024 / 1000))
  note "$1 took $peak of $allowed kB"
  ((peak <= allowed)) || fail "hetool $*: took $peak kB of the $allowed allowed"
  ((2 * peak >= allowed)) || fail "hetool $*: asked for $allowed kB, and took only $peak"
}

# job TABLES CIRCUIT... runs each command in the least memory that it accepts, on params.json.
job() {
  local name inputs=()
  fits_tightly keygen --params params.json -o keys --force
  for name in $1; do
    fits_tightly encrypt --key keys/public.key "$name.csv" -o "$name.ct"
    inputs+=("$name.ct")
  done
  fits_tightly eval "${@:2}" --key keys/eval.key "${inputs[@]}" -o tight.ct
  grep -q 'of 8 threads, for lack of memory' stderr || fail "eval kept all its threads: $(<stderr)"
  hetool eval --quiet "${@:2}" --key keys/eval.key "${inputs[@]}" -o roomy.ct
  same tight.ct roomy.ct
  fits_tightly decrypt --key keys/secret.key tight.ct
}

simon random block 32 100 --seed 1 >blocks.csv
simon random key 64 1 --seed 2 >key.csv
hetool paramgen --quiet --circuit simon32-64 --set rounds=8 -o params.json
job 'blocks key' simon32-64
simon apply 32-64 blocks.csv key.csv --rounds 8 | same - stdout

seq 40000 | awk 'BEGIN { print "x" } { print $1 % 200 }' >x.csv
hetool paramgen --quiet -e 'y = sum(x * x * x * x)' --type u8 --scheme bgv --ring-dim 16384 -o params.json
job x -e 'y = sum(x * x * x * x)'
hetool paramgen --quiet -e 'y = mean(exp(x / 100))' --type 'real[0,200]' -o params.json
job x -e 'y = mean(exp(x / 100))'

evaluate=(eval -e 'y = mean(exp(x / 100))' --key keys/eval.key x.ct -o new.ct)
refused 1 'but --max-memory allows 20.0 MB' "${evaluate[@]}" --max-memory 20MB
(ulimit -d 30000 && refused 1 'but ulimit -d allows' "${evaluate[@]}" --threads 1)
refused 2 'expected a size' "${evaluate[@]}" --max-memory lots
refused 1 'reading this table' eval --clear -e y=x --type u64 - --max-memory 32M < <(echo x && yes 1)

# A table in the clear is refused before it passes the limit, however much more room its values take than their text.
for type in u64 u4096 'real[0,1]'; do
  "$gnu_time" -f %M -o peak "$HETOOL" eval --clear -e y=x --type "$type" - --max-memory 100M < <(echo x && yes 1) 2>stderr || true
  grep -q 'reading this table' stderr || fail "$type: $(<stderr)"
  peak=$(($(tail -n 1 peak) / 1024))
  ((peak <= 100 && peak >= 60)) || fail "$type: refused at $peak of 100 MiB"
done

# Planning keeps to the limit too.
python3 -c 'print("input x, y: u16; z = 0", *(f"+ (x + {i}) * (y + {i})" for i in range(2500)))' >long.he
"$gnu_time" -f %M -o peak "$HETOOL" paramgen --circuit long.he --plain-modulus 2 --max-memory 60M --json 2>stderr || true
grep -q -e '--max-memory allows' stderr || fail "paramgen: $(<stderr)"
(($(tail -n 1 peak) <= 60 * 1024)) || fail "paramgen took $(tail -n 1 peak) kB"

# Memory may also run out within GMP, through which no exception can pass.
python3 -c 'print("input x: u4000;", *(f"let y{i}=x+{i};" for i in range(45000)), "z = bool(x)")' >wide.he
printf 'x\n1\n' >x.csv
for megabytes in 30 45 60 75; do
  (ulimit -d $((megabytes * 1000)) && refused 1 'out of memory' eval --clear wide.he x.csv --threads 1 --max-memory unlimited)
done

# The system may allow no further thread, from the start or later on.
for when in 1+ 4+; do
  status=0
  strace -f -o /dev/null -e "inject=?clone,?clone3:error=EAGAIN:when=$when" "$HETOOL" keygen --params params.json -o few \
    --force --threads 4 2>stderr || status=$?
  [[ $when:$status:$(<stderr) == 1+:0:*'using 1 of 4 threads'* || $when:$status:$(<stderr) == 4+:1:*'try --threads 1'* ]] ||
    fail "without threads from $when on: exit $status: $(<stderr)"
done
