/* The evaluator's host in the debugger: a frame, the debugger's variables and calls, over JDWP. */
#pragma once

#include "debugger/expression/compiler.h"
#include "debugger/expression/evaluate.h"
#include "debugger/values/reader.h"
#include "protocol/expression/lookup.h"

typedef enum Effects { WITHOUT_EFFECTS, WITH_EFFECTS } Effects;

/* In scratch memory. The scope is kept. */
Evaluation *remote_evaluation(const Scope *scope, Effects effects);
/* With effects, it may load the classes that the source names. */
Compiler *compiler_in(const Scope *scope, const char *source, Effects effects);
/* For a place at which no thread need stand. It runs no code. */
Compiler *compiler_at(const Scope *scope, const char *source, CodeLocation location);
/* The value's own type. Zeroed if the value is null, or if getting it would run code. */
JavaType peek_type(const Scope *scope, const Expression *expression, const char *source);
