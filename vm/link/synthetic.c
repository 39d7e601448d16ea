/* The classes that have no class file: arrays and primitive types. */
#include "vm/core/names.h"
#include "vm/heap/metaspace.h"
#include "vm/library/known.h"
#include "vm/link/define.h"
#include "vm/link/hooks.h"
#include "vm/link/layout.h"
#include "vm/link/link.h"
#include "vm/runtime/exception.h"

/* Object[] is in every reference array's display. Other reference arrays are found by a search. */
static void place_in_display(Class *array) {
    if (array->element_type == TYPE_REFERENCE && array->component != known.Object) {
        array->display_index = DISPLAY_SIZE;
        array->display[1] = known.Object->array_class;
    }
}

static void describe_array(Class *array, Class *component) {
    AUTO_BUFFER Buffer name = {0};
    buffer_append_byte(&name, '[');
    class_append_descriptor(&name, component);
    array->name = symbol_borrow(name.bytes, name.length);
    array->component = component;
    array->dimensions = component->dimensions + 1;
    array->type = TYPE_REFERENCE;
    array->element_type = component->type;
    array->element_shift = __builtin_ctz(type_info[component->type].size);
    array->shape = class_is_primitive(component) ? SHAPE_PRIMITIVE_ARRAY : SHAPE_OBJECT_ARRAY;
    array->access = (component->access & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
    array->loader = component->loader;
    array->package = component->package;
    array->weakly_held = component->weakly_held;
    array->super = known.Object;
    array->interface_count = 2;
    array->interfaces = arena_copy(&array->arena, (Class *[]){known.Cloneable, known.Serializable},
                                   2 * sizeof(Class *));
    array->vtable = known.Object->vtable;
    array->vtable_length = known.Object->vtable_length;
    array->state = CLASS_INITIALIZED;
    layout_supertypes(array);
    place_in_display(array);
}

static Class *publish_array(Thread *thread, Class *array) {
    mutex_lock(&loaders_lock);
    Class *earlier = array->component->array_class;
    if (!earlier) {
        array->component->array_class = array;
        loader_register(array);
    }
    mutex_unlock(&loaders_lock);
    if (earlier) {
        metaspace_free_class(array);
        return earlier;
    }
    if (debug_wants(DEBUG_CLASSES)) {
        debug_on_class_prepared(thread, array);
    }
    return array;
}

Class *class_array_of(Thread *thread, Class *component) {
    if (component->array_class) {
        return component->array_class;
    }
    if (component->dimensions == MOST_DIMENSIONS || component->type == TYPE_VOID) {
        throw_new(thread, "java/lang/IllegalArgumentException", NULL);
        return NULL;
    }
    Class *array = metaspace_new_class(thread, 0);
    if (!array) {
        return NULL;
    }
    describe_array(array, component);
    if (!class_create_mirror(thread, array)) {
        metaspace_free_class(array);
        return NULL;
    }
    metaspace_charge(array);
    return publish_array(thread, array);
}

static bool create_primitive(Thread *thread, Type type) {
    Class *class = primitive_classes[type] = metaspace_new_class(thread, 0);
    class->name = symbol_of(type_info[type].name);
    class->type = type;
    class->access = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    class->loader = &boot_loader;
    class->display_index = DISPLAY_SIZE;
    class->itables = ARENA_NEW(&class->arena, InterfaceTable);
    class->state = CLASS_INITIALIZED;
    if (!class_create_mirror(thread, class)) {
        return false;
    }
    loader_register(class);
    return type == TYPE_VOID || class_array_of(thread, class);
}

bool classes_bootstrap(Thread *thread) {
    if (!loader_load(thread, &boot_loader, SYMBOL("java/lang/Class"))) {
        return false;
    }
    VECTOR_EACH (class, &boot_loader.defined) {
        class_create_mirror(thread, *class);
    }
    if (!class_link(thread, known.Object) ||
        !loader_load(thread, &boot_loader, SYMBOL("java/lang/Cloneable")) ||
        !loader_load(thread, &boot_loader, SYMBOL("java/lang/String")) ||
        !class_array_of(thread, known.Object)) {
        return false;
    }
    for (Type type = TYPE_BOOLEAN; type < TYPE_COUNT; type++) {
        if (type != TYPE_REFERENCE && !create_primitive(thread, type)) {
            return false;
        }
    }
    return class_link(thread, known.String) && class_link(thread, known.Class);
}
