#!/usr/bin/env bash
# Keeps what a released binary makes, in a new folder named after its version. It needs iconv, jq and xxhsum.
set -euo pipefail
export LC_ALL=C
(($# == 2)) || { echo "usage: $0 BINARY SCENARIOS_FOLDER" >&2; exit 2; }
binary=$(realpath "$1")
scenarios=$(realpath "$2")
formats=$(realpath "$(dirname "$0")")
release=$formats/$("$binary" --version | awk 'NR == 1 { print $2 }')
[[ ! -e $release ]] || { echo "$release exists, and a released set is never made again" >&2; exit 2; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$formats/inputs" "$scratch/release"
cp -R "$scenarios" "$scratch/release/scenarios"
cd "$scratch/release"

# Runs the binary, and shows what it says only if it fails.
quietly() {
    "$binary" "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2; return 1; }
}

# Adds a line to rows.txt for a command: its rule set, that one's revision, and the digest of its rows.
record_rows() {
    local rules digest
    rules=$("$binary" "$@" --out "$scratch/rows.csv" --json 2>/dev/null | jq -r '"\(.rules) \(.revision)"')
    digest=$(xxhsum -H3 <"$scratch/rows.csv" | grep -oE '[0-9a-f]{16}')
    echo "$rules $digest $*" >>rows.txt
}

freeze_scenarios() {
    local file
    for file in scenarios/*.toml scenes/*.toml; do record_rows run "$file" --runs 20; done
    for file in scenarios/campaigns/*.toml; do record_rows campaign "$file" --runs 5; done
    record_rows sweep scenes/dma-duel.toml --design design.csv --runs 20
    record_rows sweep scenes/dma-duel.toml --vary units.knight.attack=2..9 --vary units.peasant.cost=0..0.2 --sample 4 --runs 20
    record_rows run scenes/dma-duel.toml --precision 0.05
}

freeze_rosters() {
    local encoding file
    for encoding in utf-8 utf-16le utf-16be; do
        { printf '\xef\xbb\xbf'; sed 's/$/\r/' rosters/clean.csv; } | iconv -f utf-8 -t $encoding >rosters/saved-$encoding-marked.csv
    done
    quietly price rosters/dma.toml --budget 6 --runs 20 --write-roster rosters/saved-by-price.csv
    quietly price rosters/dma.toml --budget 6 --runs 20 --write-roster rosters/saved-by-price.toml
    for file in rosters/{clean.csv,ignored-columns.csv,workbook.xlsx,saved-*.csv,saved-*.toml}; do
        record_rows run rosters/dma.toml --set "roster=${file#*/}" --runs 20
    done

    # A code page holds only one of the two names.
    sed 's/Légère/лучник/' rosters/clean.csv | tr ,. ';,' | iconv -f utf-8 -t windows-1251 >rosters/windows-1251.csv
    record_rows run rosters/dma.toml --set roster=windows-1251.csv --set sides.blue.groups.a.unit=лучник --runs 20
    sed 's/рыцарь/Écuyer/' rosters/clean.csv | tr ,. ';,' | iconv -f utf-8 -t windows-1252 >rosters/windows-1252.csv
    record_rows run rosters/dma.toml --set roster=windows-1252.csv --set sides.red.groups.a.unit=Écuyer --runs 20

    record_rows run rosters/skirmish.toml --runs 20
    record_rows run rosters/napoleonic.toml --runs 20
}

freeze_replays() {
    local scene name
    for scene in scenes/*.toml; do
        name=replays/$(basename "$scene" .toml)
        quietly replay "$scene" --seed "$(sed -n 's/^# seed //p' "$scene")" --save "$name.replay"
    done
    quietly replay series.toml --battle 2 --set units.spearman.attack=6 --save replays/campaign.replay
    quietly replay uncertain.toml --run 1 --save replays/uncertain.replay
    for name in replays/*.replay; do "$binary" replay "$name" --json >"${name%.replay}.jsonl"; done
}

freeze_baselines() {
    quietly baseline scenes/dma-duel.toml --runs 1000 --seed 3 --set units.knight.attack=7 --out baselines/dma.json
    quietly baseline rosters/dma.toml --runs 200 --set roster=ignored-columns.csv --out baselines/dma-roster.json
    quietly baseline rosters/skirmish.toml --runs 200 --out baselines/skirmish.json
    quietly baseline rosters/napoleonic.toml --runs 200 --out baselines/napoleonic.json
    quietly baseline swamp --runs 200 --out baselines/built-in.json
    quietly baseline - --runs 200 --out baselines/standard-input.json <market.toml
}

# Keeps a command's job in jobs/NAME: finished, in so many parts, and interrupted.
freeze_job() {
    local folder=jobs/$1 parts=$2 part
    shift 2
    quietly "$@" --runs 6 --out "$folder/finished.csv"
    for ((part = 1; part <= parts; part++)); do
        quietly "$@" --runs 6 --shard "$part/$parts" --out "$folder/part-$part.csv"
    done

    # A limit on the size of files stops the job in mid-row. Only its first rows are kept, to save room.
    (trap '' XFSZ; ulimit -f 32; "$binary" "$@" --runs 800 --out "$folder/interrupted.csv" >/dev/null 2>&1) || true
    [[ -s $folder/interrupted.csv.job.partial ]] || { echo "$folder was not interrupted" >&2; return 1; }
    truncate --size 2000 "$folder/interrupted.csv.partial"
    record_rows "$@" --runs 800
    tail -n 1 rows.txt >"$folder/interrupted.txt"
}

# A table of each analysis that reads a scenario in a way of its own, with its meta file.
freeze_analyses() {
    quietly compare scenes/dma-duel.toml --with units.knight.attack=2 --runs 30 --out analyses/compare.csv
    quietly solve scenes/dma-duel.toml --for units.knight.attack=1..20 --side red --runs 100 --summary analyses/solve.csv
    quietly price market.toml --budget 16 --fields scenes/dma-duel.toml --runs 30 --summary analyses/price.csv
}

freeze_scenarios
freeze_rosters
freeze_replays
freeze_baselines
freeze_job dma-run 2 run scenes/dma-duel.toml --seed 5 --set units.knight.attack=7
freeze_job dma-sweep 3 sweep rosters/dma.toml --seed 5 --vary field.terrain=steppe,swamp
freeze_job skirmish 1 run rosters/skirmish.toml --seed 5
freeze_job napoleonic 1 run rosters/napoleonic.toml --seed 5
freeze_job uncertain 2 run uncertain.toml --seed 5
freeze_job campaign 2 campaign series.toml --seed 5
freeze_job built-in 2 run swamp --seed 5
freeze_analyses
mv "$scratch/release" "$release"
