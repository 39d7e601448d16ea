/* What the parts of the compiler that resolve names share. */
#pragma once

#include "debugger/expression/compiler.h"
#include "debugger/expression/sites.h"

/* ---- enclosures.c ---- */

/* A class around the expression, or the receiver of a Kotlin extension. */
typedef struct Enclosure {
    SourceType *type;
    ClassMirror *class;   /* NULL for a receiver */
    const char *label;    /* as in Kotlin's this@label */
    Expression *instance; /* NULL where the code has no way to it */
} Enclosure;

typedef VECTOR(Enclosure) EnclosureList;

/* Innermost first. */
EnclosureList enclosures(Compiler *compiler, const Syntax *syntax);
/* `this` or `super`. */
bool is_self(const Syntax *syntax);
/* `class` is the descriptor of the name before it, or NULL. */
Expression *compile_self(Compiler *compiler, const Syntax *syntax, const char *class);

/* ---- locals.c ---- */

/* Each gives NULL if there is no such variable. */
Expression *find_local(Compiler *compiler, const Syntax *syntax, const char *name);
Expression *find_captured(Compiler *compiler, const Syntax *syntax, const Enclosure *around,
                          const char *name);
Expression *local_node(Compiler *compiler, const Syntax *syntax, const LocalVariable *variable);
VariableList variables_here(const Compiler *compiler);
/* Reads a field in which an inner class keeps its outer instance or a captured variable. */
Expression *hidden_field_node(Compiler *compiler, const Syntax *syntax, const Enclosure *around,
                              FieldMirror *field, SourceType *type);
/* Where the frame's code stands in the code around it, and likewise a local class, which may be
   NULL. */
SiteList sites_around_frame(const Compiler *compiler);
SiteList sites_around_class(Compiler *compiler, ClassMirror *class);
/* Whether a local variable of that name is in scope there, or that cannot be told. */
bool may_declare(SiteList sites, const char *name);
/* Fails if the name means a variable there. `capturer` is "lambda" or "class". */
void refuse_uncaptured(const Syntax *syntax, SiteList sites, const char *capturer);

/* ---- lost_types.c ---- */

/* Of the lambda whose code is at the location. NULL if the source does not tell for sure. */
SourceType *recover_parameter_type(Compiler *compiler, CodeLocation location,
                                   const LocalVariable *parameter);

/* ---- names.c ---- */

/* A variable or a field, by Java's scoping; NULL if there is none. */
Expression *find_variable(Compiler *compiler, const Syntax *syntax);
/* Fails if the name is taken for an import only for want of the source, and has a rival. */
void expect_sure_import(Compiler *compiler, const Syntax *syntax, const ClassMirror *imported,
                        const ClassMirror *other);
/* Whether evaluating it can be left out. */
bool has_no_effects(const Expression *node);
/* The type of a member that is left to the evaluator to find. */
SourceType *dynamic_type(bool is_in_doubt);

/* ---- dollars.c ---- */

Expression *compile_dollar(Compiler *compiler, const Syntax *syntax);

/* ---- suggestions.c ---- */

/* For a member that the static type lacks: fails unless the object's own class may be searched. */
void expect_fall_back(Compiler *compiler, const Syntax *syntax, Expression *object, unsigned kinds);
_Noreturn void no_such_member(Compiler *compiler, const Syntax *syntax, SourceType *type,
                              unsigned kinds);
_Noreturn void unknown_name(Compiler *compiler, const Syntax *syntax, const char *dotted);
