#!/usr/bin/env bash
# Usage: scripts/lint.sh [quick | tidy [FILE.cpp...]]
# Installs the linters and runs them on the files that git tracks. "quick" is all but clang-tidy, and takes
# seconds; "tidy" is clang-tidy alone. The default is one, then the other.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

readonly venv=$HETOOL_BUILD_DIR/lint-venv
readonly requirements=$HETOOL_ROOT/scripts/lint-requirements.txt

install_python_linters() {
  # The copy is made last, so an interrupted installation starts again.
  if cmp -s "$requirements" "$venv/requirements.txt"; then return; fi
  python3 -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$requirements"
  cp "$requirements" "$venv/requirements.txt"
}

# Version 22 skips the system's headers, which halves the time. Where conda-forge is out of reach, the system's
# own version serves.
install_clang_tidy() {
  local prefix=$HETOOL_BUILD_DIR/clang-tidy-22
  if [[ -x $prefix/bin/clang-tidy ]] ||
    { have micromamba && micromamba create -q -y -p "$prefix" -c conda-forge clang-tools=22.1.0 clang-22=22.1.0 >&2; }; then
    clang_tidy=$prefix/bin/clang-tidy
  else
    install_packages clang-tidy
    clang_tidy=clang-tidy
  fi
}

# Most files begin with these headers, and parsing them just once saves a sixth of the time. It takes the compiler
# that came with clang-tidy.
precompile_headers() {
  local compiler=${clang_tidy%/*}/clang++-22 header=$HETOOL_BUILD_DIR/tidy-common.h
  precompiled=
  [[ -x $compiler ]] || return 0
  precompiled=$header.pch
  printf '#include <%s>\n' algorithm array bit chrono cmath filesystem functional map memory mutex numeric optional \
    set span string string_view variant vector gmpxx.h fmt/format.h >"$header"
  "$compiler" -x c++-header -std=c++20 -O3 -DNDEBUG -DFMT_SHARED -ffp-contract=off -fno-math-errno \
    -fpch-instantiate-templates -w "$header" -o "$precompiled"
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
  install_packages git clang-format shellcheck python3 python3-venv
  install_python_linters
  local failed=()
  on_tracked '*.cpp' '*.h' -- clang-format --dry-run -Werror
  on_tracked '*.sh' .ci/run -- shellcheck --external-sources
  on_tracked '*.py' -- "$venv/bin/ruff" check --quiet
  on_tracked '*.py' -- "$venv/bin/ruff" format --check --quiet
  on_tracked 'scripts/*.py' 'man/*.py' -- "$venv/bin/mypy" --strict
  ((${#failed[@]} == 0)) || die "findings from: ${failed[*]}"
}

# Prints a file's findings in one piece, so that parallel runs do not interleave.
tidy_file() {
  # The compile commands are GCC's, and its warnings are the build's business.
  local output options=(--quiet -p "$HETOOL_BUILD_DIR/tidy" --extra-arg=-w)
  # Catch2's macros chain comparisons, and their branches take most of the analyser's time. Tests are seeded on
  # purpose, and an exception may end them.
  local skipped='-clang-analyzer-*,-bugprone-chained-comparison,-bugprone-random-generator-seed,-bugprone-exception-escape'
  if [[ $1 == tests/* ]]; then options+=("--checks=$skipped"); fi
  # The kernels have instruction sets of their own.
  if [[ -n $precompiled && $1 != src/kernels/* ]]; then
    options+=(--extra-arg=-O3 --extra-arg=-include-pch "--extra-arg=$precompiled")
  fi
  output=$("$clang_tidy" "${options[@]}" "$1" 2>&1) && return
  printf '%s\n' "$output"
  return 1
}

lint_tidy() {
  install_packages git
  # Each file by itself, which also shows that it includes what it needs.
  HETOOL_BUILD_DIR=$HETOOL_BUILD_DIR/tidy configure_with_tests -DCMAKE_UNITY_BUILD=OFF
  install_clang_tidy
  precompile_headers
  (($# > 0)) || set -- '*.cpp'
  note clang-tidy
  export HETOOL_BUILD_DIR clang_tidy precompiled
  export -f tidy_file
  # shellcheck disable=SC2016  # The inner shell expands $1.
  git ls-files -z --error-unmatch -- "$@" | xargs -0 -r -n 1 -P "$(job_count)" bash -c 'tidy_file "$1"' tidy ||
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
