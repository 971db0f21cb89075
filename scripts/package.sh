#!/usr/bin/env bash
# Usage: scripts/package.sh
# Builds hetool, and leaves a Debian package and a tarball in build/packages. Both use the shared libraries of the
# system that made them; the Debian package names those as its dependencies.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"

(($# == 0)) || die "expected no arguments, found: $*"
generators=TGZ
if has_apt; then
  install_packages dpkg-dev file
  generators+=';DEB'
fi
build_hetool
umask 022
rm -rf "$HETOOL_BUILD_DIR/packages"
(cd "$HETOOL_BUILD_DIR" && cpack -G "$generators" >&2)
rm -rf "$HETOOL_BUILD_DIR/packages/_CPack_Packages"
printf '%s\n' "$HETOOL_BUILD_DIR"/packages/*
