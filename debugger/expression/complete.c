/* Completion of the names in an expression. */
#include <ctype.h>

#include "debugger/expression/remote.h"

/* Where the chain of names, indexes and parentheses that ends at `end` begins. */
static size_t operand_start(const char *source, size_t end) {
    int open = 0;
    for (; end > 0; end--) {
        char byte = source[end - 1];
        open += (byte == ')' || byte == ']') - (byte == '(' || byte == '[');
        if (open < 0 || (!open && !is_identifier_byte(byte) && !strchr("([.#", byte))) {
            break;
        }
    }
    return end;
}

static void add_class_names(WordList *names, Debuggee *debuggee, const char *package) {
    ClassList classes = debuggee ? classes_all(debuggee) : (ClassList){0};
    VECTOR_EACH (class, &classes) {
        const char *name = (*class)->name;
        if ((*class)->kind != CLASS_KIND_ARRAY && (!package || starts_with(name, package))) {
            name = package ? name + strlen(package) : class_simple_name(*class);
            SCRATCH_PUSH(names, scratch_copy(name, strcspn(name, ".$/")));
        }
    }
}

static WordList members_of(const Scope *scope, const char *source) {
    Compiler *compiler = compiler_in(scope, source, WITHOUT_EFFECTS);
    Meaning owner = compile_meaning(compiler, parse_expression(source));
    WordList names = {0};
    if (owner.package) {
        add_class_names(&names, scope->debuggee, scratch_format("%s.", owner.package));
        return names;
    }
    JavaType type =
        owner.value ? peek_type(scope, owner.value, source) : (JavaType){owner.class, NULL};
    const char *descriptor = type.descriptor ? type.descriptor : owner.value->declared;
    if (*descriptor == '[') {
        SCRATCH_PUSH(&names, "length");
        return names;
    }
    return member_names(compiler,
                        type.class ? type_of_class(mirror_class(type.class), NULL)
                                   : type_from_descriptor(descriptor, NULL),
                        MEMBERS_FIELDS | MEMBERS_METHODS | (owner.class ? MEMBERS_STATIC_ONLY : 0));
}

static WordList simple_names(const Scope *scope, const char *word) {
    static const char *const dollars[] = {"$age", "$bci",   "$depth", "$exception",
                                          "$op0", "$slot0", "$space"};
    Compiler *compiler = compiler_in(scope, word, WITHOUT_EFFECTS);
    WordList names = names_in_scope(compiler, MEMBERS_FIELDS | MEMBERS_METHODS);
    for (size_t i = 0; *word == '$' && i < COUNT_OF(dollars); i++) {
        SCRATCH_PUSH(&names, dollars[i]);
    }
    for (size_t i = 0; *word == '$' && i < variable_count(scope->variables); i++) {
        SCRATCH_PUSH(&names, scratch_format("$%s", variable_name(scope->variables, i)));
    }
    if (isupper((unsigned char)*word)) {
        add_class_names(&names, scope->debuggee, NULL);
    }
    return names;
}

static WordList candidates_at(const Scope *scope, const char *source, size_t start) {
    if (start == 0 || source[start - 1] != '.') {
        return simple_names(scope, source + start);
    }
    size_t first = operand_start(source, start - 1);
    return members_of(scope, scratch_copy(source + first, start - 1 - first));
}

NameCompletions expression_complete(const Scope *scope, const char *source) {
    NameCompletions completions = {.start = strlen(source)};
    while (completions.start && is_identifier_byte(source[completions.start - 1])) {
        completions.start--;
    }
    WordList candidates;
    if (TRY(candidates = candidates_at(scope, source, completions.start))) {
        words_sort(&candidates);
        VECTOR_EACH (name, &candidates) {
            if (starts_with(*name, source + completions.start)) {
                SCRATCH_PUSH(&completions.names, *name);
            }
        }
    }
    return completions;
}
