#!/bin/bash
# -XX:VMOptionsFile and -XX:Flags, as people save them.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

export CLASSPATH=$CLASSES/launch

printf -- '-Da="two words" -Db=file\n\t-Dc=file -Xmx64m\n' > plain
expect_as_hotspot -Db=line -XX:VMOptionsFile=plain -Dc=line Report a b c
JAVA_TOOL_OPTIONS=-XX:VMOptionsFile=plain expect_as_hotspot Report a
printf '\xef\xbb\xbf# don'\''t edit\r\n-Da=é#1\r\n\r\n-Db=2 # why\r\n-Dc=3' > windows
LC_ALL=C.UTF-8 expect_output $'é#1\n2\n3' "$VITRO" -XX:VMOptionsFile=windows Report a b c

printf '# flags\nActiveProcessorCount=7\n+UseSerialGC\n' > flags
expect_as_hotspot -XX:Flags=flags Report processors
expect_as_hotspot -XX:ActiveProcessorCount=3 -XX:Flags=flags Report processors

echo -XX:VMOptionsFile=nested > nested
echo '-Da="open' > unclosed
iconv -f UTF-8 -t UTF-16 plain > wide
expect_refusal "'missing': No such file" "$VITRO" -XX:VMOptionsFile=missing Report x
expect_refusal 'Is a directory' "$VITRO" -XX:VMOptionsFile=. Report x
expect_refusal 'may not name another' "$VITRO" -XX:VMOptionsFile=nested Report x
expect_refusal 'Unmatched quote in unclosed' "$VITRO" -XX:VMOptionsFile=unclosed Report x
expect_refusal 'save it as UTF-8' "$VITRO" -XX:VMOptionsFile=wide Report x
