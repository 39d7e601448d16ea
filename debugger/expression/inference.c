/* Inference variables (JLS chapter 18). Each keeps its bounds, and every new bound is checked
   against the others at once, which passes bounds along from variable to variable. */
#include "debugger/expression/types.h"

static bool are_consistent(TypeSystem *types, BoundKind kind, SourceType *bound,
                           BoundKind other_kind, SourceType *other) {
    if (kind == other_kind) {
        return kind != BOUND_EQUAL || is_same_type(types, bound, other);
    }
    return kind == BOUND_LOWER || other_kind == BOUND_UPPER ? is_subtype(types, bound, other)
                                                            : is_subtype(types, other, bound);
}

bool inference_add_bound(TypeSystem *types, SourceType *variable, BoundKind kind,
                         SourceType *bound) {
    TypeList *bounds = &variable->bounds[kind];
    VECTOR_EACH (known, bounds) {
        if (types_are_identical(*known, bound)) {
            return true;
        }
    }
    SCRATCH_PUSH(bounds, bound);
    SCRATCH_PUSH(&types->trail, bounds);
    bool consistent = true;
    for (BoundKind other = 0; !type_is_vague(bound) && other < BOUND_KINDS; other++) {
        TypeList others = variable->bounds[other];
        for (size_t i = 0; consistent && i < others.count; i++) {
            consistent = are_consistent(types, kind, bound, other, others.items[i]);
        }
    }
    return consistent;
}

void types_undo(TypeSystem *types, size_t mark) {
    while (types->trail.count > mark) {
        VECTOR_POP(&types->trail)->count--;
    }
}

/* A captured wildcard's bounds are not entered: they may be circular, and whoever needs them
   finds an unsolved variable there to be an Object. */
void type_list_unsolved(SourceType *type, TypeList *variables) {
    type = type ? type_resolved(type) : NULL;
    if (!type || type->kind == KIND_VARIABLE) {
        return;
    }
    if (type->kind == KIND_INFERRED) {
        SCRATCH_PUSH(variables, type);
        return;
    }
    VECTOR_EACH (argument, &type->arguments) {
        type_list_unsolved(*argument, variables);
    }
    type_list_unsolved(type->outer, variables);
    type_list_unsolved(type->component, variables);
    type_list_unsolved(type->upper, variables);
    type_list_unsolved(type->lower, variables);
}

static bool is_proper(SourceType *type) {
    TypeList variables = {0};
    type_list_unsolved(type, &variables);
    return variables.count == 0;
}

static bool has_bound_to_solve_from(const SourceType *variable) {
    for (BoundKind kind = BOUND_EQUAL; kind <= BOUND_LOWER; kind++) {
        VECTOR_EACH (bound, &variable->bounds[kind]) {
            if (is_proper(*bound)) {
                return true;
            }
        }
    }
    return false;
}

bool type_is_determined(SourceType *type) {
    TypeList unsolved = {0};
    type_list_unsolved(type, &unsolved);
    VECTOR_EACH (variable, &unsolved) {
        if (!has_bound_to_solve_from(*variable)) {
            return false;
        }
    }
    return true;
}

static void solve_variable(TypeSystem *types, SourceType *variable);

static void solve_within(TypeSystem *types, SourceType *type) {
    TypeList variables = {0};
    type_list_unsolved(type, &variables);
    VECTOR_EACH (variable, &variables) {
        solve_variable(types, *variable);
    }
}

/* The bounds that mention no unsolved variable, after solving those inside such bounds as
   List<a>. One that leads back to the variable, as in `T extends Comparable<T>`, is erased. */
static TypeList usable_bounds(TypeSystem *types, SourceType *variable, BoundKind kind) {
    TypeList usable = {0};
    for (size_t i = 0; i < variable->bounds[kind].count; i++) {
        SourceType *bound = type_resolved(variable->bounds[kind].items[i]);
        if (bound->kind != KIND_INFERRED) {
            solve_within(types, bound);
            SCRATCH_PUSH(&usable, is_proper(bound)
                                      ? bound
                                      : type_from_descriptor(type_erasure(bound), NULL));
        }
    }
    return usable;
}

static SourceType *choose_solution(TypeSystem *types, SourceType *variable) {
    TypeList equal = usable_bounds(types, variable, BOUND_EQUAL);
    if (equal.count) {
        return equal.items[0];
    }
    TypeList lower = usable_bounds(types, variable, BOUND_LOWER);
    return lower.count ? types_lub(types, lower)
                       : types_glb(types, usable_bounds(types, variable, BOUND_UPPER));
}

static void solve_variable(TypeSystem *types, SourceType *variable) {
    if (variable->solution || variable->is_being_solved) {
        return;
    }
    variable->is_being_solved = true;
    SourceType *solution = choose_solution(types, variable);
    inference_add_bound(types, variable, BOUND_EQUAL, solution);
    variable->solution = solution;
}

SourceType *type_solve(TypeSystem *types, SourceType *type) {
    solve_within(types, type);
    return type_resolved(type);
}
