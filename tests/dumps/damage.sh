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

# A damaged packed record is not believed in part.
zcat "$packed_fixture" > "$scratch/text"
for fault in 's/"packed":"./"packed":"~/' 's/."}$/"}/' 's/"packed":"./"packed":"N/'; do
    sed "/\"record\":\"frames\".*\"packed\"/{$fault;q}" "$scratch/text" | gzip -1 > "$scratch/damaged"
    expect_mention 'a record is damaged. What is sound holds 1024 frames' "$VDB" -nx --batch --core "$scratch/damaged"
done

# in_little_memory COMMAND...: a sanitizer maps far more than it uses, so it has a limit of its own.
in_little_memory() (
    [[ $(ldd "$VDB") == *asan* ]] || ulimit -v $((700 << 10))
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:hard_rss_limit_mb=1500 "$@"
)

# too_large START: a small file, whose records begin so and go on with a million zeroes, is read
# only up to the limit. A @ stands for digits that differ in each record.
too_large() {
    local digit
    sed '/"record":"frames"/q' "$scratch/text" | gzip -1 > "$scratch/damaged"
    { head -c 1M /dev/zero | tr '\0' 0 && echo '"}'; } | gzip > "$scratch/zeroes"
    for digit in {a..z}{a..c}; do
        printf '%s' "${1/@/$digit}" | gzip && cat "$scratch/zeroes"
    done >> "$scratch/damaged"
    in_little_memory expect_mention 'it expands more than any dump does' "$VDB" -nx --batch --core "$scratch/damaged"
}
site=$(jq -cn 'first(inputs.sites[0] // empty) | .slots = "" | .operands = ""' "$scratch/text")
too_large '{"record":"frames","thread":1,"sites":['"$site"'],"packed":"'
too_large '{"record":"outlines","shapes":[{"class":1099511627776,"tag":"L"}],"packed":"@aaaa00'
