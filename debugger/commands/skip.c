/* Commands that say what `step` passes through. */
#include "debugger/commands/actions.h"

static const char *const kind_titles[] = {
#define X(name, title) [SKIP_##name] = (title),
    SKIP_KINDS(X)
#undef X
};

static void describe_skip(cJSON *into, const Skip *skip) {
    put_integer(into, "number", skip->number);
    put_string(into, "type", kind_titles[skip->kind]);
    put_string(into, "pattern", skip->pattern);
    put_flag(into, "except", skip->is_exception);
    put_flag(into, "enabled", skip->enabled);
}

/* gdb's spellings. */
static SkipKind take_kind(const char **cursor) {
    static const struct {
        const char *keyword;
        SkipKind kind;
    } keywords[] = {{"function", SKIP_FUNCTION}, {"-function", SKIP_FUNCTION},
                    {"-fu", SKIP_FUNCTION},      {"-rfunction", SKIP_REGEX},
                    {"-rfu", SKIP_REGEX},        {"file", SKIP_FILE},
                    {"-file", SKIP_FILE},        {"-fi", SKIP_FILE},
                    {"-gfile", SKIP_FILE},       {"-gfi", SKIP_FILE}};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (take_keyword(cursor, keywords[i].keyword)) {
            return keywords[i].kind;
        }
    }
    if (**cursor == '-') {
        fail_at(*cursor, "Expected a name, \"file\" or \"-rfunction\".");
    }
    return is_source_file_name(*cursor) ? SKIP_FILE : SKIP_FUNCTION;
}

static const char *selected_code(Session *session, SkipKind kind) {
    const MethodMirror *method = session_frame(session).location.method;
    return kind == SKIP_FILE ? source_key(method->owner)
                             : scratch_format("%s.%s", method->owner->name, method->name);
}

void do_skip(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    bool is_exception = take_keyword(&arguments, "except");
    SkipKind kind = take_kind(&arguments);
    const char *pattern = *arguments ? take_word(&arguments) : selected_code(session, kind);
    expect_end(arguments);
    describe_skip(result, skip_add(&session->skips, kind, pattern, is_exception));
}

typedef VECTOR(Skip *) SkipList;

static bool was_chosen(SkipList chosen, const Skip *skip) {
    VECTOR_EACH (other, &chosen) {
        if (*other == skip) {
            return true;
        }
    }
    return false;
}

/* No number at all means every rule. */
static SkipList take_skips(const Skips *skips, const char *cursor, cJSON *result) {
    SkipList chosen = {0};
    do {
        const char *place = cursor;
        int64_t number = *cursor ? take_number(&cursor, "a skip's number", 1, INT32_MAX) : 0;
        bool exists = !number;
        VECTOR_EACH (skip, &skips->list) {
            exists |= (*skip)->number == number;
            if ((!number || (*skip)->number == number) && !was_chosen(chosen, *skip)) {
                SCRATCH_PUSH(&chosen, *skip);
            }
        }
        if (!exists) {
            fail_at(place, "There is no skip %lld.", (long long)number);
        }
    } while (*cursor);
    cJSON *list = put_list(result, "skips");
    VECTOR_EACH (skip, &chosen) {
        describe_skip(append_object(list), *skip);
    }
    return chosen;
}

void do_info_skip(Shell *shell, const char *arguments, cJSON *result) {
    take_skips(&shell->session.skips, arguments, result);
    put_flag(result, "step-library", shell->session.steps_into_library);
}

void do_skip_delete(Shell *shell, const char *arguments, cJSON *result) {
    SkipList chosen = take_skips(&shell->session.skips, arguments, result);
    VECTOR_EACH (skip, &chosen) {
        skip_delete(&shell->session.skips, *skip);
    }
}

static void set_enabled(Shell *shell, const char *arguments, bool enabled, cJSON *result) {
    SkipList chosen = take_skips(&shell->session.skips, arguments, result);
    VECTOR_EACH (skip, &chosen) {
        (*skip)->enabled = enabled;
    }
}

void do_skip_enable(Shell *shell, const char *arguments, cJSON *result) {
    set_enabled(shell, arguments, true, result);
}

void do_skip_disable(Shell *shell, const char *arguments, cJSON *result) {
    set_enabled(shell, arguments, false, result);
}
