#!/usr/bin/env bash
# A job longer than its time limit. Five minutes before the limit Slurm sends SIGUSR1, randgrid
# stops at a checkpoint, and the job queues itself again until the file is whole.
#
#     sbatch [--nodes=N] [--gpus-per-task=1] requeue.sbatch FILE RECIPE...
#
#SBATCH --job-name=randgrid
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1} # which srun does not inherit in Slurm 22.05
# If a rank crashes, srun ends the others after a minute. They would otherwise wait for it for ever.
export SLURM_WAIT=${SLURM_WAIT:-60}
read -ra launch <<<"${RANDGRID_LAUNCHER:-srun --mpi=pmix}"

"${launch[@]}" "${RANDGRID:-randgrid}" generate "$@" &
launcher=$!
# With mpirun the signal is sent to this script, and it cuts the first wait short.
trap 'kill -USR1 "$launcher"; was_signalled=1' USR1
status=0
wait "$launcher" || status=$?
if [[ -v was_signalled ]]; then
    status=0
    wait "$launcher" || status=$?
fi
if ((status == 75)); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
