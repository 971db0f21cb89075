#!/usr/bin/env bash
# An output goes where its name says, and takes nothing from what was there. Arguments mean what was typed.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

make_keys keys -e 'y = x' --type u8
printf 'x\n7\n' >x.csv
{ echo x && seq $((2 * $(jq .slots keys.json))) | sed 's/.*/7/'; } >long.csv
encrypt_all keys x long
decrypt=(decrypt --key keys/secret.key x.ct)
evaluate=(eval -e 'y = x' --key keys/eval.key)

## Open files
ln -s /dev/fd/4 link
for name in /dev/fd/4 /proc/self/fd/4 /proc/$$/fd/4 link; do
  echo kept >log
  { hetool "${decrypt[@]}" -o "$name" && echo after >&4; } 4>>log
  same log <(printf 'kept\nx\n7\nafter\n')
done
echo kept >log
hetool "${decrypt[@]}" -o /dev/stderr 2>>log
same log <(printf 'kept\nx\n7\n')
exec 3<>gone && rm gone
hetool "${decrypt[@]}" -o /dev/fd/3
same /dev/fd/3 x.csv
exec 3>&-
[[ -z $(find . -name 'gone*') ]] || fail "the table is in a stray file"
# A number that the shell did not pass is one of hetool's own files, or none.
for number in 3 4 5 9; do refused 1 'Bad file descriptor' "${decrypt[@]}" -o /dev/fd/$number 3>&- 4>&- 5>&- 9>&-; done
refused 1 'Bad file descriptor' "${decrypt[@]}" -o /dev/fd/7 7<x.csv

## The name of the partial file
cp long.ct q.hetool-partial
refused 2 'is an input' "${evaluate[@]}" q.hetool-partial -o q
for own in long.ct x.csv keys/secret.key; do
  cp $own q.hetool-partial
  refused 2 'would be lost' "${evaluate[@]}" long.ct --resume -o q
  hetool "${evaluate[@]}" --quiet long.ct -o q
  same q.hetool-partial $own
  rm q
done
head -c -1 long.ct >q.hetool-partial
hetool "${evaluate[@]}" long.ct -o q
[[ ! -e q.hetool-partial ]] || fail "unfinished work is left"

## Modes
umask 022
for writer in 'encrypt --key keys/public.key x.csv' 'eval -e y=x --key keys/eval.key long.ct' 'merge x.ct long.ct' \
  'paramgen --depth 1'; do
  read -ra arguments <<<"$writer"
  for mode in 600 640 444; do
    rm -f older && install -m $mode /dev/null older
    hetool "${arguments[@]}" --quiet -o older
    [[ -s older && $(stat -c %a older) == "$mode" ]] || fail "$writer: mode $mode became $(stat -c %a older)"
  done
done
for modes in 644:600 400:400; do
  rm -f older && install -m "${modes%:*}" /dev/null older
  hetool "${decrypt[@]}" -o older
  [[ $(stat -c %a older) == "${modes#*:}" ]] || fail "a table in the clear has mode $(stat -c %a older)"
done
chmod 600 keys/public.key && cp -a keys again
hetool keygen --params keys.json -o again --force
[[ $(stat -c %a again/public.key) == 600 ]] || fail "a key's mode is widened"

## Arguments
hetool "${decrypt[@]}" -o=a.csv
hetool "${decrypt[@]}" -ob.csv
hetool "${decrypt[@]}" --output==c.csv
hetool "${decrypt[@]}" -o --json
for name in a.csv b.csv =c.csv ./--json; do same $name x.csv; done
echo 'input x: u8; output x' >p.he
for name in '[1]' '[a,b]' '[]' '++' eval '{}' '%%' '-t.csv' '--clear' '--'; do
  cp x.csv "./$name"
  hetool eval p.he --clear -- "$name" | same - x.csv
  hetool eval --clear --public="$name" -- p.he | same - x.csv
  [[ $name == -* ]] || hetool eval --clear p.he "$name" | same - x.csv
  cp x.ct "./$name"
  hetool merge -o merged.ct -- "$name" long.ct
  hetool --threads=1 decrypt --key=keys/secret.key -- "$name" | same - x.csv
done
printf '[a]\n7\n' | hetool eval --clear -e 'y = 1' - --column '[a]:u8' --keep '[a]' | same - <(printf 'y,[a]\n1,7\n')
refused 2 'not expected: more' "${decrypt[@]}" more
