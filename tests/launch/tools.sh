#!/bin/bash
# The JDK's jps, jstat, jcmd, jmap and jinfo see Vitro, and it leaves no files behind for them.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

started=()
trap 'kill -KILL "${started[@]}" 2> /dev/null || true; rm -rf "$scratch"' EXIT

# start OPTION...: sets $process, $data to its file, and $input, a line to which ends it.
start() {
    rm -f to from
    mkfifo to from
    "$VITRO" "$@" -cp "$CLASSES/launch" Watched an argument < to > from &
    process=$!
    started+=("$process")
    data=/tmp/hsperfdata_$(id -un)/$process
    exec {input}> to {output}< from
    read -r -t 60 -u "$output" _
}

finish() {
    echo >&"$input"
    wait "$process"
}

# expect_tool PATTERN TOOL ARGUMENT...: a line of its output matches.
expect_tool() {
    capture "${JAVA%java}$2" -J-XX:TieredStopAtLevel=1 "${@:3}"
    grep -qE -- "$1" <<< "$out"$'\n'"$err" || fail_command "expected a line like: $1"
}

# The file follows the VM by one sample, so this asks until it has the collection.
await_sample() {
    for _ in {1..100}; do
        capture "${JAVA%java}jstat" -J-XX:TieredStopAtLevel=1 -gccause "$process"
        [[ $out != *'System.gc()'* ]] || return 0
    done
    fail_command "expected the cause of the last collection"
}

start -Xmx200m -Xms200m -Xmn20m -agentlib:jdwp=transport=dt_socket,server=y,onjcmd=y,quiet=y
await_sample
expect_tool "^$process Watched an argument -Xmx200m" jps -mv
expect_tool "^$process Watched an argument$" jcmd -l
expect_tool '^ *2048.0 +2048.0 +0.0 +0.0 +16384.0 +[0-9.]+ +184320.0 +[1-9][0-9.]+ .* 1 +[0-9.]+ +- +- +[0-9.]+$' jstat -gc "$process"
[[ $(stat -c %a "$data") == 600 ]] || fail "others can read the command line"
# On Vitro, the tool reads the file through the VM's own natives.
expect_mention "$process Watched" "$VITRO" -m jdk.jcmd/sun.tools.jps.Jps

cat > commands << END
help
help GC.heap_dump
VM.flags
VM.uptime -date
VM.command_line
GC.heap_info
GC.class_histogram
VM.set_flag HeapDumpPath "/two words"
VM.flags -all
VM.start_java_debugging
VM.start_java_debugging
ManagementAgent.status
GC.heap_dump "$PWD/a b.gz"
GC.heap_dump -overwrite -gz=1 "$PWD/a b.gz"
GC.heap_dump -overwrite /dev/null
END
expect_tool '^VM.uptime$' jcmd "$process" -f commands
while IFS= read -r pattern; do
    grep -qE -- "$pattern" <<< "$out" || fail_command "no line matches $pattern"
done << 'END'
^Syntax : GC.heap_dump .*-gz=VALUE.* <filename>$
-XX:MaxHeapSize=209715200 -XX:MaxNewSize=20971520
^[-0-9]{10}T[:.0-9]{12}[-+][0-9]{4}: [0-9]+\.[0-9]{3} s$
^java_command: Watched an argument$
^  eden space 16384K, +[0-9]+% used
^ +[0-9]+: +1234 +19744  Watched$
HeapDumpPath += /two words +\{manageable\} \{attach\}$
^Address : [1-9][0-9]*$
^Debugging is already active
^Agent: disabled
^Unable to create /dev/null: File exists$
END
[[ $(gzip -dc 'a b.gz' | tr -d '\0' | sed -n '1s/^\(.\{18\}\).*/\1/p') == 'JAVA PROFILE 1.0.2'* ]] ||
    fail "expected compressed HPROF"
[[ $(echo a*) == 'a b.gz' ]] || fail "the dump has left other files: $(echo a*)"
expect_tool "Unknown argument '-overwite'" jcmd "$process" GC.heap_dump -overwite
expect_tool "'filename' is mandatory" jcmd "$process" GC.heap_dump
expect_tool 'no Flight Recorder' jcmd "$process" JFR.start

rm "/tmp/.java_pid$process"
expect_tool '^ +[0-9]+: +1234 +19744  Watched$' jmap -histo:live "$process"
expect_tool '^-XX:MaxHeapSize=209715200$' jinfo -flag MaxHeapSize "$process"

# The next VM removes what a killed one has left.
killed=("$data" "/tmp/.java_pid$process")
kill -KILL "$process"
wait "$process" 2> /dev/null || true
start
await_sample
expect_tool Vitro jcmd "$process" VM.version
finish
for file in "${killed[@]}" "$data" "/tmp/.java_pid$process"; do
    [[ ! -e $file ]] || fail "$file outlives its process"
done

for option in -XX:-UsePerfData -XX:+PerfDisableSharedMem; do
    start "$option"
    expect_tool Vitro jcmd "$process" VM.version
    [[ ! -e $data ]] || fail "$option has left a file"
    finish
done
