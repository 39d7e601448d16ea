/* Subtyping with generics (JLS 4.10), which also reduces to bounds on inference variables. */
#include "debugger/expression/types.h"
#include "protocol/expression/lookup.h"

/* Subtyping with wildcards is undecidable. A test that goes deeper than real types do is taken to
   hold, and an expression whose tests take this many steps in all is refused. */
enum { DEEPEST_TEST = 48, MOST_STEPS = 500000 };
/* lub(Integer, String) is infinite. Below this depth its type arguments are left as `?`. */
enum { DEEPEST_LUB = 2 };

void types_count_step(TypeSystem *types) {
    if (++types->steps > MOST_STEPS) {
        fail("The expression's types are too complex. Add a cast.");
    }
}

static SourceType *named_in(TypeList list, const char *descriptor) {
    VECTOR_EACH (type, &list) {
        if (same_text((*type)->descriptor, descriptor)) {
            return *type;
        }
    }
    return NULL;
}

/* Stops once the class `wanted` is the last in the list. */
static bool add_supertypes(TypeSystem *types, SourceType *type, const char *wanted, TypeList *list,
                           unsigned depth) {
    type = type_captured(types, type);
    if (type->kind == KIND_CLASS) {
        if (named_in(*list, type->descriptor)) {
            return false;
        }
        SCRATCH_PUSH(list, type);
        if (same_text(type->descriptor, wanted)) {
            return true;
        }
    }
    TypeList direct = depth < DEEPEST_TEST ? direct_supertypes(types, type) : (TypeList){0};
    VECTOR_EACH (super, &direct) {
        if (add_supertypes(types, *super, wanted, list, depth + 1)) {
            return true;
        }
    }
    return false;
}

TypeList all_supertypes(TypeSystem *types, SourceType *type) {
    TypeList list = {0};
    add_supertypes(types, type, "", &list, 0);
    return list;
}

SourceType *supertype_named(TypeSystem *types, SourceType *type, const char *descriptor) {
    TypeList list = {0};
    return add_supertypes(types, type, descriptor, &list, 0) ? VECTOR_LAST(&list) : NULL;
}

static bool is_object(SourceType *type) {
    return type->kind == KIND_CLASS && same_text(type->descriptor, OBJECT_DESCRIPTOR);
}

/* Whether the type argument `wanted` contains `given` (JLS 4.5.1). */
static bool contains(TypeSystem *types, SourceType *wanted, SourceType *given) {
    if (wanted->kind != KIND_WILDCARD) {
        return is_same_type(types, given, wanted);
    }
    return is_subtype(types, given, wanted->upper) &&
           (!wanted->lower || is_subtype(types, wanted->lower, given));
}

static bool arguments_fit(TypeSystem *types, SourceType *given, SourceType *wanted) {
    if (given->arguments.count != wanted->arguments.count && !given->filler) {
        types->was_unchecked |= wanted->arguments.count > 0;
        return true;
    }
    bool fit = true;
    for (size_t i = 0; i < wanted->arguments.count; i++) {
        SourceType *argument = given->filler ? given->filler : given->arguments.items[i];
        fit &= contains(types, wanted->arguments.items[i], argument);
    }
    return (fit || types->ignores_arguments) &&
           (!given->outer || !wanted->outer || arguments_fit(types, given->outer, wanted->outer));
}

/* What is inferred from a vague type is as vague. */
static bool pass_on_vagueness(TypeSystem *types, SourceType *vague, SourceType *other) {
    TypeList variables = {0};
    type_list_unsolved(other, &variables);
    VECTOR_EACH (variable, &variables) {
        inference_add_bound(types, *variable, BOUND_LOWER,
                            type_new(vague->kind, OBJECT_DESCRIPTOR));
    }
    return true;
}

static bool is_any_subtype(TypeSystem *types, TypeList list, SourceType *super) {
    VECTOR_EACH (type, &list) {
        size_t mark = types->trail.count;
        if (is_subtype(types, *type, super)) {
            return true;
        }
        types_undo(types, mark);
    }
    return false;
}

static bool is_below_all(TypeSystem *types, SourceType *sub, TypeList list) {
    VECTOR_EACH (type, &list) {
        if (!is_subtype(types, sub, *type)) {
            return false;
        }
    }
    return true;
}

static bool test_subtype(TypeSystem *types, SourceType *sub, SourceType *super) {
    if (sub->kind == KIND_PRIMITIVE || super->kind == KIND_PRIMITIVE) {
        return types_are_identical(sub, super);
    }
    if (sub == super || sub->kind == KIND_NULL || is_object(super)) {
        return true;
    }
    if (type_is_vague(sub) || type_is_vague(super)) {
        return type_is_vague(sub) ? pass_on_vagueness(types, sub, super)
                                  : pass_on_vagueness(types, super, sub);
    }
    if (sub->kind == KIND_INFERRED || super->kind == KIND_INFERRED) {
        return (sub->kind != KIND_INFERRED ||
                inference_add_bound(types, sub, BOUND_UPPER, super)) &&
               (super->kind != KIND_INFERRED ||
                inference_add_bound(types, super, BOUND_LOWER, sub));
    }
    if (super->kind == KIND_INTERSECTION) {
        return is_below_all(types, sub, super->arguments);
    }
    if (super->kind == KIND_CLASS && (sub->kind == KIND_CLASS || sub->kind == KIND_ARRAY)) {
        SourceType *view = supertype_named(types, sub, super->descriptor);
        return view && arguments_fit(types, view, super);
    }
    if (sub->kind == KIND_ARRAY && super->kind == KIND_ARRAY) {
        return is_subtype(types, sub->component, super->component);
    }
    /* A lambda's parameter may be of a type variable, of which only the erasure is left. */
    if (sub->filler && super->kind == KIND_VARIABLE && !super->lower) {
        return is_subclass(types, sub->descriptor, type_erasure(super));
    }
    bool has_bounds = sub->kind != KIND_CLASS && sub->kind != KIND_ARRAY;
    return (has_bounds && is_any_subtype(types, direct_supertypes(types, sub), super)) ||
           (super->lower && is_subtype(types, sub, super->lower));
}

static bool are_same_lists(TypeSystem *types, TypeList one, TypeList other) {
    bool same = true;
    for (size_t i = 0; i < SMALLER(one.count, other.count); i++) {
        same &= is_same_type(types, one.items[i], other.items[i]);
    }
    return same && one.count == other.count;
}

static bool test_same(TypeSystem *types, SourceType *one, SourceType *other) {
    if (one == other) {
        return true;
    }
    if (type_is_vague(one) || type_is_vague(other)) {
        return is_subtype(types, one, other);
    }
    if (one->kind == KIND_INFERRED || other->kind == KIND_INFERRED) {
        return one->kind != KIND_WILDCARD && other->kind != KIND_WILDCARD &&
               (one->kind != KIND_INFERRED ||
                inference_add_bound(types, one, BOUND_EQUAL, other)) &&
               (other->kind != KIND_INFERRED ||
                inference_add_bound(types, other, BOUND_EQUAL, one));
    }
    switch (one->kind == other->kind ? one->kind : KIND_VARIABLE) {
    case KIND_ARRAY:
        return is_same_type(types, one->component, other->component);
    case KIND_WILDCARD:
        return !one->lower == !other->lower && is_same_type(types, one->upper, other->upper) &&
               (!one->lower || is_same_type(types, one->lower, other->lower));
    case KIND_CLASS:
        return same_text(one->descriptor, other->descriptor) &&
               (one->filler     ? pass_on_vagueness(types, one->filler, other)
                : other->filler ? pass_on_vagueness(types, other->filler, one)
                                : are_same_lists(types, one->arguments, other->arguments));
    default:
        return types_are_identical(one, other);
    }
}

typedef bool TypeTest(TypeSystem *types, SourceType *one, SourceType *other);

static bool run_test(TypeSystem *types, TypeTest *test, SourceType *one, SourceType *other) {
    types_count_step(types);
    if (types->depth == DEEPEST_TEST) {
        return true;
    }
    types->depth++;
    bool holds = test(types, type_resolved(one), type_resolved(other));
    types->depth--;
    return holds;
}

bool is_subtype(TypeSystem *types, SourceType *sub, SourceType *super) {
    return run_test(types, test_subtype, sub, super);
}

bool is_same_type(TypeSystem *types, SourceType *one, SourceType *other) {
    return run_test(types, test_same, one, other);
}

bool is_subclass(TypeSystem *types, const char *descriptor, const char *super) {
    return same_text(descriptor, super) || is_subtype(types, type_from_descriptor(descriptor, NULL),
                                                      type_from_descriptor(super, NULL));
}

/* ---- Bounds of several types ---- */

/* A variable says more than its erasure does, so no class makes it redundant. */
static bool is_implied_by(TypeSystem *types, SourceType *type, SourceType *other) {
    if (is_object(type) || types_are_identical(type, other)) {
        return true;
    }
    return (type->kind == KIND_CLASS || type->kind == KIND_ARRAY) && other->kind != KIND_INFERRED &&
           is_subclass(types, type_erasure(other), type_erasure(type));
}

static bool is_interface(TypeSystem *types, SourceType *type) {
    return type->kind == KIND_CLASS && type_class(types, type) &&
           type->class->kind == CLASS_KIND_INTERFACE;
}

/* An intersection's erasure is its first member's, so a class goes before the interfaces. */
SourceType *types_glb(TypeSystem *types, TypeList list) {
    TypeList kept = {0};
    VECTOR_EACH (entry, &list) {
        SourceType *type = type_resolved(*entry);
        if (type_is_vague(type)) {
            return type;
        }
        bool is_new = true;
        VECTOR_EACH (other, &kept) {
            is_new &= !is_implied_by(types, type, *other);
        }
        if (is_new) {
            TypeList others = kept;
            kept = (TypeList){0};
            VECTOR_EACH (other, &others) {
                if (!is_implied_by(types, *other, type)) {
                    SCRATCH_PUSH(&kept, *other);
                }
            }
            SCRATCH_PUSH(&kept, type);
        }
    }
    if (kept.count <= 1) {
        return kept.count ? kept.items[0] : type_object();
    }
    SourceType *intersection = type_new(KIND_INTERSECTION, NULL);
    for (int interfaces = 0; interfaces <= 1; interfaces++) {
        VECTOR_EACH (type, &kept) {
            if (is_interface(types, *type) == interfaces) {
                SCRATCH_PUSH(&intersection->arguments, *type);
            }
        }
    }
    return intersection;
}

static SourceType *lub_of_two(TypeSystem *types, SourceType *one, SourceType *other,
                              unsigned depth);

/* Of two parameterisations of one class. */
static SourceType *common_parameterization(TypeSystem *types, SourceType *one, SourceType *other,
                                           unsigned depth) {
    SourceType *common = type_new(KIND_CLASS, one->descriptor);
    common->class = one->class;
    common->filler = one->filler ? one->filler : other->filler;
    for (size_t i = 0; one->arguments.count == other->arguments.count && i < one->arguments.count;
         i++) {
        SourceType *first = one->arguments.items[i];
        SourceType *second = other->arguments.items[i];
        SCRATCH_PUSH(&common->arguments,
                     types_are_identical(first, second) ? first
                     : depth < DEEPEST_LUB
                         ? type_wildcard(lub_of_two(types, first, second, depth + 1), NULL)
                         : type_wildcard(NULL, NULL));
    }
    return common;
}

static bool is_checked_subtype(TypeSystem *types, SourceType *sub, SourceType *super) {
    bool was_unchecked = types->was_unchecked;
    size_t mark = types->trail.count;
    types->was_unchecked = false;
    bool holds = is_subtype(types, sub, super) && !types->was_unchecked;
    types->was_unchecked = was_unchecked;
    types_undo(types, mark);
    return holds;
}

static bool holds_references(SourceType *type) {
    return type->kind == KIND_ARRAY && type->component->kind != KIND_PRIMITIVE;
}

static SourceType *lub_of_two(TypeSystem *types, SourceType *one, SourceType *other,
                              unsigned depth) {
    one = type_resolved(one);
    other = type_resolved(other);
    if (type_is_vague(one) || type_is_vague(other)) {
        return type_new(type_is_vague(one) ? one->kind : other->kind, OBJECT_DESCRIPTOR);
    }
    if (is_checked_subtype(types, other, one)) {
        return one;
    }
    if (is_checked_subtype(types, one, other)) {
        return other;
    }
    if (holds_references(one) && holds_references(other)) {
        return type_array_of(lub_of_two(types, one->component, other->component, depth));
    }
    TypeList mine = all_supertypes(types, one);
    TypeList theirs = all_supertypes(types, other);
    TypeList shared = {0};
    VECTOR_EACH (type, &mine) {
        SourceType *counterpart = named_in(theirs, (*type)->descriptor);
        if (counterpart) {
            SCRATCH_PUSH(&shared, common_parameterization(types, *type, counterpart, depth));
        }
    }
    return types_glb(types, shared);
}

SourceType *types_lub(TypeSystem *types, TypeList list) {
    SourceType *lub = list.items[0];
    for (size_t i = 1; i < list.count; i++) {
        lub = lub_of_two(types, lub, list.items[i], 0);
    }
    return lub;
}
