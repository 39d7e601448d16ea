#include "debugger/mirror/lambdas.h"

#include "debugger/mirror/details.h"
#include "debugger/mirror/dialect.h"
#include "debugger/mirror/scopes.h"

/* Deeper nesting than this is a cycle in a damaged class. */
enum { DEEPEST_NESTING = 64 };

/* A closure's class may have lambdas of the other kind within it. */
static bool is_closures_body(const MethodMirror *lambda) {
    return class_is_closure(lambda->owner) &&
           (!strchr(lambda->name, '$') || starts_with(lambda->name, "apply$mc"));
}

const char *lambda_identity(CodeLocation location) {
    MethodMirror *method = location.method;
    const LocalVariable *marker = location_inline_marker(location);
    if (marker) {
        return marker_lambda(marker);
    }
    if (!method_is_lambda(method) || method_is_reference_stub(method)) {
        return NULL;
    }
    return is_closures_body(method) ? method->owner->name
                                    : scratch_format("%s.%s", method->owner->name, method->name);
}

static bool is_bootstrap_method(PoolMember member) {
    return starts_with(member.descriptor, "(Ljava/lang/invoke/MethodHandles$Lookup;");
}

/* The other call sites of compilers yield strings, numbers or any object. */
static bool may_make_lambda(const ConstantPool *pool, uint32_t call_site) {
    const char *result = descriptor_result(pool_call_site_descriptor(pool, call_site));
    return *result == 'L' && !same_text(result, "Ljava/lang/String;") &&
           !same_text(result, "Ljava/lang/Object;");
}

/* JDWP does not give the BootstrapMethods attribute. But compilers add each entry's method handle
   to the pool as they write the entries, so the two are in one order, if they are equally many. */
static uint32_t infer_lambda_handle(const ConstantPool *pool, uint32_t bootstrap) {
    OffsetList handles = {0};
    bool *is_lambdas = SCRATCH_ARRAY(bool, UINT16_MAX + 1);
    for (uint32_t i = 1; i < pool->count; i++) {
        const PoolEntry *entry = &pool->entries[i];
        if (entry->tag == CONSTANT_INVOKE_DYNAMIC && may_make_lambda(pool, i)) {
            is_lambdas[read_big_endian_16(entry->bytes)] = true;
        } else if (entry->tag == CONSTANT_METHOD_HANDLE &&
                   *pool_member(pool, i).descriptor == '(' &&
                   !is_bootstrap_method(pool_member(pool, i))) {
            SCRATCH_PUSH(&handles, i);
        }
    }
    size_t total = 0;
    size_t earlier = 0;
    for (uint32_t i = 0; i <= UINT16_MAX; i++) {
        total += is_lambdas[i];
        earlier += is_lambdas[i] && i < bootstrap;
    }
    return is_lambdas[bootstrap] && total == handles.count ? handles.items[earlier] : 0;
}

/* The pool index of the method handle that an invokedynamic makes a lambda of, or 0. */
static uint32_t lambda_handle(ClassMirror *class, uint32_t call_site) {
    const ConstantPool *pool = class_pool(class);
    if (!may_make_lambda(pool, call_site)) {
        return 0;
    }
    uint32_t bootstrap = read_big_endian_16(pool->entries[call_site].bytes);
    if (class->debuggee) {
        return infer_lambda_handle(pool, bootstrap);
    }
    uint32_t handle = bootstrap < class->details->lambda_handles.count
                          ? class->details->lambda_handles.items[bootstrap]
                          : 0;
    return handle < pool->count && pool->entries[handle].tag == CONSTANT_METHOD_HANDLE ? handle : 0;
}

static bool names_method(const ConstantPool *pool, uint32_t index, const MethodMirror *method) {
    PoolMember member = pool_member(pool, index);
    return same_text(member.name, method->name) && same_text(member.class, method->owner->name);
}

/* A direct call counts, as Scala's adapters stand between a call site and the code. */
static bool creates(ClassMirror *class, const Bytecode *instruction, const MethodMirror *lambda) {
    const ConstantPool *pool = class_pool(class);
    if (class != lambda->owner) {
        return (instruction->opcode == OP_NEW &&
                same_text(pool_class_descriptor(pool, instruction->index),
                          lambda->owner->descriptor)) ||
               (instruction->opcode == OP_GETSTATIC &&
                same_text(pool_member(pool, instruction->index).class, lambda->owner->name));
    }
    uint32_t callee = instruction->opcode == OP_INVOKEDYNAMIC
                          ? lambda_handle(class, instruction->index)
                      : opcode_is_invoke(instruction->opcode) ? instruction->index
                                                              : 0;
    return callee && names_method(pool, callee, lambda);
}

static CodeLocation creation_in(ClassMirror *class, const MethodMirror *lambda) {
    MethodList methods = class_methods(class);
    VECTOR_EACH (method, &methods) {
        uint32_t length = same_text((*method)->name, "$deserializeLambda$") || *method == lambda
                              ? 0
                              : method_code(*method).length;
        for (uint32_t bci = 0; bci < length;) {
            Bytecode instruction = instruction_at(*method, bci);
            if (creates(class, &instruction, lambda)) {
                return (CodeLocation){*method, bci};
            }
            bci += instruction.length;
        }
    }
    return (CodeLocation){0};
}

/* A closure's class is created by another class, and a lambda's method by its own. */
static CodeLocation creation_of(MethodMirror *lambda, ClassList classes) {
    if (!is_closures_body(lambda)) {
        return creation_in(lambda->owner, lambda);
    }
    CodeLocation found = {0};
    for (size_t i = 0; i < classes.count && !found.method; i++) {
        found = classes.items[i] == lambda->owner ? found : creation_in(classes.items[i], lambda);
    }
    return found;
}

/* Returns false if a link is missing. */
static bool add_path(OffsetList *path, MethodMirror *method, ClassList classes, int nesting) {
    if (!method_is_lambda(method)) {
        SCRATCH_PUSH(path, (uint32_t)location_line((CodeLocation){method, 0}));
        return true;
    }
    CodeLocation creation = creation_of(method, classes);
    if (!creation.method || nesting == DEEPEST_NESTING ||
        !add_path(path, creation.method, classes, nesting + 1)) {
        return false;
    }
    SCRATCH_PUSH(path, (uint32_t)creation.bci);
    return true;
}

/* One whose path cannot be found has an empty one. */
static Lambda lambda_at(CodeLocation place, ClassList classes) {
    Lambda lambda = {.identity = lambda_identity(place), .start = {place.method, 0}};
    const LocalVariable *marker = location_inline_marker(place);
    if (marker) {
        lambda.start.bci = marker->start;
        lambda.creation = (CodeLocation){place.method, (int64_t)marker->start - 1};
    } else {
        lambda.creation = creation_of(place.method, classes);
    }
    if (!add_path(&lambda.path, place.method, classes, 0)) {
        lambda.path.count = 0;
    } else if (marker) {
        SCRATCH_PUSH(&lambda.path, marker->start);
    }
    return lambda;
}

static int compare_paths(const void *a, const void *b) {
    OffsetList first = ((const Lambda *)a)->path;
    OffsetList second = ((const Lambda *)b)->path;
    for (size_t i = 0; i < first.count && i < second.count; i++) {
        if (first.items[i] != second.items[i]) {
            return first.items[i] < second.items[i] ? -1 : 1;
        }
    }
    return (first.count > second.count) - (first.count < second.count);
}

LambdaList lambdas_in_order(LocationList places, ClassList classes) {
    LambdaList lambdas = {0};
    WordList seen = {0};
    bool is_sure = true;
    VECTOR_EACH (place, &places) {
        const char *identity = lambda_identity(*place);
        if (identity && !words_contain(seen, identity)) {
            SCRATCH_PUSH(&seen, identity);
            SCRATCH_PUSH(&lambdas, lambda_at(*place, classes));
            is_sure &= VECTOR_LAST(&lambdas).path.count > 0;
        }
    }
    if (lambdas.count > 1 && !is_sure) {
        fail("The order of this line's lambdas cannot be told without the class file of %s. Break "
             "on the whole line, and disable the places that you do not want.",
             lambdas.items[0].start.method->owner->name);
    }
    if (lambdas.count > 1) {
        qsort(lambdas.items, lambdas.count, sizeof *lambdas.items, compare_paths);
    }
    return lambdas;
}
