#include "vm/library/known.h"

#include "vm/core/lookup.h"

#include <string.h>

struct KnownClasses known;
struct KnownOffsets offsets;

/* In the order of the members of `known`. */
static const char *const class_names[] = {
#define X(name, package) package #name,
    KNOWN_CLASSES(X)
#undef X
};

static const struct {
    Class **holder;
    const char *name;
    uint32_t *offset;
    uint8_t first_release;
    uint8_t last_release;
} fields_by_name[] = {
#define X(class, field, first, last) {&known.class, #field, &offsets.class##_##field, first, last},
    KNOWN_FIELDS(X)
#undef X
#define X(class, field, type, last) \
    {&known.class, #field, &offsets.class##_##field, last + 1, UINT8_MAX},
        INJECTED_FIELDS(X)
#undef X
};

static const struct {
    Class **holder;
    InjectedField field;
    uint8_t last_release;
} injected_fields[] = {
#define X(class, field, type, last) {&known.class, {TYPE_##type, &offsets.class##_##field}, last},
    INJECTED_FIELDS(X)
#undef X
};

static Class **const entries = (Class **)&known;

Class **known_entry(const Symbol *name) {
    for (size_t i = 0; i < COUNT_OF(class_names); i++) {
        if (same_text(class_names[i], name->text)) {
            return &entries[i];
        }
    }
    return NULL;
}

unsigned known_injected_fields(Class **entry, InjectedField *fields) {
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(injected_fields); i++) {
        if (injected_fields[i].holder == entry && jdk_release <= injected_fields[i].last_release) {
            fields[count++] = injected_fields[i].field;
        }
    }
    return count;
}

static uint32_t offset_of(const Class *class, const char *name) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (same_text(field->name->text, name)) {
            return field->offset;
        }
    }
    fatal("this JDK's %s has no field %s", class->name->text, name);
}

void known_record(Class **entry, Class *class) {
    for (size_t i = 0; i < COUNT_OF(fields_by_name); i++) {
        if (fields_by_name[i].holder == entry &&
            release_is_within(fields_by_name[i].first_release, fields_by_name[i].last_release)) {
            *fields_by_name[i].offset = offset_of(class, fields_by_name[i].name);
        }
    }
    __atomic_store_n(entry, class, __ATOMIC_RELEASE);
}

const char *known_name(Class *const *entry) {
    return class_names[entry - entries];
}

const Field *digest_scratch_field(const Class *digest) {
    const Field *words = class_declared_field(digest, SYMBOL("W"), SYMBOL("[I"));
    return words ? words : class_declared_field(digest, SYMBOL("W"), SYMBOL("[J"));
}
