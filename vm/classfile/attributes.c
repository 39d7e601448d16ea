#include "vm/classfile/attributes.h"

#include <string.h>

#include "protocol/support/vector.h"

enum { LINE_ENTRY_SIZE = 4, VARIABLE_ENTRY_SIZE = 10 };

static const struct {
    const char *name;
    uint8_t length;
    uint8_t since;
} known_attributes[] = {
#define X(name, since) {#name, sizeof #name - 1, VERSION_JAVA_##since},
    KNOWN_ATTRIBUTES(X)
#undef X
};

AttributeKind attribute_kind(const ConstantPool *pool, unsigned index) {
    Bytes text = pool_text(pool, index);
    for (AttributeKind kind = 0; kind < ATTRIBUTE_UNKNOWN; kind++) {
        if (known_attributes[kind].length == text.length &&
            memcmp(known_attributes[kind].name, text.data, text.length) == 0) {
            return pool->version >= known_attributes[kind].since ? kind : ATTRIBUTE_UNKNOWN;
        }
    }
    return ATTRIBUTE_UNKNOWN;
}

/* Goes through the attributes of one name, since a table may be split over several. */
typedef struct Search {
    const ConstantPool *pool;
    const char *name;
    const uint8_t *next;
    unsigned remaining;
} Search;

static Search search_for(Attributes attributes, const char *name) {
    if (!attributes.list) {
        return (Search){0};
    }
    return (Search){attributes.pool, name, attributes.list + 2,
                    read_big_endian_16(attributes.list)};
}

static Bytes search_next(Search *search) {
    while (search->remaining) {
        unsigned name_index = read_big_endian_16(search->next);
        Bytes content = {search->next + 6, read_big_endian_32(search->next + 2)};
        search->next = content.data + content.length;
        search->remaining--;
        Bytes name = pool_text(search->pool, name_index);
        if (name.length == strlen(search->name) &&
            memcmp(name.data, search->name, name.length) == 0 &&
            attribute_kind(search->pool, name_index) != ATTRIBUTE_UNKNOWN) {
            return content;
        }
    }
    return (Bytes){0};
}

/* The entries of all the tables of one name, each of which starts with its count. */
typedef struct Entries {
    Search search;
    unsigned size;
    const uint8_t *entry;
    unsigned remaining;
} Entries;

static Entries entries_of(Attributes attributes, const char *name, unsigned size) {
    return (Entries){.search = search_for(attributes, name), .size = size};
}

static bool entries_next(Entries *entries) {
    if (entries->remaining) {
        entries->entry += entries->size;
    }
    while (!entries->remaining) {
        Bytes table = search_next(&entries->search);
        if (!table.data) {
            return false;
        }
        entries->entry = table.data + 2;
        entries->remaining = read_big_endian_16(table.data);
    }
    entries->remaining--;
    return true;
}

static uint16_t entry_number(const Entries *entries, unsigned which) {
    return read_big_endian_16(entries->entry + 2 * which);
}

Bytes attribute_find(Attributes attributes, const char *name) {
    Search search = search_for(attributes, name);
    return search_next(&search);
}

const uint8_t *attributes_end(Attributes attributes) {
    const uint8_t *next = attributes.list + 2;
    for (unsigned count = read_big_endian_16(attributes.list); count; count--) {
        next += 6 + read_big_endian_32(next + 2);
    }
    return next;
}

Symbol *attribute_symbol(Attributes attributes, const char *name) {
    Bytes content = attribute_find(attributes, name);
    return content.data ? pool_symbol(attributes.pool, read_big_endian_16(content.data)) : NULL;
}

bool attribute_lists_class(Attributes attributes, const char *name, const Symbol *class_name) {
    for (Entries classes = entries_of(attributes, name, 2); entries_next(&classes);) {
        if (pool_name(attributes.pool, entry_number(&classes, 0)) == class_name) {
            return true;
        }
    }
    return false;
}

/* The first entry that starts exactly here wins; otherwise the last of the nearest before. */
static int line_at(const Body *body, unsigned bci, bool first_entry_wins) {
    unsigned nearest = 0;
    int line = -1;
    Entries lines = entries_of(body->attributes, "LineNumberTable", LINE_ENTRY_SIZE);
    while (entries_next(&lines)) {
        unsigned start = entry_number(&lines, 0);
        if (start == bci && first_entry_wins) {
            return entry_number(&lines, 1);
        }
        if (start <= bci && start >= nearest) {
            nearest = start;
            line = entry_number(&lines, 1);
        }
    }
    return line;
}

int body_line_at(const Body *body, unsigned bci) {
    return line_at(body, bci, true);
}

int body_debug_line_at(const Body *body, unsigned bci) {
    return line_at(body, bci, false);
}

LineEntry *body_lines(const Body *body, Arena *arena, size_t *count) {
    VECTOR(LineEntry) all = {0};
    Entries lines = entries_of(body->attributes, "LineNumberTable", LINE_ENTRY_SIZE);
    while (entries_next(&lines)) {
        VECTOR_PUSH_IN(arena, &all, (LineEntry){entry_number(&lines, 0), entry_number(&lines, 1)});
    }
    *count = all.count;
    return all.items;
}

static LocalVariable read_variable(ConstantPool *pool, const Entries *entries) {
    return (LocalVariable){.start = entry_number(entries, 0),
                           .length = entry_number(entries, 1),
                           .name = pool_symbol(pool, entry_number(entries, 2)),
                           .descriptor = pool_symbol(pool, entry_number(entries, 3)),
                           .slot = entry_number(entries, 4)};
}

/* Within a body, these tell one variable from all others. Never zero. */
static uint64_t variable_key(const Entries *entries) {
    return (uint64_t)read_big_endian_32(entries->entry) << 32 |
           (uint64_t)entry_number(entries, 2) << 16 | entry_number(entries, 4);
}

LocalVariable *body_variables(const Body *body, Arena *arena, size_t *count) {
    Table signatures = {0};
    Entries types = entries_of(body->attributes, "LocalVariableTypeTable", VARIABLE_ENTRY_SIZE);
    while (entries_next(&types)) {
        table_put(&signatures, variable_key(&types),
                  pool_symbol(body_pool(body), entry_number(&types, 3)));
    }
    VECTOR(LocalVariable) all = {0};
    Entries variables = entries_of(body->attributes, "LocalVariableTable", VARIABLE_ENTRY_SIZE);
    while (entries_next(&variables)) {
        VECTOR_PUSH_IN(arena, &all, read_variable(body_pool(body), &variables));
        VECTOR_LAST(&all).signature = table_get(&signatures, variable_key(&variables));
    }
    table_free(&signatures);
    *count = all.count;
    bool is_empty = !all.count && attribute_find(body->attributes, "LocalVariableTable").data;
    return is_empty ? ARENA_NEW(arena, LocalVariable) : all.items;
}
