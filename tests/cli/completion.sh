#!/usr/bin/env bash
# Presses Tab in bash and in zsh, on a terminal.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

mkdir bin functions files files/keys
ln -s "$HETOOL" bin/hetool
cp "$HETOOL_ROOT/completions/hetool.zsh" functions/_hetool
touch files/keys/secret.key files/keyring.txt files/program.he files/stacked.ct 'files/two words.csv'

# What is typed before the Tab, and the words that the line then has.
cat >cases <<'END'
decr|decrypt
help insp|help,inspect
--threads 2 mer|--threads,2,merge
keygen --allow|keygen,--allow-weak
decrypt --allow|decrypt,--allow
eval --max-m|eval,--max-memory
paramgen --scheme ck|paramgen,--scheme,ckks
paramgen --scheme=ya|paramgen,--scheme=yashe
paramgen --column a:u8 --preset ln14-f|paramgen,--column,a:u8,--preset,ln14-figure-4
paramgen --depth prog|paramgen,--depth,prog
bench ntt base|bench,ntt,base-extension
eval logr|eval,logreg
eval prog|eval,program.he
eval stats sta|eval,stats,stacked.ct
eval -e x=a sta|eval,-e,x=a,stacked.ct
eval stats old=sta|eval,stats,old=stacked.ct
decrypt --key keys/s|decrypt,--key,keys/secret.key
decrypt --key=keys/s|decrypt,--key=keys/secret.key
encrypt two|encrypt,two words.csv
encrypt two\ w|encrypt,two words.csv
keygen -o key|keygen,-o,keys
END
cut -d'|' -f2 cases >expected

# completes SHELL SET_UP. After the Tab, Ctrl-A and "record" turn the line into a command that writes it down.
completes() {
  {
    echo "$2"
    # shellcheck disable=SC2016  # For that shell to expand.
    echo 'record() { shift; local IFS=,; local line="$*"; echo "${line%/}" >>../found; }'
    sed 's/^/hetool /; s/|.*/\t\x01record /' cases
    echo exit
  } >keystrokes
  rm -f found
  (cd files && HOME=$WORK_DIR INPUTRC=/dev/null TERM=xterm PATH=$WORK_DIR/bin:$PATH SHELL=/bin/sh \
    timeout 120 script --quiet --command "$1" /dev/null <../keystrokes >../screen)
  diff expected found >&2 || fail "$1 completes otherwise (>)"
}

completes 'bash --norc -i' "source ${HETOOL_ROOT@Q}/completions/hetool.bash"
# shellcheck disable=SC2016
completes 'zsh -f -i' 'bindkey -e; fpath=($HOME/functions $fpath); autoload -U compinit; compinit -u -D'
