#!/usr/bin/env bash
# Usage: task.sh SHARD
# One try at one shard, for slurm.sh and parallel.sh to run. It goes on from where the last try stopped.
# shellcheck source=scripts/cluster/job.sh
source "$HETOOL_CLUSTER/job.sh"

cd "$HETOOL_HOME"
read_arguments
status=0
"$HETOOL" eval "${arguments[@]}" --shard "$1/$HETOOL_SHARDS" --resume --threads "$HETOOL_THREADS" \
  -o "$HETOOL_FOLDER/$1.ct" 2>>"$HETOOL_FOLDER/$1.log" || status=$?
echo "$status" >"$HETOOL_FOLDER/$1.status"
exit "$status"
