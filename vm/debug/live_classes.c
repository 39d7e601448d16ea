/* The live target's operations on classes, members and modules. */
#include <string.h>

#include "protocol/bytecode/bytecode.h"
#include "vm/classfile/attributes.h"
#include "vm/core/names.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/debug/values.h"
#include "vm/jit/jit.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/link/whereabouts.h"

static const char *text_of(const Symbol *symbol) {
    return symbol ? symbol->text : NULL;
}

static const char *attribute_text(Attributes attributes, const char *name) {
    return attributes.list ? text_of(attribute_symbol(attributes, name)) : NULL;
}

static bool is_prepared(const Class *class) {
    return class_is_array(class) || class_is_primitive(class) || class->state >= CLASS_LINKED;
}

static bool has_signature(const Class *class, const char *signature) {
    const Symbol *name = class->name;
    if (class_is_array(class)) {
        return same_text(name->text, signature);
    }
    return signature[0] == 'L' && strncmp(signature + 1, name->text, name->length) == 0 &&
           same_text(signature + 1 + name->length, ";");
}

static void add_arrays(Arena *arena, const Class *component, ClassList *classes) {
    for (Class *array = component->array_class; array; array = array->array_class) {
        VECTOR_PUSH_IN(arena, classes, array);
    }
}

/* JDI finds a variable's type only among the classes that its loader has been asked for. On HotSpot
   the JDWP agent asks for these, so debuggers take them for granted. With loaders_lock. */
static void add_core_classes(const Loader *loader, Arena *arena, ClassList *classes) {
    Class *core[] = {known.Object, known.Class,  known.ClassLoader, known.String,
                     known.System, known.Thread, known.ThreadGroup};
    for (size_t i = 0; i < COUNT_OF(core); i++) {
        if (!table_get(&loader->classes, (uintptr_t)core[i]->name)) {
            VECTOR_PUSH_IN(arena, classes, core[i]);
            add_arrays(arena, core[i], classes);
        }
    }
}

static ClassList classes_visible_to(Loader *loader, Arena *arena) {
    ClassList classes = {0};
    mutex_lock(&loaders_lock);
    TABLE_EACH (entry, &loader->classes) {
        VECTOR_PUSH_IN(arena, &classes, entry->value);
        add_arrays(arena, entry->value, &classes);
    }
    add_core_classes(loader, arena, &classes);
    mutex_unlock(&loaders_lock);
    for (Type type = TYPE_BOOLEAN; type < TYPE_REFERENCE; type++) {
        add_arrays(arena, primitive_classes[type], &classes);
    }
    return classes;
}

JdwpError live_classes(TargetCall *call, JdwpId loader, const char *signature, TargetIds *out) {
    Object *object = NULL;
    JDWP_TRY(loader ? ids_object(loader, &object) : JDWP_OK);
    ClassList classes = loader ? classes_visible_to(loader_of(object), call->arena)
                               : loaders_list_classes(call->arena);
    VECTOR_EACH (class, &classes) {
        if ((loader || is_prepared(*class)) && (!signature || has_signature(*class, signature))) {
            VECTOR_PUSH_IN(call->arena, out, ids_of_class(*class));
        }
    }
    return JDWP_OK;
}

static int32_t status_of(const Class *class) {
    ClassState state = class->state;
    if (!class->pool || state < CLASS_LINKED) {
        return 0;
    }
    return JDWP_CLASS_VERIFIED | JDWP_CLASS_PREPARED |
           (state == CLASS_INITIALIZED ? JDWP_CLASS_INITIALIZED : 0) |
           (state == CLASS_FAILED ? JDWP_CLASS_ERROR : 0);
}

/* As reflection gives them, which for a nested class is from InnerClasses, but with ACC_SUPER. */
static int32_t modifiers_of(const Class *class) {
    enum {
        VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
        ENTRY_SIZE = 8,
        FLAGS_OFFSET = 6
    };
    if (!class->pool) {
        return ACC_ABSTRACT | ACC_FINAL |
               (class_is_array(class) ? modifiers_of(class->component) & VISIBILITY : ACC_PUBLIC);
    }
    Bytes nested = attribute_find(class->attributes, "InnerClasses");
    for (size_t at = sizeof(uint16_t); at + ENTRY_SIZE <= nested.length; at += ENTRY_SIZE) {
        unsigned inner = read_big_endian_16(nested.data + at);
        if (inner && pool_name(class->pool, inner) == class->name) {
            return read_big_endian_16(nested.data + at + FLAGS_OFFSET) |
                   (class->access & ACC_SUPER);
        }
    }
    return class->access;
}

JdwpError live_describe_class(TargetCall *call, JdwpId class_id, TargetClass *out) {
    Class *class;
    JDWP_TRY(ids_class(class_id, &class));
    const Object *mirror = class_mirror(class);
    *out = (TargetClass){.tag = ids_type_tag(class),
                         .signature = values_signature(call->arena, class),
                         .status = status_of(class),
                         .modifiers = modifiers_of(class),
                         .major_version = class->major_version,
                         .minor_version = class->minor_version,
                         .super = ids_of_class(class->super),
                         .loader = ids_of_object(mirror_loader(mirror)),
                         .module = ids_of_object(mirror_module(mirror))};
    if (class->pool) {
        Bytes extension = attribute_find(class->attributes, "SourceDebugExtension");
        out->generic_signature = attribute_text(class->attributes, "Signature");
        out->source_file = attribute_text(class->attributes, "SourceFile");
        out->debug_extension = (JdwpBytes){(const char *)extension.data, extension.length};
        for (unsigned i = 0; i < class->interface_count; i++) {
            VECTOR_PUSH_IN(call->arena, &out->interfaces, ids_of_class(class->interfaces[i]));
        }
    }
    return JDWP_OK;
}

#define DESCRIBE_MEMBER(member_id, member)                                      \
    (TargetMember) {                                                            \
        .id = (member_id), .class_id = ids_of_class((member)->holder),          \
        .name = (member)->name->text, .descriptor = (member)->descriptor->text, \
        .generic_signature = attribute_text((member)->attributes, "Signature"), \
        .modifiers = (member)->access                                           \
    }

static TargetMember describe_field(Field *field) {
    return DESCRIBE_MEMBER(ids_of_field(field), field);
}

static TargetMember describe_method(Method *method) {
    TargetMember member = DESCRIBE_MEMBER(ids_of_method(method), method);
    member.is_removed = method->presence == METHOD_REMOVED;
    return member;
}

JdwpError live_fields(TargetCall *call, JdwpId class_id, TargetMembers *out) {
    Class *class;
    JDWP_TRY(ids_class(class_id, &class));
    for (unsigned i = 0; i < class->field_count; i++) {
        VECTOR_PUSH_IN(call->arena, out, describe_field(&class->fields[i]));
    }
    return JDWP_OK;
}

/* The current methods in their class file's order, which is that of their attributes, and then
   those that hot swaps have left behind. */
static int compare_methods(const void *first, const void *second) {
    const Method *a = *(Method *const *)first;
    const Method *b = *(Method *const *)second;
    if (a->presence != b->presence) {
        return a->presence - b->presence;
    }
    if (!method_is_current(a)) {
        return a->index - b->index;
    }
    return (a->attributes.list > b->attributes.list) - (a->attributes.list < b->attributes.list);
}

JdwpError live_methods(TargetCall *call, JdwpId class_id, TargetMembers *out) {
    Class *class;
    JDWP_TRY(ids_class(class_id, &class));
    Method **methods = class->methods;
    if (class->redefinitions && class->method_count) {
        methods = arena_copy(call->arena, methods, class->method_count * sizeof *methods);
        qsort(methods, class->method_count, sizeof *methods, compare_methods);
    }
    for (unsigned i = 0; i < class->method_count; i++) {
        VECTOR_PUSH_IN(call->arena, out, describe_method(methods[i]));
    }
    return JDWP_OK;
}

JdwpError live_describe_field(UNUSED TargetCall *call, JdwpId field, TargetMember *out) {
    Field *found;
    JDWP_TRY(ids_field(field, &found));
    *out = describe_field(found);
    return JDWP_OK;
}

static TargetPool describe_pool(const ConstantPool *pool) {
    return (TargetPool){pool->count, {(const char *)pool->entries.data, pool->entries.length}};
}

static void describe_body(Arena *arena, const Body *body, TargetMethod *out) {
    out->pool = describe_pool(body_pool(body));
    out->code = (JdwpBytes){(const char *)body->code, body->code_length};
    out->max_stack = body->max_stack;
    out->max_locals = body->max_slots;
    size_t count = 0;
    /* A retained lambda's lines are those of a source that is gone. */
    bool has_source = body->method->presence != METHOD_RETAINED;
    const LineEntry *lines = has_source ? body_lines(body, arena, &count) : NULL;
    for (size_t i = 0; lines && i < count; i++) {
        VECTOR_PUSH_IN(arena, &out->lines, (TargetLine){lines[i].start, lines[i].line});
    }
    const LocalVariable *variables = body_variables(body, arena, &count);
    for (size_t i = 0; variables && i < count; i++) {
        LocalVariable row = variables[i];
        VECTOR_PUSH_IN(arena, &out->variables,
                       (TargetVariable){row.start, row.length, row.slot, row.name->text,
                                        row.descriptor->text, text_of(row.signature)});
    }
    for (size_t i = 0; i < body->handler_count; i++) {
        ExceptionHandler row = body->handlers[i];
        VECTOR_PUSH_IN(arena, &out->handlers,
                       (TargetHandler){row.start, row.end, row.target, row.class_index});
    }
}

static bool has_variable_table(const Method *method) {
    return method->body && attribute_find(method->body->attributes, "LocalVariableTable").data;
}

/* javac -g gives no table to a method without variables, which is not the same as having stripped
   it. The class's first methods, a constructor among them, tell which it is. */
static bool names_variables(const Method *method) {
    enum { METHODS_SAMPLED = 32 };
    const Class *class = method->holder;
    bool names = has_variable_table(method);
    for (unsigned i = 0; !names && i < class->method_count && i < METHODS_SAMPLED; i++) {
        names = has_variable_table(class->methods[i]);
    }
    return names;
}

JdwpError live_describe_method(TargetCall *call, JdwpId method, TargetMethod *out) {
    Method *found;
    Body *old_body;
    JDWP_TRY(ids_body(method, &found, &old_body));
    out->member = describe_method(found);
    out->tier = found->access & ACC_NATIVE  ? JDWP_TIER_NATIVE
                : jit_has_code(found->body) ? JDWP_TIER_COMPILED
                                            : JDWP_TIER_INTERPRETED;
    out->is_obsolete = old_body || out->member.is_removed;
    out->has_variables = names_variables(found);
    if (found->body) {
        describe_body(call->arena, old_body ? old_body : found->body, out);
    }
    return JDWP_OK;
}

JdwpError live_constant_pool(UNUSED TargetCall *call, JdwpId class_id, TargetPool *out) {
    Class *class;
    JDWP_TRY(ids_class(class_id, &class));
    if (!class->pool) {
        return JDWP_ERROR_ABSENT_INFORMATION;
    }
    *out = describe_pool(class->pool);
    return JDWP_OK;
}

static const char *describe_resolution(Arena *arena, ConstantTag tag, void *resolved) {
    const Field *field = resolved;
    const Method *method = resolved;
    switch (tag) {
    case CONSTANT_CLASS:
        return arena_format(arena, "class %s, loader %s", class_name(arena, resolved),
                            loader_name(arena, ((Class *)resolved)->loader));
    case CONSTANT_FIELD:
        return arena_format(arena, "%s.%s at offset %u", class_name(arena, field->holder),
                            field->name->text, field->offset);
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
        return method->table_index == NOT_IN_TABLE
                   ? method_name(arena, method)
                   : arena_format(arena, "%s at table index %d", method_name(arena, method),
                                  method->table_index);
    case CONSTANT_STRING:
    case CONSTANT_METHOD_HANDLE:
    case CONSTANT_METHOD_TYPE:
    case CONSTANT_DYNAMIC: {
        const Object *object = *(Handle)resolved;
        return object ? arena_format(arena, "an instance of %s",
                                     class_name(arena, object_class(object)))
                      : "null";
    }
    default:
        return NULL;
    }
}

JdwpError live_resolved_constants(TargetCall *call, JdwpId class_id, TargetConstants *out) {
    Class *class;
    JDWP_TRY(ids_class(class_id, &class));
    for (uint16_t index = 1; class->pool && index < class->pool->count; index++) {
        void *resolved = pool_resolved(class->pool, index);
        const char *text =
            resolved ? describe_resolution(call->arena, pool_tag(class->pool, index), resolved)
                     : NULL;
        if (text) {
            VECTOR_PUSH_IN(call->arena, out, (TargetConstant){index, text});
        }
    }
    return JDWP_OK;
}

JdwpError live_class_layout(TargetCall *call, JdwpId class_id, TargetLayout *out) {
    Class *class;
    JDWP_TRY(ids_class(class_id, &class));
    out->instance_size = class->instance_size;
    out->origin = text_of(class_module(class)->location);
    for (uint32_t i = 0; class->vtable && is_prepared(class) && i < class->vtable_length; i++) {
        Method *method = class->vtable[i];
        VECTOR_PUSH_IN(
            call->arena, &out->method_table,
            (TargetMember){.id = ids_of_method(method), .class_id = ids_of_class(method->holder)});
    }
    return JDWP_OK;
}

JdwpError live_machine_code(TargetCall *call, JdwpId method, TargetListing *out) {
    Method *found;
    JDWP_TRY(ids_method(method, &found));
    jit_list_code(found->body, call->arena, out);
    return JDWP_OK;
}

static Object *module_object(const Module *module) {
    return module ? handle_get(module->object) : NULL;
}

static void add_module(TargetCall *call, Object *module, Table *seen, TargetIds *out) {
    if (module && !table_get(seen, (uintptr_t)module)) {
        table_put(seen, (uintptr_t)module, module);
        VECTOR_PUSH_IN(call->arena, out, ids_of_object(module));
    }
}

JdwpError live_modules(TargetCall *call, TargetIds *out) {
    Table seen = {0};
    mutex_lock(&loaders_lock);
    for (const Loader *loader = &boot_loader; loader; loader = loader->next) {
        Object *object = handle_get(loader->object);
        add_module(call,
                   object ? loader_object_unnamed_module(object)
                          : module_object(loader->unnamed_module),
                   &seen, out);
        TABLE_EACH (entry, &loader->packages) {
            add_module(call, module_object(((Package *)entry->value)->module), &seen, out);
        }
    }
    mutex_unlock(&loaders_lock);
    table_free(&seen);
    return JDWP_OK;
}

JdwpError live_describe_module(TargetCall *call, JdwpId module, JdwpBytes *name, JdwpId *loader) {
    Object *object;
    JDWP_TRY(ids_object(module, &object));
    if (object_class(object) != known.Module) {
        return JDWP_ERROR_INVALID_MODULE;
    }
    *name = values_string_text(call->arena, module_object_name(object));
    *loader = ids_of_object(module_object_loader(object));
    return JDWP_OK;
}
