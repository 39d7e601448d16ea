#!/bin/bash
# Each kind of root and edge in the answers of `heap path` and `heap referrers`.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

commands=(-ex 'break Holders.stop' -ex run)
for name in local operand cache twice soft end; do
    commands+=(-ex "heap path watched[\"$name\"].referent")
done
commands+=(-ex 'heap referrers watched["twice"].referent' -ex 'heap referrers near')
commands+=(-ex 'heap objects all java.util.BitSet live')

summary='.result | if .path then [.root.text, ([.path[1:][].via] | .[:5] | join(" ")), (.path | length)]
                   elif .roots then [.roots[].text] + ([.referrers[].via] | sort)
                   else [.total // empty] end | select(length > 0) | map(tostring) | join(" | ")'
"$VDB" --batch --json "${commands[@]}" -cp "$CLASSES/heap" Holders > "$scratch/out"
jq -r "$summary" "$scratch/out" | diff - "$(dirname "$0")/holders.expected"
grep -qF '"<199799 links left out>.next"' "$scratch/out" || fail "the long path is not folded"

# The unreachable one counts too, for as long as nothing collects it.
"$VDB" --batch --json -ex 'break Holders.stop' -ex run -ex 'heap objects all java.util.BitSet' \
    -XX:CollectEvery=0 -cp "$CLASSES/heap" Holders | jq -r "$summary" | diff - <(echo 2)
