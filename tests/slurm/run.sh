#!/usr/bin/env bash
# Runs docs/clusters/slurm.sh on a one-node Slurm cluster, kills one task, submits it again, and compares the merged
# files with a single run's. It is not part of `cargo test`. On Debian, as root:
#
#   apt-get install --no-install-recommends slurm-wlm munge iproute2
#   cargo build --release && tests/slurm/run.sh [PATH OF fightlab] [FIGHTS]
#
# The cluster lives in a temporary folder and in namespaces of its own. Its only network is loopback, it touches no
# Slurm that the machine may have, and its daemons end with this script.
set -euo pipefail

if [ $$ != 1 ]; then
    exec unshare --net --uts --pid --mount-proc --fork --kill-child bash "$0" "$@"
fi

project=$(realpath "$(dirname "$0")/../..")
program=$(realpath "${1:-$project/target/release/fightlab}")
# Enough that a task lasts a few seconds, in which to kill it.
fights=${2:-40M}
root=$(mktemp -d)
cd "$root"

fail() {
    echo "FAILED: $1. The logs are in $root" >&2
    exit 1
}

# Waits up to so many seconds for a command to succeed.
await() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@" >/dev/null 2>&1; do
        [ $SECONDS -lt $deadline ] || fail "gave up waiting for: $*"
        sleep 0.1
    done
}

node_is_idle() { [ "$(sinfo --noheader --format=%T)" = idle ]; }
queue_is_empty() { local jobs && jobs=$(squeue --noheader) && [ -z "$jobs" ]; }
state_of() { squeue --noheader --states=all --jobs="$1" --format=%T; }

ip link set lo up
# With only 127.0.0.1, glibc tells Slurm that there is no IPv4.
ip address add 127.0.0.2/8 dev lo
hostname localhost
chmod 755 .
mkdir bin state spool
cp "$program" bin/fightlab
export PATH=$root/bin:$PATH SLURM_CONF=$root/slurm.conf

cat >slurm.conf <<CONF
ClusterName=fightlab
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$root/munge.socket
StateSaveLocation=$root/state
SlurmdSpoolDir=$root/spool
SlurmctldPidFile=$root/slurmctld.pid
SlurmdPidFile=$root/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
# Room for two tasks at once, whatever the machine has.
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=4096
PartitionName=all Nodes=ALL Default=YES
CONF

mungekey --create --keyfile=munge.key
munged --foreground --key-file="$root/munge.key" --socket="$root/munge.socket" \
    --pid-file="$root/munged.pid" --seed-file="$root/munged.seed" >munged.log 2>&1 &
daemons=($!)
await 30 test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N localhost >slurmd.log 2>&1 &
daemons+=($!)
await 30 node_is_idle
echo "$(sinfo --version) is up"

run=("$project/scenarios/grinweld/reference.toml" --fights "$fights" --label "on a cluster")
submit() { "$project/docs/clusters/slurm.sh" 4 merged "${run[@]}"; }

read -r _ array _ merge < <(submit)
await 300 compgen -G 'merged.shards/3-of-4/.fightlab-stage-*/shard.jsonl'
scancel --batch --signal=KILL "${array}_3"
await 300 queue_is_empty
echo "Task 3 was killed while it played: $(state_of "${array}_3"). The merge job: $(state_of "$merge")"
[ ! -e merged.shards/3-of-4/shard.jsonl ] || fail "task 3 left a shard; if it had finished, give more fights"
[ ! -e merged ] || fail "there are results without task 3"
if fightlab merge merged.shards --out merged 2>refusal.log; then fail "merge took three shards of four"; fi
grep "shard 3/4 is missing" refusal.log || fail "merge did not name the missing shard"

read -r _ array _ merge < <(TASKS=3 submit)
await 300 queue_is_empty
echo "Task 3 again: $(state_of "${array}_3"). The merge job: $(state_of "$merge")"

fightlab run "${run[@]}" --out single --quiet >/dev/null
diff -r single merged || fail "the merged files differ from a single run's"
echo "Identical to a single run:" merged/*

kill "${daemons[@]}"
wait
cd / && rm -rf "$root"
