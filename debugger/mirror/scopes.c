#include "debugger/mirror/scopes.h"

#include "debugger/mirror/dialect.h"
#include "debugger/mirror/lines.h"

static const char function_prefix[] = "$i$f$";
static const char lambda_prefix[] = "$i$a$";
static const char copied_suffix[] = "$iv";
static const char receiver_prefix[] = "$this$";

static VariableList unnamed_arguments(MethodMirror *method) {
    VariableList arguments = {0};
    LocalVariable next = {"this", method->owner->descriptor, "", 0, UINT16_MAX, 0};
    if (!method_is_static(method)) {
        SCRATCH_PUSH(&arguments, next);
        next.slot++;
    }
    unsigned number = 0;
    EACH_PARAMETER (parameter, method->descriptor) {
        next.name = scratch_format("arg%u", number++);
        next.descriptor =
            arena_string(scratch(), parameter, descriptor_skip(parameter) - parameter);
        SCRATCH_PUSH(&arguments, next);
        next.slot += type_info[type_of_letter(*parameter)].slots;
    }
    return arguments;
}

static int compare_slots(const void *a, const void *b) {
    uint32_t first = ((const LocalVariable *)a)->slot;
    uint32_t second = ((const LocalVariable *)b)->slot;
    return (first > second) - (first < second);
}

VariableList location_live_variables(CodeLocation location) {
    VariableList table = method_variables(location.method);
    if (table.count == 0) {
        return location.bci < 0 ? table : unnamed_arguments(location.method);
    }
    VariableList visible = {0};
    VECTOR_EACH (variable, &table) {
        if (variable_is_live(variable, location.bci)) {
            SCRATCH_PUSH(&visible, *variable);
        }
    }
    if (visible.count > 0) {
        qsort(visible.items, visible.count, sizeof *visible.items, compare_slots);
    }
    return visible;
}

/* Moved arguments come first in the table, after any `this`, and have the parameters' types. */
bool variable_is_argument(MethodMirror *method, const LocalVariable *variable) {
    if (variable->slot < method_argument_slots(method)) {
        return true;
    }
    VariableList table = method_variables(method);
    size_t row = !method_is_static(method);
    VECTOR_EACH (entry, &table) {
        if (entry->slot >= row && entry->slot < method_argument_slots(method)) {
            return false; /* the arguments are in their own slots */
        }
    }
    bool is_among_them = false;
    EACH_PARAMETER (parameter, method->descriptor) {
        const LocalVariable *moved = row < table.count ? &table.items[row++] : NULL;
        if (!moved || moved->slot < method_argument_slots(method) ||
            moved->start != table.items[0].start || !starts_with(parameter, moved->descriptor)) {
            return false;
        }
        is_among_them |= moved->slot == variable->slot;
    }
    return is_among_them && class_dialect(method->owner) == DIALECT_JAVA;
}

/* ---- Kotlin's inlined code ---- */

static unsigned times_copied(const char *name) {
    unsigned count = 0;
    for (size_t length = strlen(name), size = strlen(copied_suffix);
         length > size && strncmp(name + length - size, copied_suffix, size) == 0; length -= size) {
        count++;
    }
    return count;
}

static const char *before_copying(const char *name) {
    return scratch_copy(name, strlen(name) - times_copied(name) * strlen(copied_suffix));
}

const char *marker_function(const LocalVariable *marker) {
    return marker && starts_with(marker->name, function_prefix)
               ? before_copying(marker->name + strlen(function_prefix))
               : NULL;
}

const char *marker_lambda(const LocalVariable *marker) {
    return marker && starts_with(marker->name, lambda_prefix) ? before_copying(marker->name) : NULL;
}

/* An inline function's own method has the function's marker too, but there it marks no copy. */
static bool marks_copy(MethodMirror *method, const LocalVariable *variable) {
    return starts_with(variable->name, lambda_prefix) ||
           (starts_with(variable->name, function_prefix) &&
            location_run((CodeLocation){method, variable->start}).copy);
}

/* Inner ones have higher slots. */
static const LocalVariable *marker_below(CodeLocation location, uint32_t slot) {
    const LocalVariable *found = NULL;
    VariableList table = method_variables(location.method);
    VECTOR_EACH (variable, &table) {
        if (variable_is_live(variable, location.bci) && variable->slot < slot &&
            (!found || variable->slot > found->slot) && marks_copy(location.method, variable)) {
            found = variable;
        }
    }
    return found;
}

const LocalVariable *location_inline_marker(CodeLocation location) {
    if (class_dialect(location.method->owner) != DIALECT_KOTLIN) {
        return NULL;
    }
    /* A function's marker may outlast its code by an instruction or two. */
    const LocalVariable *marker = marker_below(location, UINT32_MAX);
    while (marker_function(marker) && !location_run(location).copy) {
        marker = marker_below(location, marker->slot);
    }
    return marker;
}

unsigned location_inline_depth(CodeLocation location) {
    unsigned depth = 0;
    for (const LocalVariable *marker = location_inline_marker(location); marker;
         marker = marker_below(location, marker->slot)) {
        depth += marker_function(marker) != NULL;
    }
    return depth;
}

/* How often the variables of the marker's code have been copied. */
static unsigned level_of(CodeLocation location, const LocalVariable *marker) {
    unsigned level = 0;
    for (; marker_function(marker); marker = marker_below(location, marker->slot)) {
        level++;
    }
    return level + (marker ? times_copied(marker->name) : 0);
}

/* Whether the code at the location is part of the function that declared the variable. */
static bool is_declared_here(CodeLocation location, const LocalVariable *variable) {
    const LocalVariable *marker = location_inline_marker(location);
    const LocalVariable *outer =
        marker_function(marker) ? marker_below(location, marker->slot) : NULL;
    return times_copied(variable->name) == level_of(location, marker) &&
           (!outer || variable->slot > outer->slot);
}

/* ---- Names ---- */

/* NULL if the variable is out of scope. Within an inlined function the caller's variables stay in
   reach, as there is no frame to go up to. */
static const char *kotlin_name(CodeLocation location, const LocalVariable *variable) {
    if (marker_function(variable) || marker_lambda(variable) ||
        (times_copied(variable->name) > 0 && !is_declared_here(location, variable))) {
        return NULL;
    }
    const char *name = before_copying(variable->name);
    return same_text(name, "this_") && times_copied(variable->name) ? "this"
           : same_text(name, "<set-?>")                             ? "value"
                                                                    : name;
}

/* A variable that a closure or a local function has captured is name$1; x$1 is the compiler's. */
static const char *scala_name(const char *name) {
    size_t length = strcspn(name, "$");
    bool is_numbered = name[length] && !name[length + 1 + strspn(name + length + 1, "0123456789")];
    return is_numbered && length > 0 && !starts_with(name, "x$") ? scratch_copy(name, length)
                                                                 : name;
}

VariableList location_variables(CodeLocation location) {
    VariableList live = location_live_variables(location);
    Dialect dialect = live.count > 0 ? class_dialect(location.method->owner) : DIALECT_JAVA;
    if (dialect == DIALECT_JAVA) {
        return live;
    }
    VariableList named = {0};
    VECTOR_EACH (variable, &live) {
        LocalVariable renamed = *variable;
        renamed.name = dialect == DIALECT_KOTLIN  ? kotlin_name(location, variable)
                       : dialect == DIALECT_SCALA ? scala_name(variable->name)
                                                  : variable->name;
        if (!renamed.name) {
            continue;
        }
        /* An inner variable hides an outer one of its name. */
        size_t kept = 0;
        VECTOR_EACH (earlier, &named) {
            if (!same_text(earlier->name, renamed.name)) {
                named.items[kept++] = *earlier;
            }
        }
        named.count = kept;
        SCRATCH_PUSH(&named, renamed);
    }
    return named;
}

static bool has_variable(VariableList variables, const char *name) {
    VECTOR_EACH (variable, &variables) {
        if (same_text(variable->name, name)) {
            return true;
        }
    }
    return false;
}

/* NULL for a variable that the compiler made. An extension's receiver is `this`, with Kotlin's
   label if there is another. */
static const char *listed_name(Dialect dialect, const char *name, bool has_this) {
    if (dialect == DIALECT_JAVA) {
        return words_contain(split_at("i$ len$ arr$", ' '), name) ? NULL : name; /* javac up to 7 */
    }
    if (starts_with(name, receiver_prefix) && has_this) {
        return scratch_format("this@%s", name + strlen(receiver_prefix));
    }
    if (starts_with(name, receiver_prefix) || same_text(name, "$this") ||
        same_text(name, "$receiver") || same_text(name, "$self")) {
        return has_this ? NULL : "this";
    }
    return strpbrk(name, "$<") ? NULL : name;
}

static bool is_callers_local(CodeLocation location, uint32_t slot) {
    VariableList live = location_live_variables(location);
    VECTOR_EACH (variable, &live) {
        if (variable->slot == slot && slot >= method_argument_slots(location.method)) {
            return !is_declared_here(location, variable);
        }
    }
    return false;
}

VariableList location_listed_variables(CodeLocation location) {
    VariableList variables = location_variables(location);
    VariableList listed = {0};
    bool is_inlined = variables.count > 0 && location_inline_marker(location);
    VECTOR_EACH (variable, &variables) {
        LocalVariable shown = *variable;
        shown.name = listed_name(class_dialect(location.method->owner), variable->name,
                                 has_variable(listed, "this"));
        if (shown.name && !(is_inlined && is_callers_local(location, variable->slot))) {
            SCRATCH_PUSH(&listed, shown);
        }
    }
    return listed;
}
