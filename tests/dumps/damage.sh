#!/bin/bash
# A cut or damaged dump opens as far as it is sound, and says so.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/common.sh"

size=$(stat -c %s "$fixture")
opens_in_part() {
    expect_mention 'The dump is incomplete' "$VDB" -nx --batch --core "$scratch/damaged" -ex 'backtrace full -4'
    [[ $out == *Overflows.load* ]] || fail_command "the frames are lost"
}

head -c $((size / 2)) "$fixture" > "$scratch/damaged"
opens_in_part
head -c $((size - 1)) "$fixture" > "$scratch/damaged"
opens_in_part
cp "$fixture" "$scratch/damaged"
printf 'damage' | dd of="$scratch/damaged" bs=1 seek=$((size / 2)) conv=notrunc status=none
opens_in_part
zcat "$fixture" | sed '$d' | gzip -1 > "$scratch/damaged"
opens_in_part

refused() {
    capture "$VDB" -nx --batch --core "$scratch/damaged"
    [[ $status == 2 && $err == *"$1"* ]] || fail_command "expected a refusal with: $1"
}
head -c 2000 "$fixture" > "$scratch/damaged"
refused 'cut short, before its first frame'
echo hello > "$scratch/damaged"
refused 'not a Vitro dump'
zcat "$fixture" | sed '1s/"version":1/"version":99/' | gzip -1 > "$scratch/damaged"
refused 'newer Vitro'
head -c 50M /dev/zero | gzip -1 > "$scratch/damaged"
refused 'not a Vitro dump'
