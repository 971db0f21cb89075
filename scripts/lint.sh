#!/usr/bin/env bash
# Usage: scripts/lint.sh [quick | tidy [TARGET...]]
# Installs the linters and runs them on the files that git tracks. "quick" is all but clang-tidy, and takes
# seconds; "tidy" is clang-tidy alone, on all or on targets such as hetool_plain and csv_test.
# The default is one, then the other.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

readonly venv=$HETOOL_BUILD_DIR/lint-venv
# A folder of its own, so that a build may run meanwhile.
readonly tidy_build=$HETOOL_BUILD_DIR/tidy
readonly tidy_commands=$tidy_build/commands
readonly requirements=$HETOOL_ROOT/scripts/lint-requirements.txt

# Version 22 skips the system's headers, which halves the time. Where conda-forge is out of reach, the system's
# own version serves.
install_clang_tidy() {
  local prefix=$HETOOL_BUILD_DIR/clang-tidy-22
  if [[ -x $prefix/bin/clang-tidy ]] ||
    { have micromamba && micromamba create -q -y -p "$prefix" -c conda-forge clang-tools=22.1.0 clang-22=22.1.0 >&2; }; then
    clang_tidy=$prefix/bin/clang-tidy
  else
    install_packages clang-tidy
    clang_tidy="clang-tidy"
  fi
}

# on_tracked PATTERN... -- COMMAND... runs the command on the matching files, and notes a failure without
# stopping, so that one run shows every linter's findings.
on_tracked() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  shift
  note "${1##*/} ${*:2}"
  git ls-files -z -- "${patterns[@]}" | xargs -0 -r "$@" || failed+=("${1##*/}")
}

lint_quick() {
  install_packages git clang-format shellcheck
  install_python_packages "$venv" "$requirements"
  local failed=()
  on_tracked '*.cpp' '*.h' -- clang-format --dry-run -Werror
  on_tracked '*.sh' .ci/run -- shellcheck --external-sources
  on_tracked '*.py' -- "$venv/bin/ruff" check --quiet
  on_tracked '*.py' -- "$venv/bin/ruff" format --check --quiet
  on_tracked 'scripts/*.py' 'man/*.py' -- "$venv/bin/mypy" --strict
  ((${#failed[@]} == 0)) || die "findings from: ${failed[*]}"
}

# Each target is checked as the one file that the build makes of it, which halves the time. The analyser follows
# the sources that such a file includes only if "UnifiedSource" is in its name, so it gets a link of that name.
write_tidy_commands() {
  local unity
  mkdir -p "$tidy_commands"
  jq 'map(map_values(gsub("/unity_0_cxx\\.cxx"; "/UnifiedSource.cpp")))' "$HETOOL_BUILD_DIR/compile_commands.json" \
    >"$tidy_commands/compile_commands.json"
  jq -r '.[].file | select(endswith("/unity_0_cxx.cxx"))' "$HETOOL_BUILD_DIR/compile_commands.json" |
    while read -r unity; do ln -sf "${unity##*/}" "${unity%/*}/UnifiedSource.cpp"; done
}

# Prints a file's findings in one piece, so that parallel runs do not interleave.
tidy_file() {
  # The compile commands are GCC's, and its warnings are the build's business.
  local output skipped=-bugprone-suspicious-include
  # Catch2's macros chain comparisons, and their branches take most of the analyser's time. Tests are seeded on
  # purpose, and an exception may end them.
  if [[ ${1#"$HETOOL_BUILD_DIR"/} == tests/* ]]; then
    skipped+=',-clang-analyzer-*,-bugprone-chained-comparison,-bugprone-random-generator-seed,-bugprone-exception-escape'
  fi
  output=$("$clang_tidy" --quiet -p "$tidy_commands" --config-file=.clang-tidy "--checks=$skipped" --extra-arg=-w "$1" 2>&1) && return
  printf '%s\n' "$output"
  return 1
}

lint_tidy() {
  local HETOOL_BUILD_DIR=$tidy_build
  # clang-tidy cannot read a header that GCC has precompiled.
  configure_with_tests -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
  install_clang_tidy
  write_tidy_commands
  local files
  # shellcheck disable=SC2016  # These are jq's variables.
  mapfile -t files < <(jq -r --args '.[] | select(any(($ARGS.positional[] as $target | .command | contains("/\($target).dir/")); .)
    or $ARGS.positional == []) | .file' "$@" <"$tidy_commands/compile_commands.json")
  ((${#files[@]} > 0)) || die "there is no such target: $*"
  note clang-tidy
  export HETOOL_BUILD_DIR clang_tidy tidy_commands
  export -f tidy_file
  # shellcheck disable=SC2016  # The inner shell expands $1.
  printf '%s\0' "${files[@]}" | with_huge_pages xargs -0 -n 1 -P "$(job_count)" bash -c 'tidy_file "$1"' tidy ||
    die "findings from: clang-tidy"
}

cd "$HETOOL_ROOT"
case ${1:-} in
  quick) lint_quick ;;
  tidy) lint_tidy "${@:2}" ;;
  '')
    lint_quick
    lint_tidy
    ;;
  *) die "expected \"quick\", \"tidy\" or no argument, found \"$1\"" ;;
esac
