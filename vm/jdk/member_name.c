/* The natives of MethodHandleNatives. A MemberName's `clazz` keeps its target's class alive. */
#include "vm/jdk/member_name.h"

#include "vm/core/names.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/jit/jit.h"
#include "vm/link/access.h"
#include "vm/link/constraints.h"
#include "vm/link/link.h"
#include "vm/link/resolve.h"
#include "vm/runtime/boxes.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

/* MemberName.flags, above the modifiers. */
enum MemberFlags {
    IS_METHOD = 1 << 16,
    IS_CONSTRUCTOR = 1 << 17,
    IS_FIELD = 1 << 18,
    IS_CALLER_SENSITIVE = 1 << 20,
    IS_TRUSTED_FINAL = 1 << 21,
    IS_HIDDEN = 1 << 22, /* only in the flags of a stack walker's frame */
    KIND_SHIFT = 24,
    KIND_MASK = 0xf,
};

/* The mode of the public lookup, whose class stands for no loader in particular. */
enum { LOOKUP_UNCONDITIONAL = 0x20 };

static int32_t flags_of(const Object *member_name) {
    return FIELD(int32_t, member_name, offsets.MemberName_flags);
}

static ReferenceKind kind_of(const Object *member_name) {
    return flags_of(member_name) >> KIND_SHIFT & KIND_MASK;
}

static Field *field_of(const Object *member_name) {
    return FIELD(Field *, member_name, offsets.MemberName_target);
}

static void set_target(Object *member_name, void *target, const Class *class, int32_t flags,
                       ReferenceKind kind) {
    FIELD(void *, member_name, offsets.MemberName_target) = target;
    FIELD(int32_t, member_name, offsets.MemberName_flags) = flags | (int32_t)kind << KIND_SHIFT;
    object_set(member_name, offsets.MemberName_clazz, class_mirror(class));
}

static void set_field(Object *member_name, Field *field, bool setter) {
    ReferenceKind kind = setter ? REF_PUT_FIELD : REF_GET_FIELD;
    int32_t flags = (field->access & FIELD_MODIFIERS) | IS_FIELD |
                    (field_is_trusted_final(field) ? IS_TRUSTED_FINAL : 0);
    set_target(member_name, field, field->holder, flags, field_is_static(field) ? kind + 1 : kind);
}

/* The cheapest kind of call that reaches what a call through `owner` would. */
static ReferenceKind dispatch_kind(const Method *method, const Class *owner) {
    if (method_is_static(method)) {
        return REF_INVOKE_STATIC;
    }
    if (method->access & (ACC_PRIVATE | ACC_FINAL) || method->holder->access & ACC_FINAL ||
        method_is_constructor(method)) {
        return REF_INVOKE_SPECIAL;
    }
    bool through_interface = class_is_interface(owner) && class_is_interface(method->holder);
    return through_interface ? REF_INVOKE_INTERFACE : REF_INVOKE_VIRTUAL;
}

static int32_t method_flags(const Method *method) {
    return (method->access & METHOD_MODIFIERS) |
           (method_is_constructor(method) ? IS_CONSTRUCTOR : IS_METHOD) |
           (method->traits & TRAIT_CALLER_SENSITIVE ? IS_CALLER_SENSITIVE : 0);
}

int32_t member_flags_of_frame(const Method *method) {
    return method_flags(method) | (method->traits & TRAIT_HIDDEN ? IS_HIDDEN : 0);
}

/* A virtual call needs a class, so an interface's method counts as `owner`'s own then. */
static void set_method(Object *member_name, Method *method, const Class *owner,
                       ReferenceKind kind) {
    int32_t flags = method_flags(method);
    if (method_is_polymorphic(method)) {
        flags = (flags & ~ACC_VARARGS) | ACC_SYNTHETIC; /* it has been given its parameters */
    }
    bool adopted = kind == REF_INVOKE_VIRTUAL && class_is_interface(method->holder);
    set_target(member_name, method, adopted ? owner : method->holder, flags, kind);
}

void member_name_set_method(Object *member_name, Method *method) {
    set_method(member_name, method, method->holder, dispatch_kind(method, method->holder));
}

/* The library deals with a signature-polymorphic method itself when the name stays empty. */
BUILTIN(initialize_from_reflection) {
    Object *member_name = slots[0].object;
    const Object *member = slots[1].object;
    if (object_class(member) == known.Field) {
        set_field(member_name, reflected_field(member), false);
    } else if (!method_is_polymorphic(reflected_method(member))) {
        member_name_set_method(member_name, reflected_method(member));
    }
    return NO_VALUE;
}

/* Fills what is missing of a resolved name; the type becomes a descriptor. */
BUILTIN(expand_member) {
    Handle name = &slots[0].object;
    const Method *method = member_name_target(*name);
    const Field *field = field_of(*name);
    if (!method) {
        throw_new(thread, INTERNAL_ERROR, "nothing to expand");
        return NO_VALUE;
    }
    bool is_field = flags_of(*name) & IS_FIELD;
    if (!object_get(*name, offsets.MemberName_clazz)) {
        object_set(*name, offsets.MemberName_clazz,
                   class_mirror(is_field ? field->holder : method->holder));
    }
    if (!object_get(*name, offsets.MemberName_name)) {
        put_field(thread, name, offsets.MemberName_name,
                  string_from_symbol(thread, is_field ? field->name : method->name));
    }
    if (!thread->exception && !object_get(*name, offsets.MemberName_type)) {
        put_field(thread, name, offsets.MemberName_type,
                  string_from_symbol(thread, is_field ? field->descriptor : method->descriptor));
    }
    return NO_VALUE;
}

/* ---- Resolution ---- */

typedef struct Query {
    Class *caller; /* NULL for a trusted lookup */
    bool constrained;
    Class *owner;
    Symbol *name;
    Symbol *descriptor;
    ReferenceKind kind;
} Query;

/* Of a MethodType, a Class, or a String that already is one; borrowed. */
static Symbol *descriptor_of(const Object *type) {
    if (object_class(type) == known.String) {
        return string_borrow_symbol(type);
    }
    AUTO_BUFFER Buffer text = {0};
    if (object_class(type) == known.MethodType) {
        const Object *parameters = object_get(type, offsets.MethodType_ptypes);
        buffer_append_byte(&text, '(');
        for (int32_t i = 0; i < array_length(parameters); i++) {
            class_append_descriptor(&text, mirror_class(array_get(parameters, i)));
        }
        buffer_append_byte(&text, ')');
        type = object_get(type, offsets.MethodType_rtype);
    }
    class_append_descriptor(&text, mirror_class(type));
    return symbol_borrow(text.bytes, text.length);
}

/* The library checks access to a field itself. */
static void resolve_field_name(Thread *thread, Handle name, const Query *query) {
    Field *field = resolve_field_in(thread, NULL, query->owner, query->name, query->descriptor);
    if (field && (!query->constrained || constraints_check_field(thread, query->caller, field))) {
        set_field(*name, field, query->kind >= REF_PUT_FIELD);
    }
}

static Method *find_method(Thread *thread, const Query *query) {
    bool interface = query->kind == REF_INVOKE_INTERFACE ||
                     (query->kind != REF_INVOKE_VIRTUAL && class_is_interface(query->owner));
    Method *method = resolve_method_in(thread, query->constrained ? query->caller : NULL,
                                       query->owner, query->name, query->descriptor, interface);
    bool unchecked = method && query->caller && !query->constrained;
    if (unchecked && !access_check_method(thread, query->caller, query->owner, method)) {
        return NULL;
    }
    Opcode opcode = query->kind == REF_INVOKE_STATIC    ? OP_INVOKESTATIC
                    : query->kind == REF_INVOKE_VIRTUAL ? OP_INVOKEVIRTUAL
                                                        : OP_INVOKESPECIAL;
    return method && resolve_check_static(thread, method, opcode) ? method : NULL;
}

static void resolve_method_name(Thread *thread, Handle name, const Query *query) {
    Method *method = find_method(thread, query);
    if (!method || method_needs_linking(method)) {
        return;
    }
    if (query->kind == REF_INVOKE_SPECIAL || query->kind == REF_NEW_INVOKE_SPECIAL) {
        method = resolve_special(thread, query->caller, query->owner, method);
        if (method) {
            set_method(*name, method, query->owner, REF_INVOKE_SPECIAL);
        }
    } else {
        set_method(*name, method, query->owner, dispatch_kind(method, query->owner));
    }
}

static void resolve_name(Thread *thread, Handle name, Class *caller, int32_t lookup_mode) {
    Class *owner = mirror_class(object_get(*name, offsets.MemberName_clazz));
    AUTO_SYMBOL Symbol *simple_name =
        string_borrow_symbol(object_get(*name, offsets.MemberName_name));
    AUTO_SYMBOL Symbol *descriptor = descriptor_of(object_get(*name, offsets.MemberName_type));
    Query query = {
        .caller = caller,
        .constrained = caller && !(lookup_mode & LOOKUP_UNCONDITIONAL),
        .owner = class_is_array(owner) ? known.Object : owner,
        .name = simple_name,
        .descriptor = descriptor,
        .kind = kind_of(*name),
    };
    if (class_is_primitive(owner) || query.name == SYMBOL("<clinit>") ||
        !class_link(thread, query.owner)) {
        return;
    }
    (flags_of(*name) & IS_FIELD ? resolve_field_name : resolve_method_name)(thread, name, &query);
}

/* (name, caller, lookup mode, speculative) */
BUILTIN(resolve_member) {
    Handle name = &slots[0].object;
    if (!member_name_target(*name)) {
        resolve_name(thread, name, slots[1].object ? mirror_class(slots[1].object) : NULL,
                     slots[2].i);
    }
    if (member_name_target(*name)) {
        return slots[0];
    }
    bool field = flags_of(*name) & IS_FIELD;
    if (slots[3].i && !exception_is(thread, "java/lang/VirtualMachineError")) {
        exception_take(thread);
    } else if (!thread->exception) {
        throw_new(thread, field ? "java/lang/NoSuchFieldError" : "java/lang/NoSuchMethodError",
                  "%s resolution failed", field ? "field" : "method");
    }
    return NO_VALUE;
}

/* ---- Resolved names ---- */

BUILTIN(field_offset) {
    const Field *field = field_of(slots[0].object);
    jit_on_field_located(thread, field);
    return (Value){.j = field->offset};
}

BUILTIN(member_field_base) {
    return (Value){.object = class_mirror(field_of(slots[0].object)->holder)};
}

/* For the library's assertions: { a field's offset and class } or { a method's place in its
   table, which is negative for a direct call, and its name }. */
BUILTIN(describe_for_assertions) {
    Handle name = &slots[0].object;
    ReferenceKind kind = kind_of(*name);
    bool field = flags_of(*name) & IS_FIELD;
    Value index = {.j = field ? (int64_t)field_of(*name)->offset : NOT_IN_TABLE};
    if (kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE) {
        index.j = LARGER(member_name_target(*name)->table_index, 0);
    }
    Handle pair = new_array(thread, known.Object, 2);
    if (pair && put_element(thread, pair, 0, box_new(thread, TYPE_LONG, index))) {
        array_set(*pair, 1, field ? object_get(*name, offsets.MemberName_clazz) : *name);
    }
    return (Value){.object = handle_get(pair)};
}

/* The library's assertions compare its constants with those that the VM lists: none. */
BUILTIN(named_constant) {
    return NO_VALUE;
}

/* ---- Call sites and handles ---- */

BUILTIN(set_call_site_target) {
    object_set(slots[0].object, offsets.CallSite_target, slots[1].object);
    atomic_thread_fence(memory_order_seq_cst);
    jit_on_call_site_changed(thread, &slots[0].object);
    return NO_VALUE;
}

/* The VM keeps nothing in a call site's context. */
BUILTIN(clear_call_site_context) {
    return NO_VALUE;
}

/* An instruction links to an adapter; only reflection and JNI reach the declarations. */
BUILTIN(refuse_reflective_call) {
    throw_new(thread, "java/lang/UnsupportedOperationException",
              "MethodHandle.%s cannot be invoked reflectively", thread->frame->method->name->text);
    return NO_VALUE;
}
