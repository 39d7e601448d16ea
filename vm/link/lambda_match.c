/* A lambda is known by three things: its encloser, the method or lambda that creates it; its code;
   and its context, the part of the statement that is around it. Only lambdas of matching enclosers
   and of one type are compared, by these rules in turn:

   1. The same code in the same context: nothing has changed.
   2. The same code, which no other has: it has moved.
   3. The same context, in which only this one has changed: it has been edited.

   Matching a lambda makes it the matching encloser of those nested in it. */
#include "vm/link/lambda_match.h"

#include "protocol/support/vector.h"
#include "vm/classfile/attributes.h"
#include "vm/link/fingerprint.h"

/* Code nested deeper than this is told apart by its context alone. It bounds our recursion. */
enum { DEEPEST_NESTING = 64 };

typedef enum Side { OLD, NEW, SIDES } Side;

typedef struct Lambda Lambda;
typedef VECTOR(Lambda *) Lambdas;

struct Lambda {
    Method *method;
    Side side;
    Fingerprint type;
    Fingerprint code; /* with that of the lambdas in it; 0 until it is known */
    Fingerprint context;
    bool has_encloser;
    Lambdas nested; /* in the order of its code */
    Lambda *match;
};

/* The lambdas of one version. */
typedef struct Survey {
    Arena *arena;
    Table by_name;
    Table by_encloser; /* a method's name and descriptor -> Lambdas, for those not nested */
    Lambdas orphans;
} Survey;

/* ---- Finding lambdas ---- */

static bool is_store(Opcode opcode) {
    return opcode >= OP_ISTORE && opcode <= OP_ASTORE;
}

static bool is_load(Opcode opcode) {
    return opcode >= OP_ILOAD && opcode <= OP_ALOAD;
}

/* Whether the instruction is the last of a statement, or of a condition. */
static bool ends_statement(ConstantPool *pool, const Bytecode *instruction) {
    Opcode opcode = instruction->opcode;
    if (opcode_is_invoke(opcode)) {
        ConstantTag tag = pool_tag(pool, instruction->index);
        if (tag != CONSTANT_METHOD && tag != CONSTANT_INTERFACE_METHOD) {
            return false;
        }
        MemberReference member = pool_member(pool, instruction->index);
        return *descriptor_result(member.descriptor->text) == 'V' &&
               member.name != SYMBOL("<init>");
    }
    return is_store(opcode) || opcode_is_return(opcode) || instruction->target >= 0 ||
           (opcode >= OP_IASTORE && opcode <= OP_POP2) || opcode == OP_PUTFIELD ||
           opcode == OP_PUTSTATIC || opcode == OP_IINC || opcode == OP_ATHROW;
}

typedef struct Variables {
    const LocalVariable *items;
    size_t count;
} Variables;

/* Slots shift when a variable is added, so a variable counts by its name. Without names, a store's
   slot would make a new variable look like the one that it has pushed down. */
static Fingerprint mix_variable(Fingerprint print, Variables variables, const Bytecode *instruction,
                                uint32_t bci) {
    uint32_t in_scope_at = is_store(instruction->opcode) ? bci + instruction->length : bci;
    for (size_t i = 0; i < variables.count; i++) {
        const LocalVariable *variable = &variables.items[i];
        if (variable->slot == instruction->index &&
            in_scope_at - variable->start <= variable->length) {
            return fingerprint_mix_symbol(print, variable->name);
        }
    }
    return is_load(instruction->opcode) ? fingerprint_mix(print, instruction->index) : print;
}

static Lambda *lambda_at(const Survey *survey, const Body *body, const Bytecode *instruction) {
    const Symbol *name = lambda_named_by(body_pool(body), instruction);
    return name ? table_get(&survey->by_name, (uintptr_t)name) : NULL;
}

static bool creates_lambdas(const Survey *survey, const Body *body) {
    Bytecode instruction;
    EACH_INSTRUCTION(bci, instruction, body) {
        if (lambda_at(survey, body, &instruction)) {
            return true;
        }
    }
    return false;
}

/* Lists the lambdas that the body is the first to create. The context of each runs both ways, as
   far as the statement's end or the next lambda. */
static void find_created(Survey *survey, const Body *body, Lambdas *created) {
    Variables variables = {0};
    variables.items = body_variables(body, survey->arena, &variables.count);
    Fingerprint stretch = 0; /* the instructions since the last such boundary */
    Lambda *previous = NULL; /* the lambda at that boundary */
    Bytecode instruction;
    EACH_INSTRUCTION(bci, instruction, body) {
        Lambda *lambda = lambda_at(survey, body, &instruction);
        Fingerprint own = fingerprint_instruction(body_pool(body), &instruction);
        if (is_load(instruction.opcode) || is_store(instruction.opcode)) {
            own = mix_variable(own, variables, &instruction, bci);
        }
        stretch = lambda ? stretch : fingerprint_mix(stretch, own);
        if (!lambda && !ends_statement(body_pool(body), &instruction)) {
            continue;
        }
        if (previous) {
            previous->context = fingerprint_mix(previous->context, stretch);
        }
        previous = lambda && !lambda->has_encloser ? lambda : NULL;
        if (previous) {
            lambda->has_encloser = true;
            lambda->context = fingerprint_mix(stretch, own);
            VECTOR_PUSH_IN(survey->arena, created, lambda);
        }
        stretch = 0;
    }
}

static Lambdas *created_by(Survey *survey, const Method *method) {
    Lambda *lambda = table_get(&survey->by_name, (uintptr_t)method->name);
    if (lambda && lambda->method == method) {
        return &lambda->nested;
    }
    Lambdas *created = ARENA_NEW(survey->arena, Lambdas);
    uint64_t key = fingerprint_mix((uintptr_t)method->name, (uintptr_t)method->descriptor);
    table_put(&survey->by_encloser, key | 1, created);
    return created;
}

/* Those that no instruction creates, as when a dynamic constant does, have only their names. */
static void adopt_orphans(Survey *survey) {
    TABLE_EACH (entry, &survey->by_name) {
        Lambda *lambda = entry->value;
        if (!lambda->has_encloser) {
            lambda->context = fingerprint_mix_symbol(0, lambda->method->name);
            VECTOR_PUSH_IN(survey->arena, &survey->orphans, lambda);
        }
    }
}

static void survey_class(Survey *survey, const Class *class, Side side) {
    for (unsigned i = 0; i < class->method_count; i++) {
        Method *method = class->methods[i];
        if (method_is_current(method) && method_is_lambda(method)) {
            Lambda *lambda = ARENA_NEW(survey->arena, Lambda);
            *lambda = (Lambda){.method = method,
                               .side = side,
                               .type = fingerprint_mix_symbol(method->access, method->descriptor)};
            table_put(&survey->by_name, (uintptr_t)method->name, lambda);
        }
    }
    for (unsigned i = 0; i < class->method_count && survey->by_name.count; i++) {
        const Method *method = class->methods[i];
        if (method_is_current(method) && method->body &&
            method->name != SYMBOL("$deserializeLambda$") &&
            creates_lambdas(survey, method->body)) {
            find_created(survey, method->body, created_by(survey, method));
        }
    }
    adopt_orphans(survey);
}

/* ---- Matching ---- */

static Fingerprint code_of_lambda(Lambda *lambda, unsigned depth) {
    if (!lambda->code) {
        lambda->code =
            depth < DEEPEST_NESTING ? fingerprint_body(lambda->method->body) : (uintptr_t)lambda;
        for (size_t i = 0; i < lambda->nested.count && depth < DEEPEST_NESTING; i++) {
            lambda->code =
                fingerprint_mix(lambda->code, code_of_lambda(lambda->nested.items[i], depth + 1));
        }
    }
    return lambda->code;
}

/* Lambdas that a rule cannot tell apart, each side in the order of the code. */
typedef struct Group {
    Lambdas sides[SIDES];
} Group;

typedef struct Rule {
    bool by_code;
    bool by_context;
    void (*decide)(const Lambdas *old, const Lambdas *new);
} Rule;

static void pair(Lambda *old, Lambda *new) {
    old->match = new;
    new->match = old;
}

static void pair_in_order(const Lambdas *old, const Lambdas *new) {
    for (size_t i = 0; i < old->count && old->count == new->count; i++) {
        pair(old->items[i], new->items[i]);
    }
}

static void pair_if_alone(const Lambdas *old, const Lambdas *new) {
    if (old->count == 1 && new->count == 1 && !old->items[0]->match && !new->items[0]->match) {
        pair(old->items[0], new->items[0]);
    }
}

/* If two have changed, one may as well have been removed and another added. */
static void pair_the_only_change(const Lambdas *old, const Lambdas *new) {
    size_t changes = 0;
    size_t changed = 0;
    for (size_t i = 0; i < old->count && old->count == new->count; i++) {
        if (old->items[i]->match != new->items[i]) {
            changes++;
            changed = i;
        }
    }
    if (changes == 1 && !old->items[changed]->match && !new->items[changed]->match) {
        pair(old->items[changed], new->items[changed]);
    }
}

static const Rule rules[] = {
    {.by_code = true, .by_context = true, .decide = pair_in_order},
    {.by_code = true, .decide = pair_if_alone},
    {.by_context = true, .decide = pair_the_only_change},
};

static void add_to_groups(Arena *arena, Table *groups, const Rule *rule, const Lambdas *lambdas) {
    VECTOR_EACH (each, lambdas) {
        Lambda *lambda = *each;
        uint64_t key = fingerprint_mix(lambda->type, rule->by_code ? code_of_lambda(lambda, 0) : 0);
        key = fingerprint_mix(key, rule->by_context ? lambda->context : 0) | 1;
        Group *group = table_get(groups, key);
        if (!group) {
            group = ARENA_NEW(arena, Group);
            table_put(groups, key, group);
        }
        VECTOR_PUSH_IN(arena, &group->sides[lambda->side], lambda);
    }
}

/* Adds the new lambdas that have found a match to `matched`. */
static void match_siblings(Arena *arena, const Lambdas *old, const Lambdas *new, Lambdas *matched) {
    for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        Table groups = {0};
        add_to_groups(arena, &groups, rule, old);
        add_to_groups(arena, &groups, rule, new);
        TABLE_EACH (entry, &groups) {
            const Group *group = entry->value;
            rule->decide(&group->sides[OLD], &group->sides[NEW]);
        }
        table_free(&groups);
    }
    VECTOR_EACH (lambda, new) {
        if ((*lambda)->match) {
            VECTOR_PUSH_IN(arena, matched, *lambda);
        }
    }
}

void lambdas_match(const Class *class, const Class *version, Method **predecessors) {
    AUTO_RELEASE Arena arena = {0};
    Survey surveys[SIDES] = {{.arena = &arena}, {.arena = &arena}};
    survey_class(&surveys[OLD], class, OLD);
    survey_class(&surveys[NEW], version, NEW);
    Lambdas matched = {0};
    match_siblings(&arena, &surveys[OLD].orphans, &surveys[NEW].orphans, &matched);
    TABLE_EACH (entry, &surveys[NEW].by_encloser) {
        const Lambdas *old = table_get(&surveys[OLD].by_encloser, entry->key);
        if (old) {
            match_siblings(&arena, old, entry->value, &matched);
        }
    }
    for (size_t i = 0; i < matched.count; i++) {
        const Lambda *new = matched.items[i];
        predecessors[new->method->index] = new->match->method;
        match_siblings(&arena, &new->match->nested, &new->nested, &matched);
    }
    for (Survey *survey = surveys; survey < surveys + SIDES; survey++) {
        table_free(&survey->by_name);
        table_free(&survey->by_encloser);
    }
}
