#!/usr/bin/env bash
# Usage: scripts/check-install.sh
# Clones the last commit, builds, installs and packages it, and removes the clone. Then it runs SIMON on the
# installed binary, on the tarball's, and on the Debian package's in a fresh Debian. That needs root.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"
# shellcheck source=scripts/lib/debian_root.sh
source "$HETOOL_ROOT/scripts/lib/debian_root.sh"
# shellcheck source=scripts/lib/installed.sh
source "$HETOOL_ROOT/scripts/lib/installed.sh"

readonly rounds=32

install_packages git
enter_work_dir
make_debian_root
git clone --quiet "file://$HETOOL_ROOT" clone
(
  cd clone
  unset HETOOL_BUILD_DIR
  scripts/package.sh
  cmake --install build --prefix "$WORK_DIR/prefix" >/dev/null
  mv build/packages "$DEBIAN_ROOT/root"
)
rm -rf clone

mkdir unpacked
tar -xf "$DEBIAN_ROOT"/root/packages/*.tar.gz -C unpacked --strip-components 1
for prefix in prefix unpacked; do
  check_installed_files "$prefix"
  check_installed_binary "$rounds" "$prefix/bin/hetool"
done

in_debian_root /root/packages sh -c 'apt-get -qq update && apt-get -qq install -y --no-install-recommends ./*.deb' >&2
check_installed_files "$DEBIAN_ROOT/usr"
cd "$DEBIAN_ROOT/root"
check_installed_binary "$rounds" in_debian_root /root hetool
