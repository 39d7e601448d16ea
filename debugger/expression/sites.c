#include "debugger/expression/sites.h"

#include "debugger/mirror/names.h"
#include "debugger/mirror/pool.h"
#include "protocol/bytecode/bytecode.h"

enum { MOST_SITES = 64, DEEPEST_LAMBDA = 8 };

#define LAMBDA_PREFIX "lambda$"

bool method_is_lambda_body(const MethodMirror *method) {
    return method->modifiers & ACC_SYNTHETIC && starts_with(method->name, LAMBDA_PREFIX);
}

int32_t method_first_line(MethodMirror *method) {
    int32_t first = 0;
    LineList lines = method_lines(method);
    VECTOR_EACH (entry, &lines) {
        first = first && first < entry->line ? first : entry->line;
    }
    return first;
}

int32_t class_first_line(ClassMirror *class) {
    MethodList methods = class_methods(class);
    methods_fetch_lines(methods);
    int32_t first = 0;
    VECTOR_EACH (method, &methods) {
        /* A bridge has a line of the compiler's choosing. */
        int32_t line = (*method)->modifiers & ACC_SYNTHETIC ? 0 : method_first_line(*method);
        first = first && (!line || first < line) ? first : line;
    }
    return first;
}

typedef bool SiteTest(const ConstantPool *pool, const Bytecode *instruction, const void *subject);

static void add_sites(MethodMirror *method, SiteTest *test, const void *subject, SiteList *sites) {
    MethodCode code = method_code(method);
    Bytecode instruction;
    for (uint32_t bci = 0;
         bci < code.length && bytecode_decode(code.bytes, code.length, bci, &instruction);
         bci += instruction.length) {
        if ((instruction.opcode == OP_NEW || instruction.opcode == OP_INVOKESPECIAL ||
             instruction.opcode == OP_INVOKEDYNAMIC) &&
            test(method_pool(method), &instruction, subject)) {
            SCRATCH_PUSH(sites, (CodeLocation){method, bci});
        }
    }
}

/* ecj names none of the parameters for what was captured, so there the table tells their number. */
static uint32_t first_named_slot(MethodMirror *body) {
    uint32_t first = method_argument_slots(body);
    VariableList table = method_variables(body);
    VECTOR_EACH (variable, &table) {
        first = same_text(variable->name, "this") ? first : SMALLER(first, variable->slot);
    }
    return table.count ? first : 0;
}

/* A lambda's body takes what was captured, apart from `this`, as its first parameters. */
static bool could_make_lambda(const ConstantPool *pool, const Bytecode *instruction,
                              const void *subject) {
    const MethodMirror *body = subject;
    if (instruction->opcode != OP_INVOKEDYNAMIC) {
        return false;
    }
    const char *site = pool_call_site_descriptor(pool, instruction->index);
    const char *captured = site + 1;
    if (ends_with(site, ")Ljava/lang/String;") || (!method_is_static(body) && *captured == ')')) {
        return false;
    }
    captured = method_is_static(body) ? captured : descriptor_skip(captured);
    size_t length = (size_t)(descriptor_result(site) - 1 - captured);
    return strncmp(captured, body->descriptor + 1, length) == 0 &&
           descriptor_argument_slots(site) >= first_named_slot((MethodMirror *)body);
}

/* javac names a body lambda$METHOD$N, with "new" and "static" for initialisers; ecj, lambda$N. */
static bool could_hold_lambda(const MethodMirror *method, const MethodMirror *body) {
    const char *owner = body->name + strlen(LAMBDA_PREFIX);
    const char *name = same_text(method->name, "<init>")     ? "new"
                       : same_text(method->name, "<clinit>") ? "static"
                                                             : method->name;
    if (same_text(method->name, body->name) || !method_has_code(method)) {
        return false;
    }
    if (method_is_lambda_body(method)) {
        return strncmp(name, body->name, (size_t)(strrchr(body->name, '$') - body->name)) == 0;
    }
    return !strchr(owner, '$') || starts_with(owner, scratch_format("%s$", name));
}

/* A lambda is made by a statement that begins on its first line, or as little before as may be. */
static SiteList creation_sites(MethodMirror *body) {
    SiteList candidates = {0};
    MethodList methods = class_methods(body->owner);
    VECTOR_EACH (method, &methods) {
        if (could_hold_lambda(*method, body)) {
            add_sites(*method, could_make_lambda, body, &candidates);
        }
    }
    int32_t first = method_first_line(body);
    int32_t nearest = 0;
    SiteList sites = {0};
    VECTOR_EACH (site, &candidates) {
        int32_t line = location_line(*site);
        if (line <= first && line >= nearest) {
            sites.count = line > nearest ? 0 : sites.count;
            nearest = line;
            SCRATCH_PUSH(&sites, *site);
        }
    }
    return sites;
}

static const char *call_site_descriptor(CodeLocation site) {
    const uint8_t *instruction = method_code(site.method).bytes + site.bci;
    return pool_call_site_descriptor(method_pool(site.method), read_big_endian_16(instruction + 1));
}

uint32_t lambda_captured_slots(MethodMirror *body) {
    SiteList sites = creation_sites(body);
    return sites.count ? descriptor_argument_slots(call_site_descriptor(sites.items[0])) : 0;
}

static const LocalVariable *in_slot(VariableList variables, uint32_t slot) {
    VECTOR_EACH (variable, &variables) {
        if (variable->slot == slot) {
            return variable;
        }
    }
    return NULL;
}

static VariableList variables_within(CodeLocation location, unsigned depth);

/* The last `count` values that are loaded before the site: from slots, or from the fields of a
   class that has captured them in its turn, which have no `length`. Empty if anything else is among
   them. */
static VariableList loaded_before(CodeLocation site, size_t count, unsigned depth) {
    const ConstantPool *pool = method_pool(site.method);
    MethodCode code = method_code(site.method);
    VariableList there = variables_within(site, depth + 1);
    VariableList loaded = {0}; /* since the last instruction of any other kind */
    Bytecode instruction;
    for (uint32_t bci = 0;
         bytecode_decode(code.bytes, code.length, bci, &instruction) && bci < site.bci;
         bci += instruction.length) {
        bool loads = instruction.opcode >= OP_ILOAD && instruction.opcode <= OP_ALOAD;
        const LocalVariable *variable = loads ? in_slot(there, instruction.index) : NULL;
        if (variable) {
            SCRATCH_PUSH(&loaded, *variable);
        } else if (instruction.opcode == OP_GETFIELD && loaded.count) {
            PoolMember field = pool_member(pool, instruction.index);
            VECTOR_LAST(&loaded) =
                (LocalVariable){after_last(field.name, '$'),
                                checked_field_descriptor(field.descriptor), .generic = ""};
        } else {
            loaded.count = 0;
        }
    }
    return count && count <= loaded.count
               ? (VariableList){loaded.items + loaded.count - count, count, count}
               : (VariableList){0};
}

static VariableList captured_at(CodeLocation site, unsigned depth) {
    return loaded_before(site, descriptor_argument_count(call_site_descriptor(site)), depth);
}

static bool have_same_names(VariableList one, VariableList other) {
    bool same = one.count == other.count;
    for (size_t i = 0; same && i < one.count; i++) {
        same = same_text(one.items[i].name, other.items[i].name);
    }
    return same;
}

static VariableList variables_within(CodeLocation location, unsigned depth) {
    MethodMirror *method = location.method;
    VariableList variables = location_variables(location);
    if (!method_is_lambda_body(method) || depth == DEEPEST_LAMBDA ||
        in_slot(variables, !method_is_static(method)) || method->descriptor[1] == ')') {
        return variables;
    }
    SiteList sites = creation_sites(method);
    VariableList captured = sites.count ? captured_at(sites.items[0], depth) : (VariableList){0};
    VECTOR_EACH (site, &sites) {
        if (site != sites.items && !have_same_names(captured, captured_at(*site, depth))) {
            return variables;
        }
    }
    uint32_t slot = 0;
    for (size_t i = 0; i < captured.count; i++) {
        LocalVariable variable = captured.items[i];
        variable.slot = slot;
        slot += type_info[type_of_letter(*variable.descriptor)].slots;
        if (!in_slot(variables, variable.slot)) {
            SCRATCH_PUSH(&variables, variable);
        }
    }
    return variables;
}

VariableList site_variables(CodeLocation location) {
    return location.method ? variables_within(location, 0) : (VariableList){0};
}

static bool has_method(SiteList sites, size_t count, const MethodMirror *method) {
    for (size_t i = 0; i < count; i++) {
        if (sites.items[i].method == method) {
            return true;
        }
    }
    return false;
}

SiteList enclosing_sites(CodeLocation location) {
    SiteList sites = {0};
    SCRATCH_PUSH(&sites, location);
    for (size_t i = 0; i < SMALLER(sites.count, MOST_SITES); i++) {
        MethodMirror *method = sites.items[i].method;
        bool is_new_lambda = method_is_lambda_body(method) && !has_method(sites, i, method);
        SiteList outer = is_new_lambda ? creation_sites(method) : (SiteList){0};
        VECTOR_EACH (site, &outer) {
            if (!has_method(sites, i + 1, site->method)) {
                SCRATCH_PUSH(&sites, *site);
            }
        }
    }
    return sites;
}

static bool makes_instance(const ConstantPool *pool, const Bytecode *instruction,
                           const void *subject) {
    const ClassMirror *class = subject;
    return instruction->opcode == OP_NEW &&
           same_text(pool_class_descriptor(pool, instruction->index), class->descriptor);
}

/* The instruction at which the method goes on after a declaration on this line. */
static CodeLocation after_declaration(CodeLocation use, int32_t line) {
    LineList lines = method_lines(use.method);
    VECTOR_EACH (entry, &lines) {
        if (entry->line > line && entry->bci <= use.bci && location_line(use) > line) {
            return (CodeLocation){use.method, entry->bci};
        }
    }
    return use;
}

static bool reaches_line(MethodMirror *method, int32_t line) {
    LineList lines = method_lines(method);
    VECTOR_EACH (entry, &lines) {
        if (entry->line >= line) {
            return true;
        }
    }
    return false;
}

/* Methods lie in the order of their lines, so the search for a `new` nearly always ends in the
   first whose code is read. */
SiteList declaration_sites(ClassScope *scope, ClassMirror *class) {
    ClassMirror *outer = scope_with_code(scope, scope_outer_class(scope, class));
    class = scope_with_code(scope, class);
    MethodList methods = outer && class ? class_methods(outer) : (MethodList){0};
    methods_fetch_lines(methods);
    int32_t line = class ? class_first_line(class) : 0;
    SiteList uses = {0};
    for (size_t i = 0; uses.count == 0 && i < methods.count; i++) {
        if (reaches_line(methods.items[i], line)) {
            add_sites(methods.items[i], makes_instance, class, &uses);
        }
    }
    if (uses.count == 0) {
        return uses;
    }
    const char *number = after_last(class->name, '$');
    bool is_anonymous = !number[strspn(number, "0123456789")];
    return enclosing_sites(is_anonymous ? uses.items[0] : after_declaration(uses.items[0], line));
}

static bool calls_constructor(const ConstantPool *pool, const Bytecode *instruction,
                              const void *subject) {
    const ClassMirror *class = subject;
    return instruction->opcode == OP_INVOKESPECIAL &&
           same_text(pool_member(pool, instruction->index).class, class->name);
}

FieldMirror *field_for_local(ClassScope *scope, ClassMirror *class, FieldList captured,
                             const char *name) {
    SiteList sites = declaration_sites(scope, class);
    SiteList calls = {0};
    if (sites.count) {
        add_sites(sites.items[0].method, calls_constructor, class, &calls);
    }
    VariableList loaded =
        calls.count ? loaded_before(calls.items[0], captured.count, 0) : (VariableList){0};
    FieldMirror *found = NULL;
    for (size_t i = 0; i < loaded.count; i++) {
        if (loaded.items[i].length && same_text(loaded.items[i].name, name)) {
            if (found) {
                return NULL;
            }
            found = captured.items[i];
        }
    }
    return found;
}

bool class_instantiates_from(ClassMirror *user, const ClassMirror *class, int32_t line) {
    SiteList uses = {0};
    MethodList methods = class_methods(user);
    VECTOR_EACH (method, &methods) {
        if (reaches_line(*method, line)) {
            add_sites(*method, makes_instance, class, &uses);
        }
    }
    VECTOR_EACH (use, &uses) {
        if (location_line(*use) >= line) {
            return true;
        }
    }
    return false;
}
