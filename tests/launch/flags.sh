#!/bin/bash
# What a program, or a start script, can learn about the VM's options; and production launch lines.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

export CLASSPATH=$CLASSES/launch

given=(MaxDirectMemorySize=32m MaxMetaspaceSize=100m NewRatio=3 SurvivorRatio=6 MaxRAMPercentage=40.5
    MaxTenuringThreshold=7 ActiveProcessorCount=3 MaxJavaStackTraceDepth=50 AutoBoxCacheMax=500
    HeapDumpPath=/some/where ErrorFile=crash-%p OnOutOfMemoryError=true MaxRAM=2g ThreadStackSize=2048)
expect_as_hotspot -XX:+UseSerialGC -Xmx200m -Xms64m -XX:+DisableExplicitGC -XX:+ExitOnOutOfMemoryError \
    "${given[@]/#/-XX:}" Beans MaxHeapSize InitialHeapSize DisableExplicitGC ExitOnOutOfMemoryError "${given[@]%=*}"
JAVA_TOOL_OPTIONS=-XX:NewRatio=4 expect_as_hotspot Beans NewRatio ActiveProcessorCount MaxMetaspaceSize \
    MaxDirectMemorySize HeapDumpPath HeapDumpPath=x HeapDumpPath HeapDumpOnOutOfMemoryError=true \
    HeapDumpOnOutOfMemoryError HeapDumpOnOutOfMemoryError=maybe NewRatio=5 Nonsense
expect_output 'DumpLimit 9 VM_CREATION false' "$VITRO" -XX:DumpLimit=9 Beans DumpLimit

expect_mention 'UseSerialGC false' "$VITRO" -XX:+UseG1GC Beans UseSerialGC

expect_as_hotspot -XX:ActiveProcessorCount=-1 -XX:MaxTenuringThreshold=16 Report processors

expect_mention '-XX:MaxHeapSize=209715200 ' "$VITRO" -Xmx200m -XX:+PrintCommandLineFlags -version
expect_mention '[Global flags]' "$VITRO" -Xmx200m -XX:+PrintFlagsFinal -version
grep -qE '^ +size_t MaxHeapSize += 209715200 +\{product\} \{command line\}$' <<< "$out" ||
    fail_command "expected HotSpot's columns"

expect_mention $'jvm_args: -Dx=1 \njava_command: Beans' "$VITRO" -Dx=1 Beans '!vmCommandLine'
expect_mention "java.lang.String (java.base@$RELEASE" "$VITRO" Beans '!gcClassHistogram,-all'
expect_mention 'at Beans.main' "$VITRO" Beans '!threadPrint,-l'
expect_mention GC.heap_info "$VITRO" Beans '!help,-all'
[[ $out != *GC.heap_dump* ]] || fail_command "a JMX client may not write files by a command"

fixed=(java.vm.{name,vendor,version,info} java.vm.specification.{name,vendor,version} jdk.debug
    jdk.boot.class.path.append sun.management.compiler)
attempts=("${fixed[@]/#/-D}")
expect_output "$("$VITRO" Report "${fixed[@]}")" "$VITRO" "${attempts[@]/%/=x}" Report "${fixed[@]}"
expect_mention 'ignores -Djdk.module.addmods.0' "$VITRO" -Djdk.module.addmods.0=nonsense Report x

# expect_notices COUNT OPTION...: the program runs, after so many lines.
expect_notices() {
    expect_output 'no x' "$VITRO" "${@:2}" Report x
    [[ $(grep -c . <<< "$err") == "$1" ]] || fail_command "expected $1 lines on standard error"
}
expect_notices 2 -XX:-StackTraceInThrowable -XX:+HeapDumpBeforeFullGC
expect_notices 3 -XX:+FlightRecorder -XX:StartFlightRecording=disk=true,maxage=6h \
    -XX:FlightRecorderOptions:stackdepth=256
expect_notices 0 -server -XX:-FlightRecorder -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:+AlwaysPreTouch \
    -XX:+PerfDisableSharedMem -XX:+ExplicitGCInvokesConcurrent -XX:MaxInlineLevel=15 -XX:+UseNUMA \
    -XX:+UnlockDiagnosticVMOptions -XX:-OmitStackTraceInFastThrow -XX:+UseThreadPriorities -Xss256k \
    -XX:StringTableSize=1000003 -XX:+ResizeTLAB -XX:G1RSetUpdatingPauseTimePercent=5 \
    -XX:CompileCommand=exclude,a/B,c -XX:SoftRefLRUPolicyMSPerMB=50 -Xlog:disable \
    '-Xlog:gc*,gc+age=trace,safepoint:file=gc.log:utctime,level,pid,tags:filecount=32,filesize=64m'
