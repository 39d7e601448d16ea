#include "debugger/commands/framework_folds.h"

#include "debugger/control/own_code.h"

/* A fold takes a line itself. The JDK's frames alone are folded only where they are many, as in a
   stream's pipeline: a few of them tell what kind of thread or callback this is. */
enum { FEWEST_FOLDED = 3, FEWEST_OF_JDK_FOLDED = 8, MOST_PACKAGES_NAMED = 3 };

FrameworkFolder framework_folder(Session *session, const StackOutline *stack, cJSON *result,
                                 bool is_wanted) {
    CodeOrigin *origins = SCRATCH_ARRAY(CodeOrigin, stack->sites.count);
    bool has_own = false;
    for (size_t i = 0; i < stack->sites.count && is_wanted; i++) {
        origins[i] = session_origin_at(session, stack->sites.items[i]);
        has_own |= origins[i] == ORIGIN_PROGRAM;
    }
    return (FrameworkFolder){stack, has_own ? origins : NULL, session->frame_index, result};
}

static CodeOrigin origin_at(const FrameworkFolder *folder, uint32_t index) {
    return folder->origins[folder->stack->site_of[index]];
}

/* The innermost frame, the selected one, and each that the program has called always show. */
static bool can_hide(const FrameworkFolder *folder, uint32_t index) {
    return origin_at(folder, index) != ORIGIN_PROGRAM && index > 0 && index != folder->selected &&
           (index + 1 == folder->stack->count || origin_at(folder, index + 1) != ORIGIN_PROGRAM);
}

/* As much of the package as tells its maker: "org.junit", "java.util". */
static const char *maker_of(const ClassMirror *class) {
    size_t package = class_simple_name(class) - class->name;
    size_t first = strcspn(class->name, ".") + 1;
    size_t length = first >= package ? package : first + strcspn(class->name + first, ".") + 1;
    return length ? scratch_copy(class->name, length - 1) : class->name;
}

static void add_fold(const FrameworkFolder *folder, uint32_t start, uint32_t end) {
    bool has_dependency = false;
    for (uint32_t i = start; i < end; i++) {
        has_dependency |= origin_at(folder, i) == ORIGIN_DEPENDENCY;
    }
    if (end - start < (has_dependency ? FEWEST_FOLDED : FEWEST_OF_JDK_FOLDED)) {
        return;
    }
    cJSON *folds = cJSON_GetObjectItem(folder->result, "framework_folds");
    cJSON *fold = append_object(folds ? folds : put_list(folder->result, "framework_folds"));
    put_integer(fold, "first", start);
    put_integer(fold, "last", end - 1);
    cJSON *packages = put_list(fold, "packages");
    WordList named = {0};
    for (uint32_t i = start; i < end && named.count < MOST_PACKAGES_NAMED; i++) {
        const MethodMirror *method = outline_frame(folder->stack, i).location.method;
        const char *maker = maker_of(method->owner);
        if (!method_is_glue(method) &&
            (!has_dependency || origin_at(folder, i) == ORIGIN_DEPENDENCY) &&
            !words_contain(named, maker)) {
            SCRATCH_PUSH(&named, maker);
            append_text(packages, maker);
        }
    }
}

void framework_fold(const FrameworkFolder *folder, uint32_t start, uint32_t end) {
    for (uint32_t i = start; folder->origins && i < end; i++) {
        uint32_t first = i;
        while (i < end && can_hide(folder, i)) {
            i++;
        }
        add_fold(folder, first, i);
    }
}
