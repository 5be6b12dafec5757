#!/usr/bin/env bash
# Submits a run as a Slurm job array, and a job that merges its shards.
#
#   slurm.sh SHARDS OUT SCENARIO [flags of `fightlab run`]
#   slurm.sh 64 results/big big.toml --fights 1e11
#   TASKS=3,17 slurm.sh 64 results/big big.toml --fights 1e11
#
# It is for Linux. With TASKS it submits only those tasks, and the merge.
# The nodes must share this folder and have `fightlab` on their PATH. Shards and logs go to OUT.shards.
#
#SBATCH --nodes=1
#SBATCH --cpus-per-task=2
#SBATCH --mem=1G
#SBATCH --time=01:00:00
set -euo pipefail

usage="usage: slurm.sh SHARDS OUT SCENARIO [FLAG]..."
count=${1:?$usage}
out=${2:?$usage}
: "${3:?$usage}"
out=${out%/}
shards=$out.shards

case ${FIGHTLAB_STEP:-submit} in
submit)
    mkdir -p "$shards"
    name="fightlab $out"
    array=$(FIGHTLAB_STEP=shard sbatch --parsable --export=ALL --job-name="$name" \
        --array="${TASKS:-1-$count}" --output="$shards/%a.log" "$0" "$@")
    array=${array%%;*}
    # If a task fails, this merge is cancelled. `singleton` makes the next one wait for the tasks that still run.
    merge=$(FIGHTLAB_STEP=merge sbatch --parsable --export=ALL --job-name="$name" \
        --dependency="afterok:$array,singleton" --kill-on-invalid-dep=yes \
        --output="$shards/merge.log" "$0" "$@")
    echo "array $array merge ${merge%%;*}"
    ;;
shard)
    task=$SLURM_ARRAY_TASK_ID
    exec fightlab run "${@:3}" --shard "$task/$count" --out "$shards/$task-of-$count" \
        --threads "$SLURM_CPUS_PER_TASK"
    ;;
merge)
    exec fightlab merge "$shards"/*-of-"$count" --out "$out" --threads "$SLURM_CPUS_PER_TASK"
    ;;
esac
