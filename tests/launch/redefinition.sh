#!/bin/bash
# A hot swap takes effect, or is refused, as on HotSpot; beyond that, it may add and remove methods.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

printf '%s\n' 'Premain-Class: kit.Swaps' Can-{Redefine,Retransform}-'Classes: true' > manifest
"$JAR" --create --file swaps.jar --manifest manifest -C "$CLASSES/programs-classfiles" kit \
    -C "$CLASSES/programs-classfiles" org
command=(-javaagent:swaps.jar kit.Swaps)

expect_as_hotspot -Xshare:off "${command[@]}"
expected=$out
[[ $expected == *'in the old frame: gave [old, new]'* ]] || fail_command "the swap had no effect"
for mode in $(chosen_modes); do
    read -ra flags <<< "$(mode_options "$mode" 5000)"
    expect_output "$expected" "$VITRO" "${flags[@]}" "${command[@]}"
done

# shellcheck disable=SC2016
expect_output '2
swapped, gave lambda$0, 3
swapped, gave lambda$1, 3
virtual method: swapped, gave [new, new]
method removed: swapped, gave new
gave double, gave square; gave triple, gave square
gave double, gave square; refused; gave double, gave square' "$VITRO" "${command[@]}" additions
