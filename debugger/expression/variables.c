#include "debugger/expression/variables.h"

#include <string.h>

#include "debugger/values/reader.h"
#include "protocol/support/unicode.h"

typedef struct Remembered {
    char *name;    /* NULL in the history */
    Result result; /* owns its descriptor and its text */
    bool is_gone;
} Remembered;

typedef VECTOR(Remembered) RememberedList;

typedef struct KnownLambda {
    Buffer identity;
    ClassMirror *class;
} KnownLambda;

struct Variables {
    VECTOR(KnownLambda) lambdas;
    RememberedList history;
    RememberedList named;
};

Variables *variables_new(void) {
    Variables *variables = allocate_zeroed(sizeof(Variables));
    variable_index(variables, "old"); /* VARIABLE_OLD */
    variable_index(variables, "new"); /* VARIABLE_NEW */
    return variables;
}

static void release(const Result *result) {
    free((char *)result->declared);
    free((char *)result->generic);
    free((uint16_t *)result->text.units);
}

static void free_list(RememberedList *list) {
    VECTOR_EACH (remembered, list) {
        free(remembered->name);
        release(&remembered->result);
    }
    VECTOR_FREE(list);
}

static void forget_lambdas(Variables *variables) {
    VECTOR_EACH (lambda, &variables->lambdas) {
        buffer_free(&lambda->identity);
    }
    VECTOR_FREE(&variables->lambdas);
}

void variables_free(Variables *variables) {
    forget_lambdas(variables);
    free_list(&variables->history);
    free_list(&variables->named);
    free(variables);
}

static void forget_objects(RememberedList *list) {
    VECTOR_EACH (remembered, list) {
        const Result *result = &remembered->result;
        remembered->is_gone = result->value.type == TYPE_REFERENCE && result->value.object;
    }
}

void variables_forget_objects(Variables *variables) {
    forget_lambdas(variables);
    forget_objects(&variables->history);
    forget_objects(&variables->named);
}

static Result lasting_copy(const Result *result) {
    Result copy = {result->value, .is_text = result->is_text};
    copy.declared = result->declared ? format_string("%s", result->declared) : NULL;
    copy.generic = result->generic ? format_string("%s", result->generic) : NULL;
    if (result->is_text && result->text.count) {
        size_t size = result->text.count * sizeof(uint16_t);
        copy.text = (JavaText){memcpy(reallocate(NULL, size), result->text.units, size),
                               result->text.count};
    }
    return copy;
}

/* A copy, since the expression that reads a variable may also assign to it. */
static Result recall(const Remembered *remembered) {
    if (remembered->is_gone) {
        fail("That object belonged to a program that has ended.");
    }
    Result copy = remembered->result;
    copy.declared = scratch_text(copy.declared);
    copy.generic = scratch_text(copy.generic);
    copy.text.units = arena_copy(scratch(), copy.text.units, copy.text.count * sizeof(uint16_t));
    return copy;
}

size_t history_add(Variables *variables, const Result *result) {
    VECTOR_PUSH(&variables->history, (Remembered){.result = lasting_copy(result)});
    return variables->history.count;
}

size_t history_count(const Variables *variables) {
    return variables->history.count;
}

Result history_get(const Variables *variables, size_t number) {
    return recall(&variables->history.items[number - 1]);
}

size_t variable_index(Variables *variables, const char *name) {
    VECTOR_EACH (variable, &variables->named) {
        if (same_text(variable->name, name)) {
            return (size_t)(variable - variables->named.items);
        }
    }
    VECTOR_PUSH(&variables->named,
                (Remembered){format_string("%s", name), .result.value.type = TYPE_VOID});
    return variables->named.count - 1;
}

size_t variable_count(const Variables *variables) {
    return variables->named.count;
}

const char *variable_name(const Variables *variables, size_t index) {
    return variables->named.items[index].name;
}

Result variable_get(const Variables *variables, size_t index) {
    return recall(&variables->named.items[index]);
}

void variable_set(Variables *variables, size_t index, const Result *value) {
    Remembered *variable = &variables->named.items[index];
    Result copy = lasting_copy(value);
    release(&variable->result);
    *variable = (Remembered){variable->name, copy, false};
}

ClassMirror *lambda_class_recall(const Variables *variables, const Buffer *identity) {
    VECTOR_EACH (lambda, &variables->lambdas) {
        if (lambda->identity.length == identity->length &&
            memcmp(lambda->identity.bytes, identity->bytes, identity->length) == 0) {
            return lambda->class;
        }
    }
    return NULL;
}

void lambda_class_remember(Variables *variables, const Buffer *identity, ClassMirror *class) {
    KnownLambda lambda = {.class = class};
    buffer_append(&lambda.identity, identity->bytes, identity->length);
    VECTOR_PUSH(&variables->lambdas, lambda);
}

HostValue text_value(const char *modified_utf8) {
    size_t length = strlen(modified_utf8);
    uint16_t *units = SCRATCH_ARRAY(uint16_t, length);
    Result text = {.is_text = true, .text = {units, utf8_decode(modified_utf8, length, units)}};
    return value_from_result(&text);
}
