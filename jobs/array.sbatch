#!/usr/bin/env bash
# Replicates of one dataset or study, one for each task of a job array: task N writes PREFIX-N.h5 with
# --replicate N. Submitting again resumes the unfinished files and leaves the others alone.
#
#     sbatch [--array=1-100] array.sbatch PREFIX RECIPE...
#
#SBATCH --job-name=randgrid
#SBATCH --array=1-8
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --time=00:30:00
#SBATCH --signal=USR1@120
set -euo pipefail
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1} # which srun does not inherit in Slurm 22.05
# If a rank crashes, srun ends the others after a minute. They would otherwise wait for it for ever.
export SLURM_WAIT=${SLURM_WAIT:-60}
read -ra launch <<<"${RANDGRID_LAUNCHER:-srun --mpi=pmix}"
prefix=${1:?give a PREFIX and a recipe}
shift

exec "${launch[@]}" "${RANDGRID:-randgrid}" generate "$prefix-$SLURM_ARRAY_TASK_ID.h5" \
    --replicate "$SLURM_ARRAY_TASK_ID" "$@"
