#include "protocol/dump/entries.h"

Entries entries_open(Loading *loading, const cJSON *record, const char *key) {
    Entries entries = {loading, .packed = cJSON_GetStringValue(member(record, "packed"))};
    if (!entries.packed) {
        entries.next_entry = first_of(loading, member(record, key));
        return entries;
    }
    const cJSON *arrays = member(record, "arrays");
    entries.arrays = arrays ? first_of(loading, arrays) : NULL;
    entries.numbers_left = packed_count(entries.packed, strlen(entries.packed));
    expect(loading, entries.numbers_left >= 0);
    return entries;
}

bool entries_next(Entries *entries) {
    Loading *loading = entries->loading;
    if (entries->packed) {
        return entries->numbers_left > 0 && !loading->problem;
    }
    if (!expect(loading, !entries->next_item) || !entries->next_entry) {
        return false;
    }
    entries->next_item = first_of(loading, take(&entries->next_entry));
    return !loading->problem;
}

uint64_t entry_value(Entries *entries, Column *column, Type type) {
    if (!entries->packed) {
        return as_value(entries->loading, take(&entries->next_item), type);
    }
    return expect(entries->loading, entries->numbers_left-- > 0)
               ? column_unpack(column, &entries->packed)
               : 0;
}

int64_t entry_number(Entries *entries, Column *column, int64_t least, int64_t most) {
    if (!entries->packed) {
        return as_number(entries->loading, take(&entries->next_item), least, most);
    }
    int64_t number = (int64_t)entry_value(entries, column, TYPE_LONG);
    return expect(entries->loading, number >= least && number <= most) ? number : least;
}

const cJSON *entry_array(Entries *entries) {
    return take(entries->packed ? &entries->arrays : &entries->next_item);
}

bool entry_reserve(Entries *entries, size_t bytes) {
    Loading *loading = entries->loading;
    *loading->allowance -= entries->packed ? (int64_t)bytes : 0;
    return expect(loading, *loading->allowance >= 0);
}
