#include "debugger/mirror/dialect.h"

#include <ctype.h>

#include "debugger/mirror/flow.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/pool.h"

const char *const holder_suffixes[] = {
    "",
    "$Companion",    /* Kotlin: a companion object */
    "$DefaultImpls", /* an interface's methods */
    "Kt",            /* a file's functions */
    "$",             /* Scala: an object */
    "$class",        /* a trait's methods, up to 2.11 */
    "$package$",     /* a file's functions */
    "$Trait$Helper", /* Groovy: a trait's methods */
    NULL,
};

static bool is_one_of(const char *name, const char *names) {
    return words_contain(split_at(names, ' '), name);
}

Dialect class_dialect(ClassMirror *class) {
    const char *suffix = class->is_library ? "java" : after_last(source_name(class), '.');
    return is_one_of(suffix, "kt kts")          ? DIALECT_KOTLIN
           : is_one_of(suffix, "scala sc")      ? DIALECT_SCALA
           : is_one_of(suffix, "groovy gradle") ? DIALECT_GROOVY
                                                : DIALECT_JAVA;
}

bool class_holds_code_of(const char *binary_name, const char *typed) {
    if (class_name_matches(binary_name, typed)) {
        return true;
    }
    for (const char *const *suffix = holder_suffixes + 1; *suffix; suffix++) {
        if (ends_with(binary_name, *suffix) &&
            class_name_matches(scratch_copy(binary_name, strlen(binary_name) - strlen(*suffix)),
                               typed)) {
            return true;
        }
    }
    return false;
}

const char *class_named_companion(ClassMirror *class) {
    FieldList fields =
        class_dialect(class) == DIALECT_KOTLIN ? class_fields(class) : (FieldList){0};
    VECTOR_EACH (field, &fields) {
        const char *nested = scratch_format("%s$%s", class->name, (*field)->name);
        if (((*field)->modifiers & ACC_STATIC) && !same_text((*field)->name, "Companion") &&
            same_text(type_name((*field)->descriptor), nested)) {
            return nested;
        }
    }
    return NULL;
}

static const char *with_operators_spelt(const char *name) {
    static const char signs[] = "~=<>!#%^&|*/+-:\\?@";
    static const char *const spellings[] = {"tilde",   "eq",    "less",  "greater", "bang",  "hash",
                                            "percent", "up",    "amp",   "bar",     "times", "div",
                                            "plus",    "minus", "colon", "bslash",  "qmark", "at"};
    Buffer *spelt = scratch_buffer();
    for (; *name; name++) {
        const char *sign = strchr(signs, *name);
        if (sign) {
            buffer_format(spelt, "$%s", spellings[sign - signs]);
        } else {
            buffer_append_byte(spelt, *name);
        }
    }
    return buffer_text(spelt);
}

static bool is_number(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

/* A local function is name$1, a value class's method name$extension, and a private method that
   another class calls a$b$Owner$$name. */
static bool is_scala_name(const char *name, const char *typed) {
    const char *spelt = with_operators_spelt(typed);
    const char *rest = starts_with(name, spelt) ? name + strlen(spelt) : NULL;
    return (rest &&
            (!*rest || (*rest == '$' && is_number(rest + 1)) || same_text(rest, "$extension"))) ||
           ends_with(name, scratch_format("$$%s", spelt));
}

/* An internal function is name$module, one that takes a value class name-hash, a local one
   outer$name, and a property has accessors. */
static bool is_kotlin_name(const MethodMirror *method, const char *typed) {
    const char *name = scratch_copy(method->name, strcspn(method->name, "$-"));
    const char *property = scratch_format("%c%s", toupper((unsigned char)*typed), typed + 1);
    bool is_local = (method->modifiers & ACC_PRIVATE) && strchr(method->name, '$');
    if (is_local) {
        return same_text(after_last(method->name, '$'), typed);
    }
    return same_text(name, typed) || ((starts_with(name, "get") || starts_with(name, "set")) &&
                                      same_text(name + strlen("get"), property));
}

bool method_is_renamed(const MethodMirror *method, const char *typed) {
    if (!*typed || method_is_lambda(method)) {
        return false;
    }
    switch (class_dialect(method->owner)) {
    case DIALECT_KOTLIN:
        return !(method->modifiers & ACC_SYNTHETIC) && !ends_with(method->name, "$suspendImpl") &&
               is_kotlin_name(method, typed);
    case DIALECT_SCALA:
        return is_scala_name(method->name, typed);
    default:
        return false;
    }
}

/* The class of the first method that it calls, if that is by `opcode` and has its own name; or "".
 */
static const char *forwarding_target(MethodMirror *method, Opcode opcode) {
    uint32_t length = class_dialect(method->owner) == DIALECT_JAVA ? 0 : method_code(method).length;
    for (uint32_t bci = 0; bci < length; bci += instruction_at(method, bci).length) {
        Bytecode instruction = instruction_at(method, bci);
        if (instruction.opcode == opcode) {
            PoolMember callee = pool_member(method_pool(method), instruction.index);
            return same_text(callee.name, method->name) ? callee.class : "";
        }
        if (opcode_is_invoke(instruction.opcode)) {
            break;
        }
    }
    return "";
}

bool method_forwards_to_holder(MethodMirror *method) {
    const char *target =
        method_is_static(method) ? forwarding_target(method, OP_INVOKEVIRTUAL) : "";
    return !same_text(target, method->owner->name) &&
           class_holds_code_of(target, method->owner->name);
}

bool method_forwards_to_trait(MethodMirror *method) {
    const char *target = forwarding_target(method, OP_INVOKESTATIC);
    return method_runs(method).count <= 1 &&
           (ends_with(target, "$class") || ends_with(target, "$DefaultImpls"));
}

MethodMirror *method_behind_launcher(MethodMirror *method) {
    if (!same_text(method->name, "main") || method_runs(method).count > 0) {
        return method;
    }
    Dialect dialect = class_dialect(method->owner);
    MethodMirror *behind = dialect == DIALECT_KOTLIN
                               ? class_find_method(method->owner, "main", "()V")
                           : dialect == DIALECT_GROOVY
                               ? class_find_method(method->owner, "run", "()Ljava/lang/Object;")
                               : NULL;
    return behind ? behind : method;
}

/* The jump is a switch on the continuation's field `label`, which is 0 in a fresh call. */
uint32_t method_fresh_start(MethodMirror *method) {
    bool may_suspend =
        ends_with(method->descriptor, "Lkotlin/coroutines/Continuation;)Ljava/lang/Object;");
    bool has_label = false;
    for (uint32_t bci = 0; may_suspend && bci < method_code(method).length;) {
        Bytecode instruction = instruction_at(method, bci);
        if (has_label && instruction.opcode == OP_TABLESWITCH && instruction.case_count > 0) {
            return bytecode_case(&instruction, bci, 0).target;
        }
        has_label = instruction.opcode == OP_GETFIELD &&
                    same_text(pool_member(method_pool(method), instruction.index).name, "label");
        bci += instruction.length;
    }
    return 0;
}

bool class_is_closure(ClassMirror *class) {
    static const char *const superclasses[] = {
        "Lkotlin/jvm/internal/Lambda;", "Lkotlin/coroutines/jvm/internal/SuspendLambda;",
        "Lkotlin/coroutines/jvm/internal/RestrictedSuspendLambda;", "Lgroovy/lang/Closure;"};
    if (!strchr(class->name, '$') || class_dialect(class) == DIALECT_JAVA) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(superclasses); i++) {
        if (starts_with(class_signature(class), superclasses[i])) {
            return true;
        }
    }
    /* Scala names a local class with a number at the end, and so one within a closure too. */
    const char *mark = strstr(class->name, "$$anonfun$");
    return mark && strstr(class_signature(class), "Lscala/runtime/Abstract");
}

static bool has_lambdas_name(const char *name) {
    return starts_with(name, "lambda$") || strstr(name, "$lambda$") || strstr(name, "$lambda-") ||
           strstr(name, "$anonfun$");
}

bool method_is_lambda(const MethodMirror *method) {
    bool may_be_closures = starts_with(method->name, "apply$mc") ||
                           is_one_of(method->name, "invoke invokeSuspend apply applyOrElse doCall");
    return has_lambdas_name(method->name) || (may_be_closures && class_is_closure(method->owner));
}

bool method_is_reference_stub(MethodMirror *method) {
    VariableList variables = method_variables(method);
    VECTOR_EACH (variable, &variables) {
        if (starts_with(method->name, "lambda$") &&
            (starts_with(variable->name, "x$") || starts_with(variable->name, "xva$") ||
             starts_with(variable->name, "rec$"))) {
            return true;
        }
    }
    return false;
}

/* A closure for primitive types has its code in apply$mcII$sp or the like. */
static bool has_specialised_apply(ClassMirror *class) {
    MethodList methods = class_methods(class);
    VECTOR_EACH (method, &methods) {
        if (starts_with((*method)->name, "apply$mc")) {
            return true;
        }
    }
    return false;
}

bool method_is_glue(const MethodMirror *method) {
    const char *name = method->name;
    if (strchr(method->owner->name, '/') || (method->modifiers & ACC_BRIDGE)) {
        return true;
    }
    /* Accessors; and Scala's boxing adapters and its entries to a trait's methods. */
    if ((method->modifiers & ACC_SYNTHETIC) &&
        (starts_with(name, "access$") || strstr(name, "$adapted") ||
         (method_is_static(method) && ends_with(name, "$") && !same_text(name, "$init$")))) {
        return true;
    }
    return (same_text(name, "<init>") && class_is_closure(method->owner)) ||
           (same_text(name, "apply") && class_is_closure(method->owner) &&
            has_specialised_apply(method->owner));
}
