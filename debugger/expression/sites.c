#include "debugger/expression/sites.h"

#include "debugger/mirror/pool.h"
#include "protocol/bytecode/bytecode.h"

enum { MOST_SITES = 64 };

#define LAMBDA_PREFIX "lambda$"

bool method_is_lambda_body(const MethodMirror *method) {
    return method->modifiers & ACC_SYNTHETIC && starts_with(method->name, LAMBDA_PREFIX);
}

static int32_t first_line_of(MethodMirror *method) {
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
        int32_t line = first_line_of(*method);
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
        if ((instruction.opcode == OP_NEW || instruction.opcode == OP_INVOKEDYNAMIC) &&
            test(method_pool(method), &instruction, subject)) {
            SCRATCH_PUSH(sites, (CodeLocation){method, bci});
        }
    }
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
    return strncmp(captured, body->descriptor + 1, length) == 0;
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
    int32_t first = first_line_of(body);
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
    return uses.count ? enclosing_sites(after_declaration(uses.items[0], line)) : uses;
}
