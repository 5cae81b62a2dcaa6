#!/usr/bin/env bash
# Runs a one-node Slurm with four fake GPUs until standard input closes. Start it as root, in a
# network namespace of its own:  unshare --net slurm.sh FOLDER
set -euo pipefail
folder=$1
export SLURM_CONF=$folder/slurm.conf
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir -p "$folder"/{state,spool}
for gpu in 0 1 2 3; do mknod "$folder/gpu$gpu" c 1 3; done
echo "Name=gpu File=$folder/gpu[0-3]" >"$folder/gres.conf"
echo "CgroupPlugin=cgroup/v1" >"$folder/cgroup.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=$folder/munge.sock,cred_expire=10
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=pmix
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=10
GresTypes=gpu
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=16 RealMemory=8000 Gres=gpu:4
PartitionName=only Nodes=ALL Default=YES State=UP
END

daemons=()
trap 'kill "${daemons[@]}"; wait' EXIT
(umask 077 && head -c 128 /dev/urandom >"$folder/munge.key")
munged --foreground --force --key-file="$folder/munge.key" --socket="$folder/munge.sock" \
    --pid-file="$folder/munge.pid" --seed-file="$folder/munge.seed" &>"$folder/munge.log" &
daemons+=($!)
for _ in {1..100}; do [[ -S $folder/munge.sock ]] || sleep 0.1; done
slurmctld -D -c &>"$folder/slurmctld.log" &
daemons+=($!)
slurmd -D &>"$folder/slurmd.log" &
daemons+=($!)
for _ in {1..100}; do
    [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]] && break
    sleep 0.3
done
sinfo --noheader --format=%t
read -r || true
scancel --user=root
