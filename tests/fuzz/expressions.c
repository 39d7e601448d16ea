/* fuzz-expressions SEED COUNT DUMP: random expressions, sound and broken, are evaluated, typed,
   completed and compiled in a dump of tests/dumps/Overflows.java. Their compiled form is damaged
   and run too. Each must give a value, or one message that points into its text. */
#include <stdio.h>
#include <string.h>

#include "debugger/expression/evaluate.h"
#include "tests/fuzz/served_dump.h"

static const char *const atoms[] = {"name",
                                    "ratio",
                                    "settings",
                                    "nan",
                                    "odd",
                                    "extremes",
                                    "LOCK",
                                    "kept",
                                    "step",
                                    "this",
                                    "super",
                                    "null",
                                    "true",
                                    "0",
                                    "1",
                                    "-1",
                                    "63",
                                    "2147483647",
                                    "-2147483648",
                                    "1L",
                                    "0x8000000000000000L",
                                    "0.5",
                                    "1e38f",
                                    "'\\0'",
                                    "\"sizes\"",
                                    "\"\"",
                                    "\"\\ud800é\"",
                                    "#1",
                                    "#7",
                                    "#300",
                                    "#99999999",
                                    "$",
                                    "$$2",
                                    "$1",
                                    "$a",
                                    "$b",
                                    "$slot1",
                                    "$slot2",
                                    "$op0",
                                    "$bci",
                                    "$depth",
                                    "$exception",
                                    "Integer.MIN_VALUE",
                                    "java.lang.System.props",
                                    "Thread.State.NEW",
                                    "int.class",
                                    "Node[].class",
                                    "settings[\"sizes\"]",
                                    "new int[] {1, 2}"};
static const char *const operators[] = {
    "+", "-", "*",  "/",  "%",  "<<", ">>", ">>>", "&",  "|",
    "^", "<", ">=", "==", "!=", "&&", "||", "=",   "+=", ">>>="};
static const char *const types[] = {
    "int",       "long",   "char",    "byte", "float",  "double",     "boolean",
    "Object",    "String", "Integer", "Node", "long[]", "Object[][]", "java.util.Map<?, ?>",
    "Map.Entry", "a.b.C"};
static const char *const members[] = {"length",      "size",     "table",  "value",  "name",
                                      "next",        "get",      "equals", "charAt", "isEmpty",
                                      "containsKey", "hashCode", "class",  "this",   "ordinal"};
static const char *const formats[] = {"%d", "%-5s%n",      "%08.3f", "%#x",  "%c",
                                      "%b", "%9999.9999e", "%",      "%%%lu"};
static const char *const noise[] = {
    "(", ")",  "[",   "]",    "{",        "}",     ".",  ",", "\"",
    "'", "\\", "\\u", "#",    "$",        "_",     "?",  ":", "<",
    ">", "0x", "e",   "\xff", "\xc0\x80", " new ", "->", ";", "((((((((((((((("};

static void generate(Buffer *out, int depth) {
    static const char *const forms[] = {
        "a",
        "a",
        "e o e",
        "e o e",
        "(e)",
        "-e",
        "!e",
        "~(e)",
        "(t) (e)",
        "e instanceof t",
        "(e ? e : e)",
        "a.m",
        "(e).m",
        "a.m()",
        "a.m(e)",
        "a[e]",
        "t.m(e)",
        "$a++",
        "$age(e)",
        "$space(e)",
        "new t(e)",
        "new t[e]",
        "new t[] {e, {e}}",
        "(e).new t(e)",
        "e instanceof t x && x.m == e",
        "a[e:e]",
        "(e)[x -> x o e].m",
        "settings[(k, v) -> e][e]",
        "a.m(x -> e)",
        "java.util.Optional.of(e).map(x -> x.m(e))",
        "java.util.Optional.of(e).map(t::m)",
        "java.util.List.<t>of(e, e)",
        "(Runnable) () -> { t x = e; if (e) throw e; }",
        "switch (e) { case a, a -> e; case t x when e -> x; default -> e; }",
        "switch (e) { case a: e; default: yield e; }"};
    const char *form = depth ? ANY_OF(forms) : "a";
    for (const char *next = form; *next; next++) {
        bool is_alone = (next == form || !strchr("abcdefghijklmnopqrstuvwxyz$", next[-1])) &&
                        (next[1] < 'a' || next[1] > 'z');
        if (is_alone && *next == 'e') {
            generate(out, depth - 1);
        } else if (is_alone) {
            buffer_append_text(out, *next == 'a'   ? ANY_OF(atoms)
                                    : *next == 'o' ? ANY_OF(operators)
                                    : *next == 't' ? ANY_OF(types)
                                    : *next == 'm' ? ANY_OF(members)
                                                   : (char[]){*next, 0});
        } else {
            buffer_append_byte(out, *next);
        }
    }
}

/* In memory of exactly its size, so that a sanitizer sees any read past its end. */
static char *new_source(bool is_format) {
    AUTO_BUFFER Buffer text = {0};
    if (is_format) {
        buffer_format(&text, "\"%s\", ", ANY_OF(formats));
    }
    generate(&text, (int)below(5));
    char *source = format_string("%s", text.bytes);
    while (below(4) == 0) {
        size_t length = strlen(source);
        size_t at = below(length + 1);
        size_t removed = below(3);
        AUTO_FREE char *old = source;
        source = format_string("%.*s%s%s", (int)at, old, below(2) ? ANY_OF(noise) : "",
                               old + SMALLER(at + removed, length));
    }
    return source;
}

static void print(const Scope *scope, const char *source) {
    Result result = evaluate(scope, source);
    AUTO_JSON cJSON *described = cJSON_CreateObject();
    result_describe(described, scope->debuggee, &result,
                    (ValueStyle){.format = ANY_OF(VALUE_FORMATS)});
    if (history_count(scope->variables) < 5) {
        history_add(scope->variables, &result);
    }
}

static void run_damaged(const Scope *scope, CompiledExpression compiled) {
    for (int round = 0; round < 4; round++) {
        CompiledExpression damaged = compiled;
        damaged.length -= below(8) ? 0 : below(compiled.length);
        AUTO_FREE uint8_t *bytes =
            memcpy(reallocate(NULL, damaged.length), compiled.bytes, damaged.length);
        bytes[below(damaged.length)] = (uint8_t)below(below(2) ? 64 : 256);
        bytes[1 % damaged.length] = below(3) ? bytes[1 % damaged.length] : (uint8_t)below(64);
        damaged.bytes = bytes;
        TRY(compiled_print(scope, &damaged, scratch_buffer()));
    }
}

static void exercise(const Scope *scope, const char *source, bool is_format) {
    CodeLocation location = scope->frame->location;
    if (is_format) {
        run_damaged(scope, compile_format(scope, location, source));
        evaluate_format(scope, source, scratch_buffer());
        return;
    }
    expression_complete(scope, source);
    TRY(evaluate_type(scope, source));
    TRY(evaluate_lvalue(scope, source));
    TRY(run_damaged(scope, compile_condition(scope, location, source)));
    print(scope, source);
}

int main(int count, char **arguments) {
    INVARIANT(count == 4);
    srand48(atol(arguments[1]));
    long rounds = atol(arguments[2]);
    ScratchScope outer = scratch_open();
    ServedDump served;
    served_dump_open(&served, dump_open(arguments[3], scratch_buffer()));
    Debuggee *debuggee = served.debuggee;
    ObjectHandle thread = debuggee->throwing_thread;
    StackFrame frame = thread_frame(debuggee, thread, thread_depth(debuggee, thread) - 3);
    Scope scope = {variables_new(), debuggee, &frame, .exception = debuggee->thrown};
    long values = 0;
    for (long round = 0; round < rounds; round++) {
        ScratchScope inner = scratch_open();
        bool is_format = below(4) == 0;
        const char *source = scratch_own(new_source(is_format), free);
        bool has_value = TRY(exercise(&scope, source, is_format));
        const Failure *failure = last_failure();
        INVARIANT(has_value ||
                  (*failure->message &&
                   (!failure->place || (size_t)(failure->place - source) <= strlen(source))));
        values += has_value;
        scratch_close(inner);
    }
    printf("%ld of %ld expressions had a value\n", values, rounds);
    variables_free(scope.variables);
    served_dump_close(&served);
    scratch_close(outer);
    return values < rounds / 20;
}
