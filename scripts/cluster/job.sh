# shellcheck shell=bash
# What slurm.sh and parallel.sh share, for them to source. A job lives in the folder OUTPUT.shards, and its
# tasks find it through the environment.
set -euo pipefail

note() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

# stop STATUS MESSAGE
stop() {
  note "error: $2"
  exit "$1"
}

# begin_job [--tries T] [--threads N] SHARDS OUTPUT EVAL_ARGUMENT...
begin_job() {
  export HETOOL_TRIES=3 HETOOL_THREADS=1
  while (($# > 1)); do
    case $1 in
      --tries) HETOOL_TRIES=$2 ;;
      --threads) HETOOL_THREADS=$2 ;;
      *) break ;;
    esac
    shift 2
  done
  (($# >= 3)) || stop 2 "expected [--tries T] [--threads N] SHARDS OUTPUT EVAL_ARGUMENT..."
  local count
  for count in "$HETOOL_TRIES" "$HETOOL_THREADS" "$1"; do
    [[ $count =~ ^[1-9][0-9]{0,4}$ ]] || stop 2 "expected a count of 1 or more, found \"$count\""
  done
  HETOOL=$(type -P -- "${HETOOL:-hetool}") || stop 1 "hetool is not on the PATH; set HETOOL to the binary"
  HETOOL=$(realpath -s -- "$HETOOL")
  HETOOL_CLUSTER=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")")
  HETOOL_OUTPUT=$(realpath -s -- "$2")
  export HETOOL HETOOL_CLUSTER HETOOL_OUTPUT HETOOL_SHARDS=$1 HETOOL_FOLDER=$HETOOL_OUTPUT.shards HETOOL_HOME=$PWD

  # What an earlier run has computed stays, and eval checks that it is of this job.
  mkdir -p "$HETOOL_FOLDER"
  rm -f "$HETOOL_FOLDER"/*.status "$HETOOL_FOLDER"/*.log
  printf '%s\0' "${@:3}" >"$HETOOL_FOLDER/arguments"
}

read_arguments() { mapfile -d '' arguments <"$HETOOL_FOLDER/arguments"; }

# status_of TASK prints its last exit status, or 1 if it has none.
status_of() { cat "$HETOOL_FOLDER/$1.status" 2>/dev/null || echo 1; }

# From 2 to 5, hetool has refused the job, and would again.
is_refusal() { (($1 >= 2 && $1 <= 5)); }

unfinished_shards() {
  local shard
  for shard in $(seq "$HETOOL_SHARDS"); do [[ $(status_of "$shard") == 0 ]] || echo "$shard"; done
}

# Exits with the status of hetool if that refused a shard, and with 1 if one failed in another way.
merge_shards() {
  local shard status arguments argument flags=() files=()
  for shard in $(unfinished_shards); do
    tail -n 5 "$HETOOL_FOLDER/$shard.log" >&2 || true
    status=$(status_of "$shard")
    is_refusal "$status" || status=1
    stop "$status" "shard $shard/$HETOOL_SHARDS failed; the same command goes on from $HETOOL_FOLDER"
  done
  read_arguments
  for argument in "${arguments[@]}"; do [[ $argument != --unchecked ]] || flags=(--unchecked); done
  for shard in $(seq "$HETOOL_SHARDS"); do files+=("$shard.ct"); done
  (cd "$HETOOL_FOLDER" && "$HETOOL" merge "${flags[@]}" "${files[@]}" -o "$HETOOL_OUTPUT")
}

# Only what the job made, in case the folder was there before.
clear_folder() {
  rm -f "$HETOOL_FOLDER"/{arguments,[1-9]*.ct,*.status,*.log}
  rmdir --ignore-fail-on-non-empty "$HETOOL_FOLDER"
}
