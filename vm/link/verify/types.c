/* Verification types. A class is known by its name, and loaded only when names cannot decide. */
#include <string.h>

#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/verify/verifier.h"

static Cell type_named(Verifier *verifier, const char *text, size_t length) {
    uint64_t key = hash_bytes(text, length) | 1;
    for (uintptr_t place; (place = (uintptr_t)table_get(&verifier->type_places, key)); key += 2) {
        const NamedType *type = &verifier->types.items[place];
        if (type->length == length && memcmp(type->text, text, length) == 0) {
            return cell_of(KIND_REFERENCE, place);
        }
    }
    uintptr_t place = verifier->types.count;
    VECTOR_PUSH_IN(&verifier->arena, &verifier->types, (NamedType){text, length, NULL});
    table_put(&verifier->type_places, key, (void *)place);
    return cell_of(KIND_REFERENCE, place);
}

Cell type_of_text(Verifier *verifier, const char *text) {
    return type_named(verifier, text, strlen(text));
}

static Cell type_of_loaded(Verifier *verifier, Class *class) {
    return type_named(verifier, class->name->text, class->name->length);
}

void types_initialize(Verifier *verifier) {
    VECTOR_PUSH_IN(&verifier->arena, &verifier->types, (NamedType){"", 0, NULL});
#define X(name, text) type_of_text(verifier, text);
    WELL_KNOWN_TYPES(X)
#undef X
    verifier->self = type_of_loaded(verifier, verifier->class);
    verifier->types.items[cell_detail(verifier->self)].class = verifier->class;
    verifier->class_types = ARENA_ARRAY(&verifier->arena, Cell, verifier->pool->count);
    verifier->signatures = ARENA_ARRAY(&verifier->arena, const Signature *, verifier->pool->count);
}

Cell type_of_class(Verifier *verifier, unsigned index) {
    /* Only this entry means a hidden class; its name in the file means another. */
    if (index == verifier->pool->this_class) {
        return verifier->self;
    }
    unsigned name = pool_operand(verifier->pool, index, 0);
    if (!verifier->class_types[name]) {
        Bytes text = pool_text(verifier->pool, name);
        verifier->class_types[name] = type_named(verifier, (const char *)text.data, text.length);
    }
    return verifier->class_types[name];
}

static Cell type_of_descriptor(Verifier *verifier, const char *start, const char *end) {
    if (*start == 'L') {
        return type_named(verifier, start + 1, (size_t)(end - start) - 2);
    }
    return *start == '[' ? type_named(verifier, start, (size_t)(end - start))
                         : kind_of_letter(*start);
}

static const Signature *signature_of(Verifier *verifier, Bytes descriptor) {
    const char *next = (const char *)descriptor.data;
    const char *end = next + descriptor.length;
    unsigned count = *next == '(' ? descriptor_argument_count(next) : 0;
    Signature *signature =
        arena_allocate(&verifier->arena, sizeof *signature + count * sizeof(Cell));
    if (*next == '(') {
        for (next++; *next != ')';) {
            const char *start = next;
            next = descriptor_skip(start);
            Cell type = type_of_descriptor(verifier, start, next);
            signature->parameters[signature->count++] = type;
            signature->slots += 1 + kind_is_wide(cell_kind(type));
        }
        next++;
    }
    signature->result = type_of_descriptor(verifier, next, end);
    return signature;
}

const Signature *signature_at(Verifier *verifier, unsigned index) {
    if (!verifier->signatures[index]) {
        verifier->signatures[index] = signature_of(verifier, pool_text(verifier->pool, index));
    }
    return verifier->signatures[index];
}

unsigned type_dimensions(const Verifier *verifier, Cell type) {
    unsigned dimensions = 0;
    if (cell_kind(type) == KIND_REFERENCE) {
        for (const char *text = type_name(verifier, type)->text; text[dimensions] == '[';) {
            dimensions++;
        }
    }
    return dimensions;
}

char type_element_letter(const Verifier *verifier, Cell type) {
    return type_dimensions(verifier, type) ? type_name(verifier, type)->text[1] : 0;
}

/* A name may be 64 KiB long, so these two look at it only once. Making a type moves the others. */

Cell type_component(Verifier *verifier, Cell array) {
    const NamedType *name = type_name(verifier, array);
    if (name->component) {
        return name->component;
    }
    Cell component = type_of_descriptor(verifier, name->text + 1, name->text + name->length);
    return verifier->types.items[cell_detail(array)].component = component;
}

Cell type_array_of(Verifier *verifier, Cell component) {
    const NamedType *name = type_name(verifier, component);
    if (name->array) {
        return name->array;
    }
    bool nested = name->text[0] == '[';
    Cell array = type_of_text(verifier, TEXT(verifier, "[%s%.*s%s", nested ? "" : "L",
                                             (int)name->length, name->text, nested ? "" : ";"));
    return verifier->types.items[cell_detail(component)].array = array;
}

bool type_names_class(const Verifier *verifier, Cell type, const Class *class) {
    const Symbol *symbol = class->name;
    const NamedType *name = type_name(verifier, type);
    return name->length == symbol->length && memcmp(name->text, symbol->text, name->length) == 0;
}

static Class *load(Verifier *verifier, Cell type) {
    NamedType *name = &verifier->types.items[cell_detail(type)];
    if (!name->class) {
        AUTO_SYMBOL Symbol *symbol = symbol_borrow(name->text, name->length);
        name->class = loader_load(verifier->thread, verifier->class->loader, symbol);
    }
    if (!name->class) {
        verifier_abandon(verifier);
    }
    return name->class;
}

static bool holds_references(const Verifier *verifier, Cell type) {
    return kind_of_letter(type_element_letter(verifier, type)) == KIND_REFERENCE;
}

bool type_accepts_slowly(Verifier *verifier, Cell wanted, Cell given) {
    if (cell_kind(wanted) != KIND_REFERENCE || cell_kind(given) != KIND_REFERENCE ||
        wanted == CELL_NULL) {
        return false;
    }
    if (given == CELL_NULL || wanted == CELL_OBJECT) {
        return true;
    }
    if (type_dimensions(verifier, wanted)) {
        return holds_references(verifier, wanted) && holds_references(verifier, given) &&
               type_accepts(verifier, type_component(verifier, wanted),
                            type_component(verifier, given));
    }
    Class *class = load(verifier, wanted);
    if (type_dimensions(verifier, given)) {
        return verifier->inferring ? class_is_interface(class)
                                   : class->name == SYMBOL("java/lang/Cloneable") ||
                                         class->name == SYMBOL("java/io/Serializable");
    }
    /* Interfaces are checked when they are called. */
    return class_is_interface(class) || class_is_subtype(load(verifier, given), class);
}

Cell type_merge(Verifier *verifier, Cell first, Cell second) {
    if (first == second || second == CELL_NULL) {
        return first;
    }
    if (first == CELL_NULL) {
        return second;
    }
    if (holds_references(verifier, first) && holds_references(verifier, second)) {
        return type_array_of(verifier, type_merge(verifier, type_component(verifier, first),
                                                  type_component(verifier, second)));
    }
    if (first == CELL_OBJECT || second == CELL_OBJECT || type_dimensions(verifier, first) ||
        type_dimensions(verifier, second)) {
        return CELL_OBJECT;
    }
    Class *common = load(verifier, first);
    if (class_is_interface(common)) {
        return CELL_OBJECT;
    }
    for (Class *other = load(verifier, second); !class_is_subtype(other, common);) {
        common = common->super;
    }
    /* The name must mean this ancestor to our loader too, or a later check would judge another. */
    Cell merged = type_of_loaded(verifier, common);
    return merged == CELL_OBJECT || load(verifier, merged) == common ? merged : CELL_OBJECT;
}
