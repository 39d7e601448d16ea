#!/bin/bash
# library.sh [JAVA]: the library's collections and everyday classes print as the library itself
# shows them. On Vitro, live and in a default dump; or else on that JAVA, which may be a later JDK's.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

# The VALUEs of the program's `samples` go to PROGRAM.live and PROGRAM.dump, and its output to PROGRAM.
look_at() {
    local list="info children limit 100000 $1.samples" dump=(-ex "dump $1.vdump")
    [[ -z ${2-} ]] || dump=("--java=$2")
    "$VDB" --batch --json -ex "break $1.stop" -ex run -ex "$list" "${dump[@]}" -cp "$CLASSES/values" "$1" > out
    jq -j 'select(.stream == "stdout").text' out > "$1"
    jq -c '.result.children[]?' out > "$1.live"
    [[ -n ${2-} ]] || "$VDB" --batch --json --core "$1.vdump" -ex "$list" | jq -c '.result.children[]?' > "$1.dump"
}

look_at Everyday "$@"
[[ $(wc -l < Everyday) -gt 500 ]] || fail "there are too few values"
for seen in Everyday.{live,dump}; do
    [[ -f $seen ]] || continue
    jq -r '.text | sub("^[^ ]* "; "")' "$seen" | diff Everyday - || fail "$seen differs"
done

look_at Containers "$@"
! grep '^no sample' Containers || fail "the library has collections that this test does not make"
[[ $(wc -l < Containers) -gt 300 ]] || fail "there are too few collections"
# shellcheck disable=SC2016
compare='
    def plain: gsub("#[0-9]+"; "") | sub("^[A-Za-z]+ \\{(key|k) = (?<k>.*), value = (?<v>.*)}$"; "\(.k) -> \(.v)");
    def item: (if .key then "\(.key.text) -> " else "" end) + .text | plain;
    [($expected | rtrimstr("\n") | split("\n")), $seen] | transpose[]
    | (.[0] | split("\t")) as [$name, $ordered] | (.[0] | split("\t")[2:] - [""]) as $items
    | [.[1].children[]? | item] as $shown
    | select((.[1].text | test("\\(size \($items | length)\\)") | not)
             or if $ordered == "true" then $items != $shown else ($items | sort) != ($shown | sort) end)
    | "\($name): expected \($items), got \(.[1].text)"'
for seen in Containers.{live,dump}; do
    [[ -f $seen ]] || continue
    jq -nr --rawfile expected Containers --slurpfile seen "$seen" "$compare" > differences
    ! grep . differences || fail "$seen differs"
done
