# Turns the records of tests/bench/run into a table, with geometric means for each group.
# A record is GROUP NAME VM MICROSECONDS USER SYSTEM KIBIBYTES, or GROUP NAME "finished".

function print_means(    i) {
    if (count > 1) {
        printf "%-34s", "geometric mean of " group
        for (i = 1; i <= peer_count; i++) {
            printf " | %8s %6.2f %6.2f", "", exp(time_logs[i] / count), exp(memory_logs[i] / count)
        }
        print ""
    }
    count = 0
    delete time_logs
    delete memory_logs
}

function print_row(name,    i, time_ratio, memory_ratio) {
    printf "%-18s %8.3f %6.0f", name, seconds["vitro"], memory["vitro"] / 1024
    for (i = 1; i <= peer_count; i++) {
        time_ratio = seconds["vitro"] / seconds[peer[i]]
        memory_ratio = memory["vitro"] / memory[peer[i]]
        time_logs[i] += log(time_ratio)
        memory_logs[i] += log(memory_ratio)
        printf " | %8.3f %6.2f %6.2f", seconds[peer[i]], time_ratio, memory_ratio
    }
    print ""
    count++
    delete seconds
    delete memory
}

BEGIN {
    peer_count = split(peers, peer)
    printf "%-18s %15s", "", "Vitro"
    for (i = 1; i <= peer_count; i++) {
        printf " | %22s", "HotSpot " peer[i]
    }
    printf "\n%-18s %8s %6s", "", "seconds", "MiB"
    for (i = 1; i <= peer_count; i++) {
        printf " | %8s %6s %6s", "seconds", "time", "memory"
    }
    print ""
}

$1 != group {
    print_means()
    group = $1
}

$3 == "finished" {
    print_row($2)
    next
}

{
    taken = processor_time ? $5 + $6 : $4 / 1e6
    if (!($3 in seconds) || taken < seconds[$3]) {
        seconds[$3] = taken
    }
    if (!($3 in memory) || $7 < memory[$3]) {
        memory[$3] = $7
    }
}

END {
    print_means()
}
