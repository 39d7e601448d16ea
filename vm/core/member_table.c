#include "vm/core/member_table.h"

/* Open-addressed, and never more than half full. */
struct MemberTable {
    uint32_t size;
    struct Place {
        const Symbol *name;
        const Symbol *descriptor;
        void *member;
    } places[];
};

MemberTable *member_table_new(Arena *arena, unsigned most_members) {
    uint32_t size = 2 * most_members + 1;
    MemberTable *table = arena_allocate(arena, sizeof *table + size * sizeof *table->places);
    table->size = size;
    return table;
}

static uint32_t locate(const MemberTable *table, const Symbol *name, const Symbol *descriptor) {
    uint32_t index = (name->hash * 31 + descriptor->hash) % table->size;
    while (table->places[index].name &&
           (table->places[index].name != name || table->places[index].descriptor != descriptor)) {
        index = (index + 1) % table->size;
    }
    return index;
}

bool member_table_add(MemberTable *table, const Symbol *name, const Symbol *descriptor,
                      void *member) {
    struct Place *place = &table->places[locate(table, name, descriptor)];
    if (place->member) {
        return false;
    }
    *place = (struct Place){name, descriptor, member};
    return true;
}

void *member_table_find(const MemberTable *table, const Symbol *name, const Symbol *descriptor) {
    return table->places[locate(table, name, descriptor)].member;
}
