#!/bin/bash
# Options, from the command line and from the environment.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

export CLASSPATH=$CLASSES/launch

for assertions in '' -ea -esa '-ea -da:Report' '-da -ea:...' '-ea:java.lang... -ea:Other'; do
    # shellcheck disable=SC2086
    expect_as_hotspot $assertions Report assertions
done
expect_as_hotspot -XX:ActiveProcessorCount=5 Report processors
expect_as_hotspot Report processors
expect_as_hotspot -XX:+IgnoreUnrecognizedVMOptions -XX:+Nonsense Report x
expect_output '[-Xss2m, -Dx=1, -ea]' "$VITRO" -Xss2m -Dx=1 -ea Report options
LD_LIBRARY_PATH=$BUILD/lib/vitro/jdk/lib/server expect_output '[-Xss2m]' "$VITRO" -Xss2m Report options
expect_output 'no x' "$VITRO" -XX:+UseG1GC -Xshare:auto -XX:TieredStopAtLevel=1 -Xdebug \
    -XX:+UnlockDiagnosticVMOptions -XX:ReservedCodeCacheSize=64m -XX:MaxGCPauseMillis=9 Report x

JAVA_TOOL_OPTIONS='-Da="tool options" -Db=tool -Dc=tool' _JAVA_OPTIONS=-Dc=last \
    JDK_JAVA_OPTIONS=-Dd=launcher expect_as_hotspot -Db=line -Dc=line Report a b c d
VITRO_OPTIONS="-Da='a b' -Db=environment" expect_output $'a b\nline' "$VITRO" -Db=line Report a b
[[ -z $err ]] || fail_command "VITRO_OPTIONS is silent"

for log in -Xloggc:gc.log '-Xlog:gc*:file=gc.log:time:filecount=5' '-Xlog:safepoint,gc=debug:"gc.log"'; do
    expect_output 'no x' "$VITRO" "$log" -XX:CollectEvery=5000 Report x
    [[ $(< gc.log) == *'GC(0) Pause'* ]] || fail "$log wrote no log"
    rm gc.log
done
expect_output 'no x' "$VITRO" -Xlog:gc=off -Xlog:gc+heap=debug -XX:CollectEvery=5000 Report x
expect_mention '][info][class,load] Report source: file:' "$VITRO" -Xlog:class+load=info Report x
expect_refusal 'No such file or directory' "$VITRO" -Xloggc:missing/gc.log Report x

capture "$VITRO" -Xmx16m "-XX:OnOutOfMemoryError=env -u JDK_ALTERNATE_VM ${JAVA%java}jstack %p" \
    "-XX:OnOutOfMemoryError=rm /tmp/.java_pid%p; kill -9 %p" \
    -Djava.library.path="$BUILD/tests/lib" Crash allocate
[[ $status == 137 && $out == *'Java heap space'*'at Crash.main'* ]] || fail_command "expected both commands to run"

small=$("$VITRO" -XX:DumpOn=none -Xint -Xss1m Report depth)
large=$("$VITRO" -XX:DumpOn=none -Xint -Xss16m Report depth)
((small >= 10000 && large > 10 * small)) || fail "-Xss1m gives $small frames, and -Xss16m $large"
