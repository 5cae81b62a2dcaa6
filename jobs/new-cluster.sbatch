#!/usr/bin/env bash
# Run once on a new cluster: shows each rank's device, checks every back end against the known
# answers, times a write and a verification in FOLDER, and runs the benchmark if given its command.
#
#     sbatch [--gpus-per-task=1] new-cluster.sbatch FOLDER [python3 bench/run.py BUILD ...]
#
#SBATCH --job-name=randgrid-check
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=2
#SBATCH --time=00:30:00
set -euo pipefail
randgrid=${RANDGRID:-randgrid}
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1} # which srun does not inherit in Slurm 22.05
file=${1:?give a FOLDER on the file system to be tried}/randgrid-check-$SLURM_JOB_ID.h5
shift
trap 'rm -f "$file" "$file.partial"' EXIT

srun --mpi=pmix "$randgrid" devices
srun --mpi=pmix "$randgrid" selftest
srun --mpi=pmix "$randgrid" generate "$file" --seed 1 --distribution normal \
    --nb $((SLURM_NTASKS * ${MIB_PER_RANK:-1024})) --nt 256 --np 512
srun --mpi=pmix "$randgrid" verify "$file"
if (($# > 0)); then
    "$@"
fi
