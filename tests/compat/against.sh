#!/usr/bin/env bash
# For Linux.
# Holds today's fightlab against that of an earlier commit, on every command and every scenario of that commit.
# All files, standard output and exit codes must be identical. Messages that differ are counted, and may.
#
#   tests/compat/against.sh --commit af5c74b [--quick] [PATTERN]
#
# --old and --new name binaries that are already built. --quick plays fewer scenarios, fights and formats.
# PATTERN keeps the command lines that match it.
set -euo pipefail
cd "$(dirname "$0")/../.."

commit=af5c74b old='' new='' quick='' pattern=.
while [ $# -gt 0 ]; do
    case $1 in
    --commit) commit=$2 && shift ;;
    --old) old=$(realpath "$2") && shift ;;
    --new) new=$(realpath "$2") && shift ;;
    --quick) quick=1 ;;
    *) pattern=$1 ;;
    esac
    shift
done

source=$PWD/target/compat/$(git rev-parse --short "$commit")
if [ ! -d "$source" ]; then
    mkdir -p "$source"
    git archive "$commit" | tar -xC "$source"
fi
if [ -z "$old" ]; then
    cargo build --release --locked --manifest-path "$source/Cargo.toml" --target-dir "$source/target"
    old=$source/target/release/fightlab
fi
if [ -z "$new" ]; then
    cargo build --release --locked --target-dir target
    new=$PWD/target/release/fightlab
fi

work=$PWD/target/compat/work
rm -rf "$work"
mkdir -p "$work/inputs"
cp -r "$source"/scenarios "$source"/tests/{signature,rosters,stored} "$work/inputs"
cases=0 failures=0 reworded=0

# Runs a line of shell for each binary, in a fresh copy of the inputs. `f` stands for the binary.
same() {
    grep -qE -- "$pattern" <<<"$1" || return 0
    cases=$((cases + 1))
    local side
    for side in old new; do
        cp -r "$work/inputs" "$work/run"
        (
            cd "$work/run"
            set +e
            f() { COLUMNS=${columns:-80} "${!side}" "$@"; echo "exit $?"; }
            eval "$1" >stdout.txt 2>"$work/$side.log"
        ) || true
        sed -i -E 's/took [0-9.]+[a-zµ]*s/took some time/' "$work/$side.log"
        mv "$work/run" "$work/$side"
    done
    if ! diff -r "$work/old" "$work/new" >"$work/diff"; then
        failures=$((failures + 1))
        echo "DIFFERS: $1"
        head -n 12 "$work/diff" | cut -c 1-240
    fi
    if ! diff "$work/old.log" "$work/new.log" >"$work/diff"; then
        reworded=$((reworded + 1))
        { echo "$1" && cat "$work/diff"; } >>"$work/messages.diff"
    fi
    rm -r "$work/old" "$work/new"
}

# Prints one cell of the first row of some CSV, by its column's name.
first() { awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i } NR == 2 && at { print $at }'; }

if [ "$quick" ]; then
    fights=300 most=3000 formats='table csv'
    scenarios='scenarios/grinweld/launch.toml scenarios/custom/d20.toml scenarios/helbreath/worked.toml signature/stoneshard.toml'
else
    fights=3000 most=40000 formats='table csv json markdown'
    scenarios=$(cd "$work/inputs" && echo scenarios/*/*.toml signature/*.toml)
fi

for scenario in $scenarios; do
    probe() { "$old" "$@" "$work/inputs/$scenario" --fights 50 --format csv --quiet 2>/dev/null; }
    summary=$(probe run --out "$work/probe")
    hero=$(first hero <<<"$summary") foe=$(first foe <<<"$summary") name=$(first matchup <<<"$summary")
    one="--hero '$hero' --foe '${foe%% + *}'"
    weights=$(eval probe weights "$one" --of foe --metric rounds_mean)
    path=$(first path <<<"$weights") value=$(first value <<<"$weights")
    more=$(awk "BEGIN { print $value * 2 + 2 }")
    play="$scenario --fights $fights"
    vary="--vary '$path=$value:$more' --max-fights $most"

    for format in $formats; do
        as="--format $format"
        same "f run $play $as"
        same "f run $play $as --hero '$hero' --sweep '$path=$value,$more' --sweep max_rounds=5,50"
        same "f explain $scenario $as"
        same "f replay $play $as $one --matchup '$name' --count 3"
        same "f compare $play $as --set '$path=$more' --set 'heroes.$hero.tags.changed=1' --set max_rounds=9 --html page.html"
        same "f weights $play $as $one --html page.html"
        same "f check $play $as --max-fights $most --junit a.xml --markdown a.md --json a.json --html page.html"
        same "f check $play $as --max-fights $most --set '$path=$more' --hero '$hero' --html page.html"
        same "f tune $play $as $vary --html page.html"
        same "f ranges $play $as $vary"
    done
    same "f run $play --out a --per-fight --xlsx --label old --csv-dialect excel-eu --hero '$hero'; f run a/run.json --out b --simd scalar --threads 1"
    same "columns=50; f run $play --precision 5% --seed 7; f explain $scenario $one; f replay $play $one --matchup '$name' --find longest"
    same "for i in 1 2 3; do f run $play --shard \$i/3 --out s/\$i; done; f merge s --out all --xlsx"
    same "f compare $play --set '$path=$more' --set max_rounds=9 --causes --format csv --metric ttk_mean,win_rate"
    same "f weights $play --hero '$hero' --mean --of constants --of '$path' --metric rounds_mean --points 2"
    same "f check $play --accept --max-fights $most --undecided pass"
    same "sed -i 's/^fights = .*/fights = $fights/' $scenario; f tune $scenario $vary --write"
done

launch=scenarios/grinweld/launch.toml duel=scenarios/grinweld/reference.toml
[ "$quick" ] || same "f check scenarios --json a.json; f run $launch; f ranges $launch"
same "f check scenarios signature --no-baseline --max-fights $most --markdown a.md"
same "f tune $launch --set 'monsters.*.power*=1.15' --max-fights $most --html page.html"
same "sed -i 's/power = 420/power = 300/' $duel; f tune $duel --vary monsters.ogre.power=100:900 --write; f ranges $duel --vary monsters.ogre.power=100:900 --format json"
same "f run $duel --fights 200 --sweep monsters.ogre.power=300:500:20 --sweep heroes.knight.str=100:200:10 --distributions --xlsx"
same "f compare $duel $launch --fights $fights --html page.html; f compare $launch $duel --fights $fights --format json"
same "f replay scenarios/stoneshard/builds.toml --hero shield_fighter --foe goon; f explain scenarios/stoneshard/builds.toml --foe wolf --format csv"
for game in grinweld helbreath stoneshard custom; do
    same "f init --rules $game; f run --fights $fights; f check --max-fights $most; f init"
    same "f merge stored/$game --out all"
done
for roster in $(cd "$work/inputs/rosters" && echo *.?sv); do
    same "sed -i 's/clean.csv/$roster/' rosters/scenario.toml; f run rosters/scenario.toml --fights $fights"
done
same "f schema; f schema --rules scenarios/custom/d20.rules; f --version; f --help"
same "for shell in bash zsh fish powershell; do f completions \$shell; done"
for command in run explain replay check compare weights tune ranges merge init schema; do
    same "f $command --help; f $command missing.toml/x --wrong"
done
for command in run explain replay check compare weights tune ranges; do
    same "f $command; f $command $duel --set wrong=1; f $command $duel --foe nobody; f $command $duel --set heroes.knight.vit=0"
done
same "echo mine >a.html; f check $duel --html a.html; f check $duel --json $launch; f weights $duel --html a.html; f run $duel --out a.html"

echo "$cases command lines, $failures with another result, $reworded with other messages (see target/compat/work/messages.diff)"
[ "$cases" -gt 0 ] && [ "$failures" = 0 ]
