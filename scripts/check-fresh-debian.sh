#!/usr/bin/env bash
# Usage: scripts/check-fresh-debian.sh
# Runs the README's two commands on the last commit, in a fresh Debian made with debootstrap. It needs root, and
# about 5 GB of disk.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/setup.sh"
# shellcheck source=scripts/lib/debian_root.sh
source "$HETOOL_ROOT/scripts/lib/debian_root.sh"

install_packages git
enter_work_dir
make_debian_root
git clone --quiet "$HETOOL_ROOT" "$DEBIAN_ROOT/root/hetool"
in_debian_root /root/hetool scripts/demo.sh
in_debian_root /root/hetool scripts/test.sh
note "ok: both commands work in a fresh Debian $DEBIAN_SUITE"
