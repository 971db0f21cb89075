#!/usr/bin/env bash
# Usage: scripts/sanitize.sh [address | thread] [CTEST_ARGUMENT...]
# Builds in build/address with ASan and UBSan and runs the quick tests, or in build/thread with TSan and runs the
# threaded ones. The default is one, then the other.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

# No status of hetool's own, so that a test that expects a refusal cannot take a finding for one.
readonly found=exitcode=99

sanitize() (
  HETOOL_BUILD_DIR=$HETOOL_BUILD_DIR/$1
  HETOOL_WERROR=OFF configure_with_tests "-DCMAKE_CXX_COMPILER=$clang" "-DHETOOL_SANITIZE=$1" -DCMAKE_BUILD_TYPE=Sanitize \
    "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=$lld"
  run_build --target sanitized_tests
  export ASAN_OPTIONS=$found UBSAN_OPTIONS=$found:print_stacktrace=1
  export TSAN_OPTIONS="$found:halt_on_error=1:atexit_sleep_ms=0:suppressions='$HETOOL_ROOT/tests/support/thread_sanitizer.supp'"
  # Older sanitizers cannot place their shadow memory under the wide randomisation of newer kernels.
  local fixed_layout=()
  if setarch -R true 2>/dev/null; then fixed_layout=(setarch -R); fi
  "${fixed_layout[@]}" ctest --test-dir "$HETOOL_BUILD_DIR" --output-on-failure --no-tests=error \
    --parallel "$(job_count)" --label-regex "^$1\$" "${@:2}"
)

# Clang instruments in half the time that GCC takes, and lld links in a quarter of ld's.
install_clang
lld=lld${clang#clang++}
install_packages "$lld"
case ${1:-} in
  address | thread) sanitize "$@" ;;
  '')
    sanitize address
    sanitize thread
    ;;
  *) die "expected \"address\", \"thread\" or no argument, found \"$1\"" ;;
esac
