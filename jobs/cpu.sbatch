#!/usr/bin/env bash
# CPUs only. A few ranks on each node are enough to outrun most file systems.
#
#     sbatch [--nodes=N] cpu.sbatch FILE RECIPE...
#
#SBATCH --job-name=randgrid
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=300M
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@120
set -euo pipefail
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1} # which srun does not inherit in Slurm 22.05
# If a rank crashes, srun ends the others after a minute. They would otherwise wait for it for ever.
export SLURM_WAIT=${SLURM_WAIT:-60}
read -ra launch <<<"${RANDGRID_LAUNCHER:-srun --mpi=pmix}"

# Last, so that the job's exit code is randgrid's: 75 means submit the same job again.
exec "${launch[@]}" "${RANDGRID:-randgrid}" generate "$@" --backend cpu
