#!/usr/bin/env bash
# Run once on a new cluster: shows each rank's device, checks every back end against the known
# answers, and times a write in FOLDER. It compares the file with a digest that no disk has touched,
# and has each node read all of it. Then it runs the benchmark, if given its command.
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
# If a rank crashes, srun ends the others after a minute. They would otherwise wait for it for ever.
export SLURM_WAIT=${SLURM_WAIT:-60}
read -ra launch <<<"${RANDGRID_LAUNCHER:-srun --mpi=pmix}"
file=${1:?give a FOLDER on the file system to be tried}/randgrid-check-$SLURM_JOB_ID.h5
shift
trap 'rm -f "$file" "$file.partial"' EXIT
recipe=(--seed 1 --distribution normal --nb $((SLURM_NTASKS * ${MIB_PER_RANK:-1024})) --nt 256 --np 512)

"${launch[@]}" "$randgrid" devices
"${launch[@]}" "$randgrid" selftest
"${launch[@]}" "$randgrid" generate "$file" "${recipe[@]}"
"${launch[@]}" "$randgrid" verify "$file"

digest=$("${launch[@]}" "$randgrid" digest "${recipe[@]}" --quiet)
for node in $(scontrol show hostnames); do
    on_node=("${launch[@]}" -n 1 --host "$node")
    [[ ${launch[0]} != *srun ]] || on_node=("${launch[@]}" --nodes=1 --ntasks=1 --nodelist="$node")
    echo "From $node:"
    stored=$("${on_node[@]}" "$randgrid" info "$file" --json)
    if [[ $stored != *"\"digest\": \"$digest\""* ]]; then
        echo "WRONG: the digest should be $digest, and $node sees $stored" >&2
        exit 1
    fi
    "${on_node[@]}" "$randgrid" verify "$file" --quick
done
if (($# > 0)); then
    "$@"
fi
