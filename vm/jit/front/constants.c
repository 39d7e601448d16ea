/* Objects and classes that are known while compiling, and the fields of theirs that never change.
 */
#include <string.h>

#include "vm/heap/heap.h"
#include "vm/jit/front/builder.h"
#include "vm/jit/runtime/dependencies.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/runtime/boxes.h"

void keep_class(Builder *builder, Class *class) {
    if (class == builder->last_kept ||
        (class->loader == &boot_loader && !class->hidden && !class_is_array(class))) {
        return;
    }
    builder->last_kept = class;
    size_t before = builder->graph->assumptions.count;
    graph_assume(builder->graph, ASSUME_CLASS, class, 0);
    if (builder->graph->assumptions.count > before) {
        handle_new(builder->thread, class_mirror(class));
    }
}

Node *build_class(Builder *builder, Class *class) {
    keep_class(builder, class);
    return constant_class(builder->graph, class);
}

static Node *constant_object(Builder *builder, Object *object, Class *owner, Handle root) {
    Graph *graph = builder->graph;
    if (!object) {
        return constant_null(graph);
    }
    VECTOR_EACH (constant, &graph->objects) {
        if (*(*constant)->object->handle == object) {
            return *constant;
        }
    }
    keep_class(builder, owner);
    Node *constant = node_new(graph, IR_CONSTANT, KIND_REFERENCE, 0, NULL);
    constant->object = ARENA_NEW(&graph->arena, KnownObject);
    *constant->object = (KnownObject){.handle = root ? root : handle_new(builder->thread, object),
                                      .owner = owner,
                                      .rooted = root != NULL};
    constant->class = object_class(object);
    constant->exact = constant->non_null = true;
    VECTOR_PUSH_IN(&graph->arena, &graph->objects, constant);
    return constant;
}

Node *build_object(Builder *builder, Object *object, Class *owner) {
    return constant_object(builder, object, owner, NULL);
}

Node *build_rooted(Builder *builder, Handle root, Class *owner) {
    return constant_object(builder, *root, owner, root);
}

Node *build_mirror(Builder *builder, Class *class) {
    return build_rooted(builder, class->mirror, class);
}

/* NULL for a class that has not been loaded, and for an interface, which is never verified. */
static Class *declared_class(const Class *holder, const char *descriptor) {
    if (*descriptor == '[') {
        Class *component = declared_class(holder, descriptor + 1);
        return component ? component->array_class : NULL;
    }
    if (*descriptor != 'L') {
        return primitive_classes[type_of_letter(*descriptor)];
    }
    const char *name = descriptor + 1;
    Loader *loader = strncmp(name, "java/", strlen("java/")) ? holder->loader : &boot_loader;
    AUTO_SYMBOL Symbol *symbol = symbol_borrow(name, strcspn(name, ";"));
    Class *class = loader_find(loader, symbol);
    return class && !class_is_interface(class) ? class : NULL;
}

void declare_type(Node *value, const Class *holder, const char *descriptor) {
    if (value->kind == KIND_REFERENCE && !value->class && !node_is_constant(value)) {
        value->class = declared_class(holder, descriptor);
    }
}

Object *known_instance(const Node *node, Class *class) {
    Object *object = node_is_constant(node) ? handle_get(node->object->handle) : NULL;
    return object_is_instance(object, class) ? object : NULL;
}

static Node *build_value(Builder *builder, Value value, Type type, Class *owner) {
    return type == TYPE_REFERENCE ? build_object(builder, value.object, owner)
                                  : constant_new(builder->graph, kind_of_type(type), value.j);
}

static bool is_default(const Node *constant) {
    return node_is_null(constant) || node_is_number(constant, 0);
}

/* Before this version of class files, any method of a class may write its final fields. */
static bool guards_finals(const Class *class) {
    return class->major_version >= 53;
}

/* Errs towards true: it takes every such byte for an instruction, and compares only the name. */
static bool may_put_static(const Body *body, const Field *field) {
    ConstantPool *pool = body_pool(body);
    const uint8_t *end = body->code + body->code_length - 2;
    for (const uint8_t *at = body->code; at < end && (at = memchr(at, OP_PUTSTATIC, end - at));
         at++) {
        unsigned index = at[1] << 8 | at[2];
        if (pool_tag(pool, index) == CONSTANT_FIELD &&
            pool_member(pool, index).name == field->name) {
            return true;
        }
    }
    return false;
}

static bool is_written_once(const Field *field) {
    const Class *holder = field->holder;
    for (unsigned i = 0; !guards_finals(holder) && i < holder->method_count; i++) {
        const Method *method = holder->methods[i];
        if (method->body && method->name != SYMBOL("<clinit>") &&
            may_put_static(method->body, field)) {
            return false;
        }
    }
    return true;
}

bool field_is_immutable(const Field *field) {
    const Class *holder = field->holder;
    return (field->access & ACC_FINAL) && !field_is_static(field) && guards_finals(holder) &&
           (holder->hidden || holder == known.String || holder == known.Integer ||
            holder == known.Long || holder == known.Double || holder == known.Character ||
            (holder->super && holder->super->name == SYMBOL("java/lang/Record")));
}

#define ATOMIC "java/util/concurrent/atomic/Atomic"

/* The library's own classes whose final fields lead to the method, field or text that they stand
   for. */
static bool is_handle_or_updater(const Class *class) {
    const Symbol *name = class->name;
    return class->loader == &boot_loader &&
           (class->package->name == SYMBOL("java/lang/invoke") ||
            class->package->name == SYMBOL("sun/invoke/util") ||
            class->package->name == SYMBOL("jdk/internal/reflect") ||
            name == SYMBOL("java/lang/StringConcatHelper$StringConcatBase") ||
            name == SYMBOL(ATOMIC "IntegerFieldUpdater$AtomicIntegerFieldUpdaterImpl") ||
            name == SYMBOL(ATOMIC "LongFieldUpdater$CASUpdater") ||
            name == SYMBOL(ATOMIC "ReferenceFieldUpdater$AtomicReferenceFieldUpdaterImpl"));
}

/* Layouts, segments and their scopes, whose final fields make the checks on each access. */
static bool describes_memory(const Class *class) {
    return class->loader == &boot_loader && starts_with(class->name->text, "jdk/internal/foreign/");
}

/* Reflection can change a final field, so only some are believed. */
static bool is_trusted(const Field *field) {
    const Class *holder = field->holder;
    if (!(field->access & ACC_FINAL)) {
        return false;
    }
    if (field_is_static(field)) {
        return holder != known.System && class_is_initialized(holder) && is_written_once(field);
    }
    return field_is_immutable(field) || is_handle_or_updater(holder) || describes_memory(holder);
}

Node *fold_field(Builder *builder, Node *object, Field *field) {
    Object *holder = known_instance(object, field_is_static(field) ? known.Class : field->holder);
    bool stable = field->traits & TRAIT_STABLE;
    if (!holder || !(stable || is_trusted(field))) {
        return NULL;
    }
    graph_assume(builder->graph, ASSUME_UNWRITTEN, field, write_version);
    Node *value = build_value(builder, object_read(holder, field->offset, field->type), field->type,
                              object->object->owner);
    if (is_default(value)) {
        return is_trusted(field) && field->holder != known.CallSite ? value : NULL;
    }
    if (field->holder == known.CallSite && field->offset == call_site_target_offset()) {
        CallSiteBinding binding = {object->object, value->object};
        graph_assume(builder->graph, ASSUME_CALL_SITE,
                     arena_copy(&builder->graph->arena, &binding, sizeof binding), 0);
    }
    if (stable && field->type == TYPE_REFERENCE) {
        value->object->stable_dimensions = strspn(field->descriptor->text, "[");
    }
    return value;
}

Node *fold_element(Builder *builder, Node *array, Node *index, Type type) {
    if (!node_is_constant(array) || !array->object->stable_dimensions || !node_is_constant(index)) {
        return NULL;
    }
    Object *object = *array->object->handle;
    if (type_info[array->class->element_type].size != type_info[type].size ||
        (array->class->element_type == TYPE_REFERENCE) != (type == TYPE_REFERENCE) ||
        index->bits < 0 || index->bits >= array_length(object)) {
        return NULL;
    }
    graph_assume(builder->graph, ASSUME_UNWRITTEN, array->class, write_version);
    Value element = object_read(object, array_offset(array->class, (int32_t)index->bits), type);
    Node *value = build_value(builder, element, type, array->object->owner);
    if (is_default(value)) {
        return NULL;
    }
    if (type == TYPE_REFERENCE && array->object->stable_dimensions > 1) {
        value->object->stable_dimensions = array->object->stable_dimensions - 1;
    }
    return value;
}

Node *fold_pool_constant(Builder *builder, unsigned index) {
    ConstantPool *pool = body_pool(builder->scope->body);
    ConstantTag tag = pool_tag(pool, index);
    Type type = pool_constant_type(pool, index);
    if (tag >= CONSTANT_INTEGER && tag <= CONSTANT_DOUBLE) {
        return build_value(builder, pool_number(pool, index), type, NULL);
    }
    void *resolved = pool_resolved(pool, index);
    if (!resolved) {
        return NULL;
    }
    if (tag == CONSTANT_CLASS) {
        return build_mirror(builder, resolved);
    }
    if (type == TYPE_REFERENCE) {
        return build_rooted(builder, resolved, pool->holder);
    }
    Value value;
    box_open(handle_get(resolved), &value);
    return build_value(builder, value, type, NULL);
}
