#!/usr/bin/env bash
# Usage: scripts/cluster/parallel.sh [--tries T] [--threads N] SHARDS OUTPUT EVAL_ARGUMENT...
# Runs hetool eval in shards under GNU parallel, each up to T times (default 3) on N threads (default 1), and
# merges them. The variable PARALLEL takes that program's options, such as --jobs, or --sshlogin for machines
# that share the file system.
# shellcheck source=scripts/cluster/job.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/job.sh"

command -v parallel >/dev/null || stop 1 'GNU parallel is missing; install the package "parallel"'
begin_job "$@"
export PARALLEL="--jobs $((99 / HETOOL_THREADS + 1))% ${PARALLEL:-}"
exports=()
for name in HETOOL "${!HETOOL_@}"; do exports+=(--env "$name"); done
# The statuses of the shards say what failed.
seq "$HETOOL_SHARDS" |
  parallel "${exports[@]}" --retries "$HETOOL_TRIES" --halt soon,fail=1 --quote "$HETOOL_CLUSTER/task.sh" || true
merge_shards
clear_folder
