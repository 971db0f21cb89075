# shellcheck shell=bash
# Checks of an installed hetool, for scripts to source after setup.sh.

# check_installed_files PREFIX
check_installed_files() {
  local page file
  while read -r page _; do
    compgen -G "$1/share/man/man${page##*.}/$page*" >/dev/null || die "$1 lacks the man page $page"
  done < <(grep '^[^#]' "$HETOOL_ROOT/man/pages.txt")
  for file in bash-completion/completions/hetool zsh/vendor-completions/_hetool doc/hetool/{LICENSE,docs/formats.md}; do
    [[ -s $1/share/$file ]] || die "$1 lacks share/$file"
  done
}

# check_installed_binary ROUNDS COMMAND... runs so many rounds of SIMON-32/64, and finds the presets.
check_installed_binary() {
  local hetool=("${@:2}") circuit=(simon32-64 --set "rounds=$1") preset
  "${hetool[@]}" paramgen --list-presets >presets.txt
  for preset in "$HETOOL_ROOT"/params/*.json; do
    grep -qw -- "$(basename "$preset" .json)" presets.txt || die "the preset $preset is not listed"
  done
  "${hetool[@]}" paramgen --quiet --preset hpr-a -o preset.json 2>/dev/null
  [[ $(jq .ring_dimension preset.json) == "$(jq .ring_dimension "$HETOOL_ROOT/params/hpr-a.json")" ]] ||
    die "the preset hpr-a has another ring"

  simon random block 32 100 >blocks.csv
  simon random key 64 1 >key.csv
  "${hetool[@]}" paramgen --quiet --circuit "${circuit[@]}" -o params.json
  "${hetool[@]}" keygen --params params.json -o keys --force
  "${hetool[@]}" encrypt --key keys/public.key blocks.csv -o blocks.ct
  "${hetool[@]}" encrypt --key keys/public.key key.csv -o key.ct
  "${hetool[@]}" eval "${circuit[@]}" --quiet --key keys/eval.key blocks.ct key.ct -o out.ct
  "${hetool[@]}" decrypt --key keys/secret.key out.ct >out.csv
  simon apply 32-64 blocks.csv key.csv --rounds "$1" | cmp - out.csv || die "SIMON gave other blocks"
  note "ok: ${*:2} runs $1 rounds of SIMON-32/64, and has its presets"
}
