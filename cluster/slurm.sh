#!/usr/bin/env bash
# Submits a `run` or a `sweep` to Slurm as an array of shards, and a merge that waits for them all.
#
#   cluster/slurm.sh SHARDS FILE.csv run agincourt --runs 1000000
#
# BATTLESIM names the program, if it is not on the path. CPUS is the cores of each task, 1 by default.
# sbatch reads the rest itself: SBATCH_PARTITION, SBATCH_ACCOUNT, SBATCH_TIMELIMIT and so on.
set -euo pipefail

if (($# < 4)) || [[ ! $1 =~ ^[1-9][0-9]*$ || ! $3 =~ ^(run|sweep)$ ]]; then
    echo "usage: $0 SHARDS FILE.csv run|sweep SCENARIO [FLAG...]" >&2
    exit 2
fi
shards=$1 out=$2
shift 2
battlesim=$(command -v "${BATTLESIM:-battlesim}") || { echo "battlesim is not on the path; set BATTLESIM" >&2; exit 2; }
# The count is in the name, so that the parts of a job that was cut otherwise stay apart.
parts=$out.parts-$shards
mkdir -p "$parts"

# Each task resumes, so one that is requeued or submitted again goes on from its last row.
array=$(
    sbatch --parsable --job-name battlesim --array "1-$shards" --cpus-per-task "${CPUS:-1}" --requeue \
        --output "$parts/%a.log" --open-mode append /dev/stdin "$parts" "$shards" "$battlesim" "$@" <<'TASK'
#!/bin/sh
parts=$1 shards=$2 task=$SLURM_ARRAY_TASK_ID
shift 2
exec "$@" --shard "$task/$shards" --out "$parts/$task.csv" --resume --threads "$SLURM_CPUS_PER_TASK"
TASK
)
array=${array%%;*}

merge=$(
    sbatch --parsable --job-name battlesim-merge --dependency "afterok:$array" --kill-on-invalid-dep yes \
        --output "$out.log" /dev/stdin "$parts" "$out" "$battlesim" <<'MERGE'
#!/bin/sh
exec "$3" merge "$1"/*.csv --out "$2" --threads 1
MERGE
)
echo "The shards are job $array, and the merge is job ${merge%%;*}. Its summary will be in $out.log."
