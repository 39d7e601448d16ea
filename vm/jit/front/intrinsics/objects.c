/* What the library asks the VM about objects, classes and threads. */
#include "vm/heap/heap.h"
#include "vm/jit/front/intrinsics/expanders.h"
#include "vm/jit/runtime/routines.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/access.h"
#include "vm/link/link.h"

/* The odds of a fast path whose other way is rare. They leave that way below cold_blocks.c's share,
   so that it is moved out of line. */
static const float almost_always = 0.995F;

Node *build_mirrored(Builder *builder, Node *mirror) {
    Object *object = known_instance(mirror, known.Class);
    if (object) {
        return build_class(builder, mirror_class(object));
    }
    /* The mirror may itself have come from a class, through its root. */
    const Node *root =
        mirror->operation == IR_LOAD && mirror->type == TYPE_LONG ? mirror->inputs[0] : NULL;
    if (root && root->operation == IR_LOAD && root->alias == ALIAS_IMMUTABLE &&
        root->bits == offsetof(Class, mirror)) {
        return root->inputs[0];
    }
    return build_load(builder, hidden_address(mirror, mirror_class_offset(), known.Class));
}

static Node *mirror_of(Builder *builder, Node *class) {
    if (node_is_constant(class)) {
        return build_mirror(builder, node_as_class(class));
    }
    Node *root = build_metadata(builder, class, offsetof(Class, mirror), KIND_LONG);
    Node *mirror = build_metadata(builder, root, 0, KIND_REFERENCE);
    mirror->class = known.Class;
    mirror->non_null = true;
    return mirror;
}

static Node *class_byte(Builder *builder, Node *class, size_t offset) {
    if (node_is_constant(class)) {
        return int_constant(builder, FIELD(uint8_t, node_as_class(class), offset));
    }
    return build_binary(builder, IR_AND,
                        build_load(builder, metadata_address(class, offset, TYPE_BYTE)),
                        int_constant(builder, UINT8_MAX));
}

EXPANDER(get_class) {
    *result = mirror_of(builder, build_class_of(builder, call->arguments[0]));
    return true;
}

EXPANDER(is_instance) {
    *result = build_truth(builder, (Test){IF_INSTANCE, call->arguments[1],
                                          build_mirrored(builder, call->arguments[0])});
    return true;
}

EXPANDER(cast) {
    *result = call->arguments[1];
    build_guard(builder, (Test){IF_CASTABLE, *result, build_mirrored(builder, call->arguments[0])},
                REASON_INTRINSIC);
    return true;
}

EXPANDER(is_assignable_from) {
    build_guard(builder, test_not_null(builder, call->arguments[1]), REASON_INTRINSIC);
    Node *super = build_mirrored(builder, call->arguments[0]);
    Node *class = build_mirrored(builder, call->arguments[1]);
    *result =
        node_is_constant(super) && node_is_constant(class)
            ? int_constant(builder, class_is_subtype(node_as_class(class), node_as_class(super)))
            : build_leaf(builder, routine_is_subtype, KIND_INT, INPUTS(class, super));
    return true;
}

EXPANDER(is_array) {
    Node *dimensions = class_byte(builder, build_mirrored(builder, call->arguments[0]),
                                  offsetof(Class, dimensions));
    *result = build_truth(builder, (Test){IF_NOT_EQUAL, dimensions, int_constant(builder, 0)});
    return true;
}

EXPANDER(is_primitive) {
    Node *type =
        class_byte(builder, build_mirrored(builder, call->arguments[0]), offsetof(Class, type));
    *result =
        build_truth(builder, (Test){IF_NOT_EQUAL, type, int_constant(builder, TYPE_REFERENCE)});
    return true;
}

EXPANDER(is_interface) {
    Node *class = build_mirrored(builder, call->arguments[0]);
    Node *access =
        node_is_constant(class)
            ? int_constant(builder, node_as_class(class)->access)
            : build_load(builder, metadata_address(class, offsetof(Class, access), TYPE_CHAR));
    Node *flag = build_binary(builder, IR_AND, access, int_constant(builder, ACC_INTERFACE));
    *result = build_truth(builder, (Test){IF_NOT_EQUAL, flag, int_constant(builder, 0)});
    return true;
}

EXPANDER(is_hidden) {
    *result =
        class_byte(builder, build_mirrored(builder, call->arguments[0]), offsetof(Class, hidden));
    return true;
}

/* The builtin works them out at the first call for each class. */
EXPANDER(modifiers) {
    EdgeList join = {0};
    Node *cached = build_word(builder, call->arguments[0], mirror_modifiers_offset(), KIND_INT);
    Edge unknown =
        build_split(builder, (Test){IF_NOT_EQUAL, cached, int_constant(builder, 0)}, almost_always);
    join_add(builder, &join, build_narrow(builder, cached, TYPE_CHAR));
    build_resume(builder, &unknown);
    join_add(builder, &join, build_plain_call(builder, call));
    *result = join_finish(builder, &join);
    return true;
}

/* Array.getLength. Its load is a raw one, which stays behind the guards. */
EXPANDER(array_length) {
    Node *array = call->arguments[0];
    build_guard(builder, test_not_null(builder, array), REASON_INTRINSIC);
    Node *dimensions =
        class_byte(builder, build_class_of(builder, array), offsetof(Class, dimensions));
    build_guard(builder, (Test){IF_NOT_EQUAL, dimensions, int_constant(builder, 0)},
                REASON_INTRINSIC);
    *result = build_word(builder, array, offsetof(Array, length), KIND_INT);
    return true;
}

/* Array.newArray, for references. */
EXPANDER(new_array) {
    Node *length = call->arguments[1];
    build_guard(builder, test_not_null(builder, call->arguments[0]), REASON_INTRINSIC);
    build_guard(builder, (Test){IF_GREATER_EQUAL, length, int_constant(builder, 0)},
                REASON_INTRINSIC);
    Node *component = build_mirrored(builder, call->arguments[0]);
    Node *type = class_byte(builder, component, offsetof(Class, type));
    build_guard(builder, (Test){IF_EQUAL, type, int_constant(builder, TYPE_REFERENCE)},
                REASON_INTRINSIC);
    Node *class = build_word(builder, component, offsetof(Class, array_class), KIND_INT);
    build_guard(builder, (Test){IF_NOT_EQUAL, class, int_constant(builder, 0)}, REASON_INTRINSIC);
    *result = build_new_array(builder, class, __builtin_ctz(sizeof(Reference)), length);
    return true;
}

/* The library's own method makes the hash when the object has none yet. */
EXPANDER(identity_hash) {
    Node *object = call->arguments[0];
    EdgeList join = {0};
    if (method_is_static(call->method)) {
        Edge is_null = build_split(builder, test_not_null(builder, object), almost_always);
        Edge is_object = {.block = builder->block, .memory = builder->memory};
        build_resume(builder, &is_null);
        join_add(builder, &join, int_constant(builder, 0));
        build_resume(builder, &is_object);
    }
    Node *status = build_word(builder, object, offsetof(Object, status), KIND_INT);
    Node *hash =
        build_binary(builder, IR_SHIFT_UNSIGNED, status, int_constant(builder, STATUS_HASH_SHIFT));
    Edge unhashed =
        build_split(builder, (Test){IF_NOT_EQUAL, hash, int_constant(builder, 0)}, almost_always);
    join_add(builder, &join, hash);
    build_resume(builder, &unhashed);
    join_add(builder, &join,
             build_leaf(builder, object_identity_hash, KIND_INT,
                        INPUTS(builder->running_thread, object)));
    *result = join_finish(builder, &join);
    return true;
}

EXPANDER(clone_object) {
    EdgeList join = {0};
    Node *copy = build_leaf(builder, routine_clone, KIND_REFERENCE,
                            INPUTS(builder->running_thread, call->arguments[0]));
    Edge declined = build_split(builder, test_not_null(builder, copy), almost_always);
    join_add(builder, &join, copy);
    build_resume(builder, &declined);
    join_add(builder, &join, build_plain_call(builder, call));
    *result = join_finish(builder, &join);
    return true;
}

/* Known when the caller-sensitive method has been inlined into its real caller. */
EXPANDER(caller_class) {
    const Scope *scope = builder->scope;
    if (!(scope->body->method->traits & TRAIT_CALLER_SENSITIVE)) {
        return false;
    }
    do {
        scope = scope->caller;
    } while (scope && method_is_go_between(scope->body->method));
    if (scope) {
        *result = build_mirror(builder, scope->body->method->holder);
    }
    return scope;
}

/* From JDK 21 on a call may change it, as it may a field. So it can still leave a loop. */
EXPANDER(running_thread) {
    Address address =
        metadata_address(builder->running_thread, offsetof(Thread, current), TYPE_LONG);
    address.alias = jdk_release < 21 ? ALIAS_IMMUTABLE : ALIAS_FIRST_FIELD;
    *result = build_load_as(builder, address, KIND_REFERENCE);
    (*result)->non_null = true;
    return true;
}

/* A compiled frame stays on one carrier: a frame that has been unmounted goes on interpreted. */
static Node *build_platform_thread(Builder *builder) {
    return build_metadata(builder, builder->running_thread, offsetof(Thread, platform), KIND_LONG);
}

EXPANDER(carrier_thread) {
    *result = build_metadata(builder, build_platform_thread(builder), offsetof(Thread, object),
                             KIND_REFERENCE);
    (*result)->non_null = true;
    return true;
}

EXPANDER(scoped_value_cache) {
    *result = build_word(builder, build_platform_thread(builder),
                         offsetof(Thread, scoped_value_cache), KIND_REFERENCE);
    return true;
}

EXPANDER(nothing) {
    return true;
}

/* Programs wait on plain fields with it, since it makes HotSpot read them anew. */
EXPANDER(spin_wait) {
    forget_memory(builder, ALIAS_RAW);
    return true;
}

EXPANDER(refers_to) {
    Address referent = raw_address(call->arguments[0], reference_referent_offset(), TYPE_REFERENCE);
    *result =
        build_truth(builder, (Test){IF_EQUAL, build_load(builder, referent), call->arguments[1]});
    return true;
}

/* A recording gets the interpreter's answer. */
EXPANDER(is_compile_constant) {
    *result = int_constant(builder, !is_deterministic() && node_is_constant(call->arguments[0]));
    return true;
}

EXPANDER(first_argument) {
    *result = call->arguments[0];
    return true;
}
