#!/bin/bash
# The limits of control groups, in both versions, read from files that stand in for the kernel's.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

export FAKE_ROOT=$scratch/root
processors=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)

# member_of LINES: starts afresh, with this /proc/self/cgroup.
member_of() {
    rm -rf "$FAKE_ROOT"
    mkdir -p "$FAKE_ROOT/proc/self"
    printf '%s\n' "$@" > "$FAKE_ROOT/proc/self/cgroup"
}

# setting FILE LINE...
setting() {
    local file=$FAKE_ROOT/sys/fs/cgroup/$1
    mkdir -p "${file%/*}"
    printf '%s\n' "${@:2}" > "$file"
}

sees() {
    expect_output "$1" env LD_PRELOAD=libfake_root.so LD_LIBRARY_PATH="$BUILD/tests/lib" \
        "$VITRO" "${@:2}" -cp "$CLASSES/system" Machine
}

member_of 0::/pod/app
setting pod/app/memory.max max
setting pod/app/cpu.max 'max 100000'
setting pod/memory.max $((1 << 30))
sees "256 MiB, $processors"
sees "512 MiB, $processors" -XX:MaxRAMFraction=2
sees "768 MiB, $processors" -XX:MaxRAMPercentage=75
setting pod/cpu.max '50000 100000'
sees '256 MiB, 1'
sees '256 MiB, 7' -XX:ActiveProcessorCount=7
sees "64 MiB, $processors" -XX:-UseContainerSupport -Xmx64m
setting pod/cpu.max '110000 100000'
sees "256 MiB, $((processors < 2 ? processors : 2))"

# A container sees its path on the host, but has only its own group, at the mount's root.
no_limit=9223372036854771712
member_of 4:memory:/docker/one 2:cpu,cpuacct:/docker/one
setting memory/memory.limit_in_bytes $((1 << 30))
setting memory/memory.stat 'cache 0' "hierarchical_memory_limit $((1 << 30))"
setting cpu/cpu.cfs_quota_us -1
setting cpu/cpu.cfs_period_us 100000
sees "256 MiB, $processors"
setting cpu/cpu.cfs_quota_us 100000
sees '256 MiB, 1'
setting memory/memory.limit_in_bytes $no_limit
setting memory/memory.stat 'cache 0' "hierarchical_memory_limit $((600 << 20))" "hierarchical_memsw_limit $no_limit"
sees '150 MiB, 1'
