#!/bin/bash
# VisualVM's reader finds the same in HotSpot's heap dump and in each of Vitro's exports.
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/support/check.sh
source "$here/../support/check.sh"

reader=/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar
program=(-cp "$CLASSES/heap" Exported)
cd "$scratch"

"$JAVA" -Xint "${program[@]}" hotspot.hprof
"$VITRO" "${program[@]}" bean.hprof
"$VITRO" -Xint -Xmn64m -XX:CollectEvery=0 "${program[@]}" all.hprof all
expect_mention created "$VITRO" -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=error.hprof "${program[@]}" exhaust
expect_mention Wrote "$VDB" --batch -ex 'break Exported.export' -ex run \
    -ex 'heap export live.hprof' -ex 'dump /full whole.dump' "${program[@]}"
expect_mention Wrote "$VDB" --batch --core whole.dump -ex 'heap export dump.hprof'

"$JAVA" -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 -cp "$reader" "$here/ReadExport.java" ./*.hprof
grep -qx '50000 samples' hotspot.hprof.txt
# A dump of the whole heap has the one unreachable sample too.
grep -qx '50001 samples' all.hprof.txt || fail "an export of all objects lacks an unreachable one"
sed -i 's/^50001 samples$/50000 samples/' dump.hprof.txt all.hprof.txt
for export in bean all error live dump; do
    diff -a hotspot.hprof.txt $export.hprof.txt || fail "the $export export differs"
done

[[ $(stat -c %a live.hprof) == 600 ]] || fail "the export is not private"
echo precious > taken.hprof
expect_refusal 'File exists' "$VDB" --batch -ex start -ex 'heap export taken.hprof' "${program[@]}"
expect_output precious cat taken.hprof
expect_refusal 'No such file' "$VDB" --batch -ex start -ex 'heap export no/x.hprof' "${program[@]}"
