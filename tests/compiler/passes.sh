#!/bin/bash
# Each pass that can be switched off does its work when it is on, and no result depends on it.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

# A pass, and a node that it adds to or removes from Passes' method of the same name.
declare -A adds=(
    [vectors]='VECTOR_LOOP'
    [empty_loops]='^ .*SELECT'
    [selection]='SELECT'
    [cold_blocks]='^cold .*STORE'
)
declare -A removes=(
    [inlining]=' CALL '
    [intrinsics]='SHIFT_UNSIGNED'
    [folding]='DIVIDE'
    [numbering]=' SUBTRACT '
    [phis]=' a[0-9:rs]+ = PHI'
    [hoisting]='^loop .*MULTIPLY'
    [range_checks]='^loop .*GUARD BELOW'
    [scalar_replacement]=' NEW '
    [unrolling]='^loop '
    [dead_code]=' MULTIPLY '
    [nested_locks]='^loop .* LOCK'
    [coarsening]='^locks: .*UNLOCK LOCK'
    [threading]='PHI|SELECT'
)

program=(-Xbatch -XX:+VerifyGraphs -cp "$CLASSES/compiler:$CLASSES/programs-compiler")
answer=$("$VITRO" -Xint "${program[@]}" Passes)
wider_answer=$("$VITRO" -Xint "${program[@]}" Hoisting)

# has METHOD PATTERN OPTION...: whether the method's last graph has such a node. Each node is put
# after its block's "cold" or "loop". A last line has the locks and unlocks in their order.
has() {
    expect_output "$answer" "$VITRO" "-XX:PrintGraphs=Passes.$1" "${@:3}" "${program[@]}" Passes
    graph=$(awk '/ after / { nodes = "" }
        /^  b/ { place = /cold/ ? "cold" : /in loop/ ? "loop" : "" }
        /^    / { nodes = nodes place $0 "\n" }
        END { print nodes }' <<< "$err")
    [[ -n $graph ]] || fail_command "Passes.$1 was not compiled"
    grep -qE "$2" <<< "$graph"$'\n'"locks: $(grep -oE '(UN)?LOCK' <<< "$graph" | xargs)"
}

expect_refusal 'can be left out are: ' "$VITRO" -XX:DisablePasses=phis,registers -version
read -ra passes <<< "${err#*can be left out are: }"

for pass in "${passes[@]}"; do
    off=-XX:DisablePasses=$pass
    if [[ -v adds[$pass] ]]; then
        has "$pass" "${adds[$pass]}" || fail "$pass did not fire: $graph"
        ! has "$pass" "${adds[$pass]}" "$off" || fail "$pass is not off: $graph"
    elif [[ -v removes[$pass] ]]; then
        ! has "$pass" "${removes[$pass]}" || fail "$pass did not fire: $graph"
        has "$pass" "${removes[$pass]}" "$off" || fail "$pass has nothing to remove: $graph"
    else
        fail "$pass has no case here"
    fi
    expect_output "$wider_answer" "$VITRO" "$off" "${program[@]}" Hoisting
done
expect_output "$wider_answer" "$VITRO" "-XX:DisablePasses=$(tr ' ' , <<< "${passes[*]}")" \
    "${program[@]}" Hoisting

for access in 'LOAD VOLATILE' 'STORE VOLATILE' 'LOAD ACQUIRE' 'STORE RELEASE' 'LOAD OPAQUE' \
    'FENCE ACQUIRE' 'FETCH_ADD VOLATILE'; do
    has orders "$access" || fail "no $access: $graph"
done
