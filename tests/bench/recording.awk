# Turns the records of tests/bench/run -r into a table, with geometric means for each group.
# A record is as for report.awk; a recording's also has the size of its file.

function print_means() {
    if (count > 1) {
        printf "%-36s | %7.2f %7.2f | %7.2f\n", "geometric mean of " group, exp(logs["plain"] / count),
               exp(logs["HotSpot"] / count), exp(logs["replay"] / count)
    }
    count = 0
    delete logs
}

function print_row(name,    ratio, column) {
    ratio["plain"] = seconds["recording"] / seconds["vitro"]
    ratio["HotSpot"] = seconds["recording"] / seconds["default"]
    ratio["replay"] = busy["replay"] / busy["recording"]
    printf "%-18s %8.3f %8.1f | %7.2f %7.2f | %7.2f\n", name, seconds["recording"], bytes / 1e6,
           ratio["plain"], ratio["HotSpot"], ratio["replay"]
    for (column in ratio) {
        logs[column] += log(ratio[column])
    }
    count++
    delete seconds
    delete busy
}

function keep_least(figures, vm, figure) {
    if (!(vm in figures) || figure < figures[vm]) {
        figures[vm] = figure
    }
}

BEGIN {
    printf "%-18s %17s | %15s | %s\n", "", "Recording", "Its time against", "Replay's processor time"
    printf "%-18s %8s %8s | %7s %7s | %s\n", "", "seconds", "MB", "plain", "HotSpot", "against the recording's"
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
    keep_least(seconds, $3, processor_time ? $5 + $6 : $4 / 1e6)
    keep_least(busy, $3, $5 + $6)
    bytes = $3 == "recording" ? $8 : bytes
}

END {
    print_means()
}
