#!/usr/bin/env bash
# For Linux.
# Records what a release writes and accepts, for tests/cli/releases.rs. Run it once for each release:
#
#   tests/compat/record.sh COMMIT BINARY
set -euo pipefail
cd "$(dirname "$0")/../.."
binary=$(realpath "$2")
folder=tests/compat/$1
mkdir "$folder"
git archive "$1" scenarios | tar -xC "$folder"
cd "$folder"
f() { "$binary" "$@"; }

# The large baselines have the same format as the small ones, and would slow the tests.
find scenarios -name '*.baseline.csv' -size +40k -delete

for game in grinweld helbreath stoneshard custom; do
    f init "games/$game" --rules "$game" --quiet
    (
        cd "games/$game"
        f run --fights 200 --out results --no-distributions --no-report --quiet >/dev/null
        f check --fights 2000 --accept --undecided pass --quiet >/dev/null
    )
done

duel=(scenarios/grinweld/reference.toml --fights 20 --quiet)
vary=(--vary monsters.ogre.power=419:421)
f run "${duel[@]}" --out whole --per-fight --xlsx >/dev/null
f run "${duel[@]}" --shard 1/2 --out shards/1
f run "${duel[@]}" --shard 2/2 --out shards/2
mkdir reports
f check "${duel[@]}" --junit reports/a.xml --markdown reports/a.md --json reports/a.json --html reports/a.html >/dev/null

for command in $(f --help | sed -n '/^Commands:/,/^$/p' | awk '/^  [a-z]/ && $1 != "help" { print $1 }'); do
    echo "$command" $(f "$command" --help | grep -oE '^ +(-[a-z], )?--[a-z-]+' | tr -d ,)
done >flags.txt

columns() { echo "$* --format csv: $(f "$@" --format csv | sed -n 1p)"; }
{
    columns run "${duel[@]}" --out discarded --label a --sweep seed=1,2
    columns explain "${duel[0]}"
    columns replay "${duel[@]}"
    columns compare "${duel[@]}" --set heroes.knight.str+=1
    columns compare "${duel[@]}" --set heroes.knight.str+=1 --causes
    columns weights "${duel[@]}" --of heroes.knight.str
    columns check "${duel[@]}" --no-baseline
    columns tune "${duel[@]}" "${vary[@]}"
    columns ranges "${duel[@]}" "${vary[@]}"
} >columns.txt
rm -r discarded
