/* Where fields lie in instances and in mirrors. */
#include "vm/link/layout.h"

#include "protocol/support/vector.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/options/options.h"

/* The fields still to be placed, by the logarithm of their size. */
typedef struct Placement {
    VECTOR(InjectedField) by_size[4];
    Arena arena;
} Placement;

static void want_place(Placement *placement, InjectedField field) {
    VECTOR_PUSH_IN(&placement->arena,
                   &placement->by_size[__builtin_ctz(type_info[field.type].size)], field);
}

/* Always takes the largest field that is aligned where the last one ended, which fills the gaps. */
static uint32_t place_fields(Placement *placement, uint32_t offset) {
    size_t placed[COUNT_OF(placement->by_size)] = {0};
    for (bool any_left = true; any_left;) {
        any_left = false;
        unsigned step = 1;
        for (size_t shift = COUNT_OF(placed); shift--;) {
            bool left = placed[shift] < placement->by_size[shift].count;
            any_left |= left;
            if (left && offset % (1U << shift) == 0) {
                *placement->by_size[shift].items[placed[shift]++].offset = offset;
                step = 1U << shift;
                break;
            }
        }
        offset += any_left ? step : 0;
    }
    return offset;
}

static bool is_traced(const Class *class, const Field *field) {
    return !(class->shape == SHAPE_REFERENCE && class->super->shape != SHAPE_REFERENCE &&
             field->name == SYMBOL("referent"));
}

static void list_references(Class *class, const InjectedField *injected, unsigned injected_count) {
    uint32_t inherited = class->super ? class->super->reference_count : 0;
    uint32_t *list =
        ARENA_ARRAY(&class->arena, uint32_t, inherited + class->field_count + injected_count);
    uint32_t count = 0;
    for (; count < inherited; count++) {
        list[count] = class->super->reference_offsets[count];
    }
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field->type == TYPE_REFERENCE && !field_is_static(field) && is_traced(class, field)) {
            list[count++] = field->offset;
        }
    }
    for (unsigned i = 0; i < injected_count; i++) {
        if (injected[i].type == TYPE_REFERENCE) {
            list[count++] = *injected[i].offset;
        }
    }
    class->reference_offsets = list;
    class->reference_count = count;
}

static void choose_shape(Class *class, Class **entry) {
    if (class->super) {
        class->shape = class->super->shape;
        class->strength = class->super->strength;
    }
    class->shape = entry == &known.Class         ? SHAPE_MIRROR
                   : entry == &known.ClassLoader ? SHAPE_LOADER
                   : entry == &known.Reference   ? SHAPE_REFERENCE
                                                 : class->shape;
    class->strength = entry == &known.SoftReference      ? STRENGTH_SOFT
                      : entry == &known.WeakReference    ? STRENGTH_WEAK
                      : entry == &known.FinalReference   ? STRENGTH_FINAL
                      : entry == &known.PhantomReference ? STRENGTH_PHANTOM
                                                         : class->strength;
}

/* A finalize that only returns, as Object's does, needs no finalization. */
bool layout_needs_finalization(const Class *class) {
    if (options.finalization_disabled) {
        return false;
    }
    const Method *own = class_declared_method(class, SYMBOL("finalize"), SYMBOL("()V"));
    if (own && !method_is_static(own)) {
        return !own->body || own->body->code_length > 1;
    }
    return class->super && class->super->finalizable;
}

void layout_instances(Class *class) {
    Class **entry = class->loader == &boot_loader ? known_entry(class->name) : NULL;
    InjectedField injected[MOST_INJECTED_FIELDS];
    unsigned injected_count = entry ? known_injected_fields(entry, injected) : 0;
    Placement placement = {0};
    for (Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (!field_is_static(field)) {
            want_place(&placement, (InjectedField){field->type, &field->offset});
        }
    }
    for (unsigned i = 0; i < injected_count; i++) {
        want_place(&placement, injected[i]);
    }
    class->fields_end =
        place_fields(&placement, class->super ? class->super->fields_end : sizeof(Object));
    class->instance_size = align_up(class->fields_end, OBJECT_ALIGNMENT) + birth_size;
    arena_release(&placement.arena);
    choose_shape(class, entry);
    list_references(class, injected, injected_count);
    class->finalizable = layout_needs_finalization(class);
}

void layout_statics(Class *class) {
    Placement placement = {0};
    uint32_t offset = known.Class->instance_size;
    for (Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field_is_static(field) && field->type == TYPE_REFERENCE) {
            field->offset = offset;
            offset += sizeof(Reference);
            class->static_reference_count++;
        } else if (field_is_static(field)) {
            want_place(&placement, (InjectedField){field->type, &field->offset});
        }
    }
    class->mirror_size = align_up(place_fields(&placement, offset), OBJECT_ALIGNMENT);
    arena_release(&placement.arena);
}
