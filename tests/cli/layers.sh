#!/usr/bin/env bash
# The build's check refuses an include that goes up the layers, or into a scheme from outside it.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

# allows FILE HEADER checks a tree that has only this one include.
allows() {
  rm -rf tree
  mkdir -p "tree/${1%/*}"
  echo "#include \"$2\"" >"tree/$1"
  cmake "-DROOT=$PWD/tree" -P "$HETOOL_ROOT/cmake/CheckLayers.cmake" 2>stderr
}

allows src/ring/a.cpp kernels/backend.h || fail "$(<stderr)"
allows src/drivers/ckks/a.cpp schemes/ckks/context.h || fail "$(<stderr)"
while read -r file header; do
  ! allows "$file" "$header" || fail "$file may include $header"
  grep -qF "$file" stderr || fail "$(<stderr)"
done <<'END'
src/kernels/a.cpp ring/ring.h
src/language/a.cpp schemes/registry.h
src/runtime/a.cpp schemes/ckks/context.h
src/drivers/exact/a.cpp drivers/ckks/gates.h
tools/hetool/a.cpp schemes/exact/context.h
END
