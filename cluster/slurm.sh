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
[[ $out != -* ]] || out=./$out
cpus=${CPUS:-1}
# The count is in the name, so that the parts of a job that was cut otherwise stay apart.
parts=$out.parts-$shards

refuse() {
    printf 'error: %s\n  help: %s\n' "$1" "$2" >&2
    exit 2
}

battlesim=$(command -v "${BATTLESIM:-battlesim}") || refuse "battlesim is not on the path" "set BATTLESIM"
command -v sbatch >/dev/null || refuse "sbatch is not on the path" "run this on a node that can submit jobs"
[[ $cpus =~ ^[1-9][0-9]*$ ]] || refuse "CPUS is '$cpus'" "give a number of cores"
[[ $out != *\\* ]] || refuse "Slurm cannot name a log after $out" "leave out the backslash"
[[ $out != */ && ! -d $out ]] || refuse "$out is a folder" "name a file inside it"
force=
for flag; do
    [[ $flag != --force ]] || force=--force
done
if [[ ! $force && -s $out && ! -f $out.meta.json ]]; then
    refuse "$out is not an earlier result, and the merge would replace it" "name another file, or give --force"
fi
if [[ ! $force && -s $out.partial ]]; then
    refuse "$out.partial holds interrupted rows, and the merge would discard them" \
        "finish that job with --resume, or give --force"
fi

# Before anything is queued, the job's first millionth is played here, with the flags that the tasks will have.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
trial_parts=1000000
try() { "$battlesim" "$@" --shard "1/$trial_parts" --out "$trial/1.csv" --resume --threads 1 </dev/null >/dev/null; }
try "$@" || exit

# A task refuses the interrupted rows of another job. So does the trial, when it is given their note as its own.
for rows in "$parts"/*.csv.partial; do
    [[ -s $rows ]] || continue
    echo >"$trial/1.csv.partial"
    if ! sed -E "s/^( *\"part\": )[0-9]+/\11/; s/^( *\"of\": )[0-9]+/\1$trial_parts/" "${rows%.partial}.job.partial" \
        >"$trial/1.csv.job.partial" || ! try "$@" 2>/dev/null; then
        refuse "$rows holds the interrupted rows of another job" \
            "submit that job again to finish it, or give --force, or delete its parts with: rm -r $(printf %q "$parts")"
    fi
done
mkdir -p "$parts"

# Each task resumes, so one that is requeued or submitted again goes on from its last row.
# In the name of a log, Slurm reads %% as a percent sign.
array=$(
    sbatch --parsable --job-name battlesim --array "1-$shards" --cpus-per-task "$cpus" --requeue \
        --output "${parts//%/%%}/%a.log" --open-mode append /dev/stdin "$parts" "$shards" "$battlesim" "$@" <<'TASK'
#!/bin/sh
parts=$1 shards=$2 task=$SLURM_ARRAY_TASK_ID
shift 2
exec "$@" --shard "$task/$shards" --out "$parts/$task.csv" --resume --threads "$SLURM_CPUS_PER_TASK"
TASK
)
array=${array%%;*}

merge=$(
    sbatch --parsable --job-name battlesim-merge --dependency "afterok:$array" --kill-on-invalid-dep yes \
        --output "${out//%/%%}.log" /dev/stdin "$parts" "$out" "$battlesim" "$force" <<'MERGE'
#!/bin/sh
exec "$3" merge "$1"/*.csv --out "$2" --threads 1 ${4:+"$4"}
MERGE
)
echo "The shards are job $array, and the merge is job ${merge%%;*}. Its summary will be in $out.log."
