/* Chooses among methods as Java does (JLS 15.12.2), inferring type arguments on the way. */
#pragma once

#include "debugger/expression/compiler.h"
#include "protocol/expression/lookup.h"

typedef VECTOR(Expression *) ExpressionList;

typedef struct Call {
    MemberList candidates;
    ExpressionList arguments; /* still open */
    TypeList type_arguments;
    bool is_diamond;
} Call;

typedef struct Choice {
    Member member;
    MethodType type; /* a constructor's result is its class's type */
    bool collects_varargs;
} Choice;

/* Once it is found, the arguments have their targets, and the inference variables their bounds.
   With an argument of a vague type, it is ambiguous unless just one method could take it. */
Selection choose_overload(Compiler *compiler, const Call *call, Choice *choice);
/* Whether some candidate would take the arguments if it had no generic signature. */
bool erasure_applies(Compiler *compiler, const Call *call);
/* Tells an open expression what type its context wants, and returns whether it can be that. */
bool offer_target(Compiler *compiler, Expression *node, SourceType *target);
/* Whether it is a lambda or a method reference, or a conditional with one for an operand. */
bool has_function(Expression *node);
