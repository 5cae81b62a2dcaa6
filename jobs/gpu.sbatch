#!/usr/bin/env bash
# One GPU per task, over several nodes. Options given to sbatch override those below.
#
#     sbatch [--nodes=N] gpu.sbatch FILE RECIPE...
#
#SBATCH --job-name=randgrid
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=2
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@120
set -euo pipefail
randgrid=${RANDGRID:-randgrid}
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1} # which srun does not inherit in Slurm 22.05
# If a rank crashes, srun ends the others after a minute. They would otherwise wait for it for ever.
export SLURM_WAIT=${SLURM_WAIT:-60}
read -ra launch <<<"${RANDGRID_LAUNCHER:-srun --mpi=pmix}"

"${launch[@]}" "$randgrid" devices --backend cuda
# Last, so that the job's exit code is randgrid's: 75 means submit the same job again.
exec "${launch[@]}" "$randgrid" generate "$@" --backend cuda
