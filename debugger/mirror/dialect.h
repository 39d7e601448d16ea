/* What the compilers of Java, Kotlin, Scala and Groovy make of the names in a source, and which of
   their methods nobody wrote. Their conventions are kept here and, for locals, in scopes.h. */
#pragma once

#include "debugger/mirror/method.h"

typedef enum Dialect { DIALECT_JAVA, DIALECT_KOTLIN, DIALECT_SCALA, DIALECT_GROOVY } Dialect;

/* By the source file's suffix. Any other language counts as Java. */
Dialect class_dialect(ClassMirror *class);

/* What a compiler appends to a source's name of a class, object or file to name the class that
   holds its code: "", "$Companion", "$" and so on. NULL ends the list. */
extern const char *const holder_suffixes[];
/* Whether the class holds code of what the user calls `typed`. */
bool class_holds_code_of(const char *binary_name, const char *typed);

/* The binary name of a Kotlin class's companion, if that is not called Companion; else NULL. */
const char *class_named_companion(ClassMirror *class);

/* Whether the method is what the source calls `typed`, under a name that a compiler gave it. */
bool method_is_renamed(const MethodMirror *method, const char *typed);
/* Whether it only passes the call on to the method of its name in an object or a companion. */
bool method_forwards_to_holder(MethodMirror *method);
/* Likewise, to the code that its class inherits from a trait or an interface. */
bool method_forwards_to_trait(MethodMirror *method);

/* The method itself, or the one with the source's code if it is a compiler's `main` that only
   starts that: Kotlin's main(), or a Groovy script's body. */
MethodMirror *method_behind_launcher(MethodMirror *method);

/* Where a call starts its work. That is 0, except in a Kotlin coroutine, which is called again for
   each resumption, without its arguments, and then jumps to where it left off. */
uint32_t method_fresh_start(MethodMirror *method);

/* Whether the class stands for a lambda or closure, and whether the method holds the code of one.
 */
bool class_is_closure(ClassMirror *class);
bool method_is_lambda(const MethodMirror *method);
/* Whether javac wrote it for a method reference, such as int[]::new. Needs the variables' names. */
bool method_is_reference_stub(MethodMirror *method);
