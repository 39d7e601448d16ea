#include "debugger/expression/members.h"

#include "debugger/expression/variables.h"
#include "debugger/mirror/pool.h"
#include "debugger/values/reader.h"
#include "protocol/bytecode/bytecode.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/lookup.h"

enum { DEEPEST_HIERARCHY = 64 };

static bool is_inherited(uint32_t modifiers, const SourceType *owner, const SourceType *heir) {
    if (heir->kind != KIND_CLASS || owner == heir) {
        return true;
    }
    return modifiers & (ACC_PUBLIC | ACC_PROTECTED) ||
           (!(modifiers & ACC_PRIVATE) && in_same_package(owner->descriptor, heir->descriptor));
}

/* From outside its package, a protected member is reached only in a subclass, and unless it is
   static only on that subclass's instances. */
static bool reaches_protected(TypeSystem *types, uint32_t modifiers, const char *owner,
                              SourceType *through) {
    ClassScope *scope = types->classes;
    for (ClassMirror *class = scope->class; class; class = scope_outer_class(scope, class)) {
        if (is_subclass(types, class->descriptor, owner) &&
            (modifiers & ACC_STATIC || through->is_super ||
             supertype_named(types, through, class->descriptor))) {
            return true;
        }
    }
    return false;
}

static bool is_accessible(TypeSystem *types, uint32_t modifiers, const char *owner,
                          SourceType *through) {
    const ClassMirror *user = types->classes->class;
    if (modifiers & (ACC_PUBLIC | ACC_SYNTHETIC) || !user) {
        return (modifiers & (ACC_PUBLIC | ACC_SYNTHETIC)) == ACC_PUBLIC;
    }
    if (modifiers & ACC_PRIVATE) {
        return in_same_nest(owner, user->descriptor);
    }
    return in_same_package(owner, user->descriptor) ||
           (modifiers & ACC_PROTECTED && reaches_protected(types, modifiers, owner, through));
}

static FieldMirror *declared_field(TypeSystem *types, SourceType *type, const char *name) {
    ClassMirror *class = type->kind == KIND_CLASS ? type_class(types, type) : NULL;
    FieldList fields = class ? class_fields(class) : (FieldList){0};
    VECTOR_EACH (field, &fields) {
        if (same_text((*field)->name, name)) {
            return *field;
        }
    }
    return NULL;
}

/* A field that is not inherited still hides those above it. `through` is where the search began. */
static Member member_field(TypeSystem *types, SourceType *through, SourceType *type,
                           const char *name, unsigned depth) {
    type = type_captured(types, type);
    Member nearest = {.field = declared_field(types, type, name), .owner = type};
    if (nearest.field) {
        nearest.is_legal =
            is_accessible(types, nearest.field->modifiers, type->descriptor, through);
        return nearest;
    }
    TypeList supertypes =
        depth < DEEPEST_HIERARCHY ? direct_supertypes(types, type) : (TypeList){0};
    VECTOR_EACH (super, &supertypes) {
        Member above = member_field(types, through, *super, name, depth + 1);
        if (above.field) {
            above.is_legal &= is_inherited(above.field->modifiers, above.owner, type);
            nearest = nearest.field && (nearest.is_legal || !above.is_legal) ? nearest : above;
        }
    }
    return nearest;
}

Member find_field(TypeSystem *types, SourceType *type, const char *name) {
    return member_field(types, type, type, name, 0);
}

/* ---- Methods ---- */

static MethodType plain_type(TypeSystem *types, const Member *member) {
    return method_type(types, member->owner, member->method, member->method->descriptor,
                       (Instantiation){0});
}

static bool have_same_descriptor_parameters(const MethodMirror *one, const MethodMirror *other) {
    size_t length = (size_t)(descriptor_result(one->descriptor) - one->descriptor);
    return strncmp(one->descriptor, other->descriptor, length) == 0;
}

/* As members of the type that was searched, so that String's compareTo(String) overrides
   Comparable's compareTo(T). */
static bool have_same_parameters(TypeSystem *types, const Member *one, const Member *other) {
    if (have_same_descriptor_parameters(one->method, other->method)) {
        return true;
    }
    if (one->owner == other->owner || (!*one->method->generic && !*other->method->generic)) {
        return false;
    }
    TypeList mine = plain_type(types, one).parameters;
    TypeList theirs = plain_type(types, other).parameters;
    bool same = mine.count == theirs.count;
    for (size_t i = 0; same && i < mine.count; i++) {
        same = same_text(type_erasure(mine.items[i]), type_erasure(theirs.items[i]));
    }
    return same;
}

static bool is_abstract(const Member *member) {
    return member->method->modifiers & ACC_ABSTRACT;
}

/* `found` is the later in the order of all_supertypes, where a subinterface may come second. */
static bool supersedes(TypeSystem *types, const Member *found, const Member *known) {
    if (found->is_legal != known->is_legal) {
        return found->is_legal;
    }
    if (known->method->owner->kind == CLASS_KIND_INTERFACE &&
        is_subclass(types, found->owner->descriptor, known->owner->descriptor)) {
        return true;
    }
    const char *result = descriptor_result(found->method->descriptor);
    const char *known_result = descriptor_result(known->method->descriptor);
    return is_abstract(found) && is_abstract(known) && !same_text(result, known_result) &&
           is_subclass(types, result, known_result);
}

static void add_method(TypeSystem *types, MemberList *members, Member found) {
    VECTOR_EACH (known, members) {
        if (same_text(known->method->name, found.method->name) &&
            have_same_parameters(types, known, &found)) {
            *known = supersedes(types, &found, known) ? found : *known;
            return;
        }
    }
    SCRATCH_PUSH(members, found);
}

/* All of them if `name` is NULL. Constructors and an interface's static methods are not inherited.
 */
MemberList find_methods(TypeSystem *types, SourceType *type, const char *name) {
    MemberList members = {0};
    TypeList supertypes = all_supertypes(types, type);
    VECTOR_EACH (owner, &supertypes) {
        ClassMirror *class = type_class(types, *owner);
        MethodList methods = class ? class_methods(class) : (MethodList){0};
        VECTOR_EACH (entry, &methods) {
            MethodMirror *method = *entry;
            bool is_own_only = *method->name == '<' ||
                               (method_is_static(method) && class->kind == CLASS_KIND_INTERFACE);
            if ((name && !same_text(method->name, name)) || method->modifiers & ACC_BRIDGE ||
                (is_own_only && owner != supertypes.items)) {
                continue;
            }
            bool is_legal = is_inherited(method->modifiers, *owner, supertypes.items[0]) &&
                            is_accessible(types, method->modifiers, class->descriptor, type);
            add_method(types, &members, (Member){NULL, method, *owner, is_legal});
        }
    }
    return members;
}

/* Object's public methods do not count, though an interface may declare them again. */
Member functional_method(TypeSystem *types, SourceType *type) {
    type = type_resolved(type);
    ClassMirror *class = type->kind == KIND_CLASS ? type_class(types, type) : NULL;
    if (!class || class->kind != CLASS_KIND_INTERFACE) {
        return (Member){0};
    }
    MemberList abstract = {0};
    MemberList all = find_methods(types, type, NULL);
    VECTOR_EACH (member, &all) {
        const MethodMirror *method = member->method;
        bool is_objects =
            (same_text(method->name, "equals") &&
             same_text(method->descriptor, "(" OBJECT_DESCRIPTOR ")Z")) ||
            (same_text(method->name, "hashCode") && same_text(method->descriptor, "()I")) ||
            (same_text(method->name, "toString") && starts_with(method->descriptor, "()"));
        if (is_abstract(member) && !is_objects) {
            SCRATCH_PUSH(&abstract, *member);
        }
    }
    return abstract.count == 1 ? abstract.items[0] : (Member){0};
}

/* ---- Constants ---- */

static bool constant_in_file(const FieldMirror *field, HostValue *value) {
    const ConstantPool *pool = class_pool(field->owner);
    if (!field->constant || field->constant >= pool->count) {
        return false;
    }
    const PoolEntry *entry = &pool->entries[field->constant];
    Type type = type_of_letter(*field->descriptor);
    if (type == TYPE_REFERENCE) {
        *value = entry->tag == CONSTANT_STRING
                     ? text_value(pool_utf8(pool, read_big_endian_16(entry->bytes)))
                     : *value;
        return entry->tag == CONSTANT_STRING;
    }
    bool is_wide = entry->tag == CONSTANT_LONG || entry->tag == CONSTANT_DOUBLE;
    if (!is_wide && entry->tag != CONSTANT_INTEGER && entry->tag != CONSTANT_FLOAT) {
        return false;
    }
    uint64_t bits = read_big_endian_32(entry->bytes);
    bits = is_wide              ? bits << 32 | read_big_endian_32(entry->bytes + 4)
           : type == TYPE_FLOAT ? bits
                                : (uint64_t)(int32_t)bits;
    *value = host_value(type, bits);
    return true;
}

static bool initializer_assigns(const FieldMirror *field) {
    MethodList methods = class_methods(field->owner);
    VECTOR_EACH (method, &methods) {
        bool initializes = same_text((*method)->name, "<clinit>");
        MethodCode code = initializes ? method_code(*method) : (MethodCode){0};
        Bytecode instruction;
        for (uint32_t bci = 0;
             bci < code.length && bytecode_decode(code.bytes, code.length, bci, &instruction);
             bci += instruction.length) {
            if (instruction.opcode == OP_PUTSTATIC &&
                same_text(pool_member(class_pool(field->owner), instruction.index).name,
                          field->name)) {
                return true;
            }
        }
    }
    return false;
}

/* JDWP does not give the ConstantValue attribute. But a final field that the initialiser leaves
   alone has had its value since the class was prepared. */
bool field_constant(const FieldMirror *field, HostValue *value) {
    if ((field->modifiers & (ACC_STATIC | ACC_FINAL)) != (ACC_STATIC | ACC_FINAL) ||
        (field->descriptor[1] && !same_text(field->descriptor, STRING_DESCRIPTOR))) {
        return false;
    }
    if (!field->owner->debuggee) {
        return constant_in_file(field, value);
    }
    bool is_constant = false;
    return TRY(is_constant = !initializer_assigns(field);
               *value = is_constant ? value_from_datum(static_read(field)) : *value) &&
           is_constant;
}

/* ---- Inner classes ---- */

/* From Java 18 on, a member class that never uses its enclosing instance takes it but does not
   keep it. */
HiddenParameters hidden_parameters(ClassScope *scope, ClassMirror *class) {
    HiddenParameters hidden = {0};
    FieldList fields = class_fields(class);
    VECTOR_EACH (entry, &fields) {
        FieldMirror *field = *entry;
        if (starts_with(field->name, OUTER_PREFIX)) {
            hidden.outer = field->descriptor;
        } else if (starts_with(field->name, CAPTURED_PREFIX)) {
            SCRATCH_PUSH(&hidden.captured, field);
        }
    }
    ClassMirror *outer = hidden.outer ? NULL : scope_outer_class(scope, class);
    if (outer && !class_is_local(class) && !(class_modifiers(class) & ACC_STATIC)) {
        hidden.outer = outer->descriptor;
    }
    return hidden;
}

const char *declared_descriptor(ClassScope *scope, const MethodMirror *method) {
    if (*method->name != '<') {
        return method->descriptor;
    }
    HiddenParameters hidden = hidden_parameters(scope, method->owner);
    size_t count = descriptor_argument_count(method->descriptor);
    Buffer *descriptor = scratch_buffer();
    size_t index = 0;
    EACH_PARAMETER (parameter, method->descriptor) {
        if ((index > 0 || !hidden.outer) && index + hidden.captured.count < count) {
            buffer_append(descriptor, parameter, (size_t)(descriptor_skip(parameter) - parameter));
        }
        index++;
    }
    return scratch_format("(%s)V", buffer_text(descriptor));
}
