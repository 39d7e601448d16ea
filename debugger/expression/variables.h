/* What the debugger remembers between expressions: past results ($1, $, $$2) and its own variables
   ($name, $_exitcode), and the classes that it has made for lambdas. */
#pragma once

#include "debugger/values/value.h"
#include "protocol/expression/host.h"

typedef struct Variables Variables;

Variables *variables_new(void);
void variables_free(Variables *variables);
/* Call this when the program is gone: its objects can no longer be used, but other values can. */
void variables_forget_objects(Variables *variables);

/* Returns the N by which $N now names the result. */
size_t history_add(Variables *variables, const Result *result);
size_t history_count(const Variables *variables);
/* `number` runs from 1 to the count. */
Result history_get(const Variables *variables, size_t number);

/* The index of the variable, whose name has no "$". A new one holds TYPE_VOID. */
size_t variable_index(Variables *variables, const char *name);
size_t variable_count(const Variables *variables);
const char *variable_name(const Variables *variables, size_t index);
Result variable_get(const Variables *variables, size_t index);
void variable_set(Variables *variables, size_t index, const Result *value);

/* NULL if no class has been remembered under these bytes. */
ClassMirror *lambda_class_recall(const Variables *variables, const Buffer *identity);
void lambda_class_remember(Variables *variables, const Buffer *identity, ClassMirror *class);

/* A String that only the debugger has, in scratch memory. */
HostValue text_value(const char *modified_utf8);
