#include "debugger/mirror/class.h"

#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/details.h"
#include "debugger/mirror/names.h"
#include "debugger/support/words.h"

static const char object_descriptor[] = "Ljava/lang/Object;";

/* True if `part` is not known yet; `reply` is then the VM's answer about it. An array class has
   nothing to tell but its loader and modifiers. */
static bool fetch(ClassMirror *class, unsigned part, JdwpCommand command, JdwpReader *reply) {
    if ((class->details->known & part) ||
        (class->kind == CLASS_KIND_ARRAY && !(part & (KNOWN_LOADER | KNOWN_MODIFIERS)))) {
        return false;
    }
    *reply = request_about(class->debuggee, command, class->id);
    class->details->known |= part;
    return true;
}

static bool is_known_below(const ClassMirror *class, const ClassMirror *ancestor) {
    const ClassDetails *details = class->details;
    bool found = class == ancestor || (details->super && is_known_below(details->super, ancestor));
    for (size_t i = 0; i < details->interfaces.count && !found; i++) {
        found = is_known_below(details->interfaces.items[i], ancestor);
    }
    return found;
}

/* Keeps the hierarchy free of cycles whatever the VM says, so every walk up it ends. */
static ClassMirror *checked_supertype(const ClassMirror *class, ClassMirror *super) {
    if (super && (super->kind == CLASS_KIND_ARRAY || is_known_below(super, class))) {
        fail("The VM says that %s extends %s, which cannot be.", class->name, super->name);
    }
    return super;
}

ClassMirror *class_super(ClassMirror *class) {
    if (class->kind == CLASS_KIND_ARRAY && !class->details->super) {
        ClassMirror *object = class_find(class->debuggee, object_descriptor, NULL);
        class->details->super = checked_supertype(class, object);
    }
    JdwpReader reply;
    if (class->kind == CLASS_KIND_CLASS &&
        fetch(class, KNOWN_SUPER, JDWP_ClassType_Superclass, &reply)) {
        JdwpId id = jdwp_read_id(&reply);
        class->details->super = checked_supertype(
            class, id ? class_by_id(class->debuggee, CLASS_KIND_CLASS, id) : NULL);
    }
    return class->details->super;
}

ClassList class_interfaces(ClassMirror *class) {
    JdwpReader reply;
    if (fetch(class, KNOWN_INTERFACES, JDWP_ReferenceType_Interfaces, &reply)) {
        Debuggee *debuggee = class->debuggee;
        for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
            ClassMirror *interface = checked_supertype(
                class, class_by_id(debuggee, CLASS_KIND_INTERFACE, jdwp_read_id(&reply)));
            VECTOR_PUSH_IN(&debuggee->arena, &class->details->interfaces, interface);
        }
    }
    return class->details->interfaces;
}

static const char *plain_signature(ClassMirror *class) {
    Buffer *signature = scratch_buffer();
    if (!same_text(class->descriptor, object_descriptor)) {
        ClassMirror *super = class_super(class);
        buffer_append_text(signature, super ? super->descriptor : object_descriptor);
    }
    ClassList interfaces = class_interfaces(class);
    VECTOR_EACH (interface, &interfaces) {
        buffer_append_text(signature, (*interface)->descriptor);
    }
    return buffer_text(signature);
}

const char *class_signature(ClassMirror *class) {
    ClassDetails *details = class->details;
    if (!details->signature) {
        JdwpReader reply =
            request_about(class->debuggee, JDWP_ReferenceType_SignatureWithGeneric, class->id);
        read_text(&reply); /* the descriptor */
        const char *generic = read_text(&reply);
        details->signature =
            arena_text(&class->debuggee->arena, *generic ? generic : plain_signature(class));
    }
    return details->signature;
}

bool class_is_subtype(ClassMirror *class, const char *descriptor) {
    if (same_text(class->descriptor, descriptor) || same_text(descriptor, object_descriptor)) {
        return true;
    }
    if (class_super(class) && class_is_subtype(class_super(class), descriptor)) {
        return true;
    }
    ClassList interfaces = class_interfaces(class);
    VECTOR_EACH (interface, &interfaces) {
        if (class_is_subtype(*interface, descriptor)) {
            return true;
        }
    }
    return false;
}

ObjectHandle class_loader(ClassMirror *class) {
    JdwpReader reply;
    if (fetch(class, KNOWN_LOADER, JDWP_ReferenceType_ClassLoader, &reply)) {
        class->details->loader = jdwp_read_id(&reply);
    }
    return class->details->loader;
}

uint32_t class_modifiers(ClassMirror *class) {
    JdwpReader reply;
    if (fetch(class, KNOWN_MODIFIERS, JDWP_ReferenceType_Modifiers, &reply)) {
        class->details->modifiers = jdwp_read_int(&reply);
    }
    return class->details->modifiers;
}

uint32_t class_status(ClassMirror *class) {
    JdwpReader reply = request_about(class->debuggee, JDWP_ReferenceType_Status, class->id);
    return jdwp_read_int(&reply);
}

static uint32_t post_about(const ClassMirror *class, JdwpCommand command) {
    jdwp_put_id(request_begin(class->debuggee, command), class->id);
    return request_post(class->debuggee);
}

/* NULL if nothing was posted, or the class file lacks the attribute. */
static const char *await_text(Debuggee *debuggee, uint32_t ticket) {
    if (!ticket) {
        return NULL;
    }
    JdwpPacket reply = request_await(debuggee, ticket);
    return reply.error ? NULL : jdwp_read_string(&reply.body, &debuggee->arena);
}

void classes_fetch_source_files(ClassList classes) {
    uint32_t *file_tickets = SCRATCH_ARRAY(uint32_t, classes.count);
    uint32_t *map_tickets = SCRATCH_ARRAY(uint32_t, classes.count);
    for (size_t i = 0; i < classes.count; i++) {
        ClassMirror *class = classes.items[i];
        if (!(class->details->known & KNOWN_SOURCE_FILE)) {
            file_tickets[i] = post_about(class, JDWP_ReferenceType_SourceFile);
            map_tickets[i] =
                class->is_library ? 0 : post_about(class, JDWP_ReferenceType_SourceDebugExtension);
        }
    }
    for (size_t i = 0; i < classes.count; i++) {
        ClassMirror *class = classes.items[i];
        if (file_tickets[i]) {
            class->details->source_file = await_text(class->debuggee, file_tickets[i]);
            class->details->source_map = await_text(class->debuggee, map_tickets[i]);
            class->details->known |= KNOWN_SOURCE_FILE;
        }
    }
}

const char *class_source_file(ClassMirror *class) {
    if (!(class->details->known & KNOWN_SOURCE_FILE)) {
        classes_fetch_source_files((ClassList){.items = &class, .count = 1});
    }
    return class->details->source_file;
}

const char *source_name(ClassMirror *class) {
    const char *recorded = class_source_file(class);
    const char *name = class_simple_name(class);
    return recorded ? after_last(recorded, '/')
                    : scratch_format("%.*s.java", (int)strcspn(name + 1, "$") + 1, name);
}

const char *source_key(ClassMirror *class) {
    const char *package = scratch_copy(class->name, class_simple_name(class) - class->name);
    return scratch_format("%s%s", with_replaced(package, '.', '/'), source_name(class));
}

const ConstantPool *class_pool(ClassMirror *class) {
    JdwpReader reply;
    if (fetch(class, KNOWN_POOL, JDWP_ReferenceType_ConstantPool, &reply)) {
        pool_read(&class->debuggee->arena, &class->details->pool, &reply);
    }
    return &class->details->pool;
}

/* JDWP marks a synthetic member in the top bits. */
static uint32_t member_modifiers(int32_t bits) {
    return (uint16_t)bits | (bits < 0 ? ACC_SYNTHETIC : 0);
}

FieldList class_fields(ClassMirror *class) {
    JdwpReader reply;
    if (fetch(class, KNOWN_FIELDS, JDWP_ReferenceType_FieldsWithGeneric, &reply)) {
        Arena *arena = &class->debuggee->arena;
        for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
            FieldMirror *field = ARENA_NEW(arena, FieldMirror);
            *field = (FieldMirror){.owner = class, .id = jdwp_read_id(&reply)};
            field->name = jdwp_read_string(&reply, arena);
            field->descriptor = checked_field_descriptor(jdwp_read_string(&reply, arena));
            field->generic = jdwp_read_string(&reply, arena);
            field->modifiers = member_modifiers(jdwp_read_int(&reply));
            VECTOR_PUSH_IN(arena, &class->details->fields, field);
        }
    }
    return class->details->fields;
}

MethodList class_methods(ClassMirror *class) {
    JdwpReader reply;
    if (fetch(class, KNOWN_METHODS, JDWP_ReferenceType_MethodsWithGeneric, &reply)) {
        Arena *arena = &class->debuggee->arena;
        for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
            JdwpId id = jdwp_read_id(&reply);
            const char *name = jdwp_read_string(&reply, arena);
            MethodMirror *method = method_new(arena, class, name, jdwp_read_string(&reply, arena));
            method->id = id;
            method->generic = jdwp_read_string(&reply, arena);
            method->modifiers = member_modifiers(jdwp_read_int(&reply));
            VECTOR_PUSH_IN(arena, &class->details->methods, method);
        }
    }
    return class->details->methods;
}

WordList class_method_names(ClassMirror *class) {
    WordList names = {0};
    MethodList methods = class_methods(class);
    VECTOR_EACH (method, &methods) {
        SCRATCH_PUSH(&names, (*method)->name);
    }
    return names;
}

MethodList class_old_methods(const ClassMirror *class) {
    return class->details->old_methods;
}

void class_forget_code(ClassMirror *class, bool was_edited) {
    class->details->was_edited |= was_edited;
    class->details->old_methods = (MethodList){0};
    class->details->known &= ~(KNOWN_METHODS | KNOWN_POOL | KNOWN_SOURCE_FILE);
    class->details->methods = (MethodList){0};
    class->details->sources = NULL;
}

FieldMirror *class_find_field(ClassMirror *class, const char *name) {
    FieldList fields = class_fields(class);
    VECTOR_EACH (field, &fields) {
        if (same_text((*field)->name, name)) {
            return *field;
        }
    }
    ClassList interfaces = class_interfaces(class);
    VECTOR_EACH (interface, &interfaces) {
        FieldMirror *constant = class_find_field(*interface, name);
        if (constant) {
            return constant;
        }
    }
    return class_super(class) ? class_find_field(class_super(class), name) : NULL;
}

MethodMirror *class_find_method(ClassMirror *class, const char *name, const char *descriptor) {
    MethodList methods = class_methods(class);
    VECTOR_EACH (method, &methods) {
        if (same_text((*method)->name, name) && same_text((*method)->descriptor, descriptor)) {
            return *method;
        }
    }
    ClassMirror *super = class_super(class);
    MethodMirror *found = super ? class_find_method(super, name, descriptor) : NULL;
    ClassList interfaces = found ? (ClassList){0} : class_interfaces(class);
    for (size_t i = 0; i < interfaces.count && !found; i++) {
        found = class_find_method(interfaces.items[i], name, descriptor);
    }
    return found;
}

FieldList class_instance_fields(ClassMirror *class) {
    FieldList all = class_super(class) ? class_instance_fields(class_super(class)) : (FieldList){0};
    FieldList declared = class_fields(class);
    VECTOR_EACH (field, &declared) {
        if (!((*field)->modifiers & ACC_STATIC)) {
            SCRATCH_PUSH(&all, *field);
        }
    }
    return all;
}

Datum static_read(const FieldMirror *field) {
    Debuggee *debuggee = field->owner->debuggee;
    Buffer *body = request_begin(debuggee, JDWP_ReferenceType_GetValues);
    jdwp_put_id(body, field->owner->id);
    jdwp_put_int(body, 1);
    jdwp_put_id(body, field->id);
    JdwpReader reply = request_send(debuggee);
    jdwp_read_count(&reply);
    return read_datum(&reply);
}

void static_write(const FieldMirror *field, Datum value) {
    Debuggee *debuggee = field->owner->debuggee;
    Buffer *body = request_begin(debuggee, JDWP_ClassType_SetValues);
    jdwp_put_id(body, field->owner->id);
    jdwp_put_int(body, 1);
    jdwp_put_id(body, field->id);
    jdwp_put_untagged(body, datum_to_wire(value));
    request_send(debuggee);
}
