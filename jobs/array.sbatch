#!/usr/bin/env bash
# A dataset for each task of a job array: task N writes PREFIX-N.h5 with --seed N. MRG32k3a's seeds
# never overlap. Submitting again resumes the unfinished files and leaves the others alone.
#
#     sbatch [--array=1-100] array.sbatch PREFIX RECIPE...      (the recipe without its seed)
#
#SBATCH --job-name=randgrid
#SBATCH --array=1-8
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --time=00:30:00
#SBATCH --signal=USR1@120
set -euo pipefail
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1} # which srun does not inherit in Slurm 22.05
prefix=${1:?give a PREFIX and a recipe}
shift

srun --mpi=pmix "${RANDGRID:-randgrid}" generate "$prefix-$SLURM_ARRAY_TASK_ID.h5" \
    --seed "$SLURM_ARRAY_TASK_ID" "$@"
