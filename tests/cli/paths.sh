#!/usr/bin/env bash
# The whole job through pipes, and with unusual names, in any locale.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

program='input a: u8; input b: i8; output c = a * b'
table=$'a,b\n6,7\n255,-128\n0,1'
printf '%s\n' c 42 -32640 0 >expected.csv

## Pipes: only the keys are ever on the disk.
hetool paramgen --quiet --circuit <(echo "$program") -o - | hetool keygen --params - -o keys
echo "$table" | hetool encrypt --key <(cat keys/public.key) - -o - |
  hetool merge - -o - |
  hetool eval --quiet <(echo "$program") --key <(cat keys/eval.key) - -o - |
  hetool decrypt --key <(cat keys/secret.key) - -o - | same - expected.csv

mkfifo encrypted evaluated
hetool encrypt --key keys/secret.key <(echo "$table") -o encrypted &
hetool eval --quiet -e "$program" --key - encrypted -o evaluated <keys/eval.key &
hetool decrypt --key keys/secret.key evaluated | same - expected.csv
wait
[[ -p encrypted && -p evaluated ]] || fail "a named pipe was replaced"

## Names, of which the last is not UTF-8 and the one before is as long as a name may be.
for name in 'my données ü' '日本語 🔑' $'-x [*] "{}" %s,\n\\' "$(printf 'é%.0s' {1..124})" $'caf\xe9'; do
  for locale in C C.UTF-8; do
    export LC_ALL=$locale
    folder="./$name $locale"
    folder=${folder/ C.UTF-8/ U}
    mkdir "$folder"
    base=$folder/$name
    echo "$program" >"$base.he"
    echo "$table" >"$base.csv"
    export TMPDIR=$folder
    hetool paramgen --quiet --circuit "$base.he" -o "$base.json"
    hetool keygen --json --params "$base.json" -o "$base" | holds 'has("key_id")'
    hetool encrypt --json --key "$base/public.key" "$base.csv" -o "$base.ct" | holds '.rows == 3'
    hetool inspect --json "$base.he" | holds 'has("inputs")'
    hetool eval --json --quiet "$base.he" --key "$base/eval.key" - -o "$base.out" < <(cat "$base.ct") | holds '.rows == 3'
    hetool decrypt --key "$base/secret.key" "$base.out" -o "$base.txt"
    same "$base.txt" expected.csv
  done
done
