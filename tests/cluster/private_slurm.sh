# shellcheck shell=bash
# start_slurm runs a Slurm of one node until the script exits. It listens only on the loopback address, has its
# own ports and its own munge, and touches no other installation.

start_slurm() {
  # The name of a socket has to be short.
  slurm_folder=$(mktemp -d /tmp/hetool-slurm.XXXXXX)
  slurm_daemons=()
  trap stop_slurm EXIT
  local host user ports
  host=$(hostname -s)
  user=$(id -un)
  read -ra ports < <(python3 -c '
import socket
print(*(server.getsockname()[1] for server in [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]))')

  export SLURM_CONF=$slurm_folder/slurm.conf PATH=$PATH:/usr/sbin
  mkdir "$slurm_folder"/{state,spool}
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$slurm_folder/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$slurm_folder/state
SlurmdSpoolDir=$slurm_folder/spool
SlurmctldPidFile=$slurm_folder/slurmctld.pid
SlurmdPidFile=$slurm_folder/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
END
  mungekey --create --keyfile "$slurm_folder/munge.key"
  start_daemon munged --foreground --force --socket "$slurm_folder/munge.socket" --key-file "$slurm_folder/munge.key" \
    --pid-file "$slurm_folder/munged.pid" --seed-file "$slurm_folder/munge.seed"
  wait_until test -S "$slurm_folder/munge.socket"
  start_daemon slurmctld -D
  start_daemon slurmd -D
  wait_until is_idle
}

start_daemon() {
  "$@" &>"$slurm_folder/$1.log" &
  slurm_daemons+=($!)
}

is_idle() { [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]]; }

wait_until() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || die "Slurm did not start: $(tail -n 10 "$slurm_folder"/*.log)"
    sleep 0.2
  done
}

stop_slurm() {
  kill "${slurm_daemons[@]}" 2>/dev/null || true
  wait "${slurm_daemons[@]}" || true
  rm -rf "$slurm_folder" "$WORK_DIR"
}
