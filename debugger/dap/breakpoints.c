#include "debugger/dap/breakpoints.h"

#include "debugger/commands/survey.h"
#include "debugger/dap/output.h"
#include "debugger/dap/sources.h"

typedef enum Standing { STANDING_PENDING, STANDING_SET, STANDING_REFUSED, STANDING_GONE } Standing;

struct EditorBreakpoint {
    const BreakpointGroup *group;
    cJSON *source; /* or NULL */
    char *file;    /* which that names, or "" */
    cJSON *wish;
    int id;
    int number; /* the prompt's, or zero if it was refused */
    Standing standing;
    char *message; /* why it is not set, or NULL */
};

static void set_standing(EditorBreakpoint *entry, Standing standing, const char *message) {
    entry->standing = standing;
    free(entry->message);
    entry->message = message ? format_string("%s", message) : NULL;
}

typedef struct HitCondition {
    int64_t ignored;
    bool is_once;
} HitCondition;

static HitCondition hit_condition_parse(const char *text) {
    const char *cursor = skip_blanks(text);
    const char *sign = scratch_copy(cursor, strspn(cursor, "=>"));
    cursor = skip_blanks(cursor + strlen(sign));
    int64_t hit;
    bool is_once = same_text(sign, "==") || same_text(sign, "=");
    bool is_behind = same_text(sign, ">");
    if (!(is_once || is_behind || !*sign || same_text(sign, ">=")) ||
        !TRY(hit = take_number(&cursor, "", !is_behind, INT32_MAX); expect_end(cursor))) {
        fail("A hit count is written N or >= N (from that hit on), > N, or == N (only then).");
    }
    return (HitCondition){hit - !is_behind, is_once};
}

static void qualify(Session *session, Breakpoint *breakpoint, const cJSON *wish) {
    const char *condition = optional_text(wish, "condition");
    if (condition && *skip_blanks(condition)) {
        breakpoint_set_condition(session, breakpoint, condition);
    }
    const char *hits = optional_text(wish, "hitCondition");
    if (hits && *skip_blanks(hits)) {
        HitCondition parsed = hit_condition_parse(hits);
        if (parsed.is_once && breakpoint->format) {
            fail("A log message cannot be limited to one hit.");
        }
        breakpoint->temporary = parsed.is_once;
        breakpoint_set_ignore_count(session, breakpoint, parsed.ignored);
    }
}

/* In a recorded run, a new log message shows at once all that it would have printed. */
static void show_past_messages(Adapter *adapter, Breakpoint *dprintf) {
    cJSON *past = result_new();
    survey_list_messages(past, &adapter->shell, dprintf);
    Text text = {scratch_buffer()};
    show_past_lines(&text, past);
    output_send(adapter, "console", buffer_text(text.buffer));
}

static void make(Adapter *adapter, EditorBreakpoint *entry) {
    Session *session = &adapter->shell.session;
    if (adapter->ignores_breakpoints) {
        fail("The program runs without debugging.");
    }
    const cJSON *made =
        adapter_ask(adapter, "%s", entry->group->command(adapter, entry->wish, entry->source));
    entry->number = (int)number_of(made, "number");
    Breakpoint *breakpoint = breakpoint_numbered(session, entry->number);
    qualify(session, breakpoint, entry->wish);
    if (breakpoint->format) {
        show_past_messages(adapter, breakpoint);
    }
    if (breakpoint_is_in_code(breakpoint) && !has_items(made, "locations")) {
        set_standing(entry, STANDING_PENDING,
                     scratch_format("No class for %s is known yet.%s", breakpoint->text,
                                    text_of(made, "hint")));
    } else {
        set_standing(entry, STANDING_SET, NULL);
    }
}

static void unmake(Adapter *adapter, EditorBreakpoint *entry) {
    Breakpoint *breakpoint = breakpoint_numbered(&adapter->shell.session, entry->number);
    entry->number = 0;
    if (breakpoint) {
        breakpoint_delete(&adapter->shell.session, breakpoint);
    }
}

static void make_or_refuse(Adapter *adapter, EditorBreakpoint *entry) {
    ScratchScope scope = scratch_open();
    if (!TRY(make(adapter, entry))) {
        set_standing(entry, STANDING_REFUSED, last_failure()->message);
        TRY(unmake(adapter, entry));
    }
    scratch_close(scope);
}

static void describe(cJSON *into, const EditorBreakpoint *entry) {
    put_integer(into, "id", entry->id);
    put_flag(into, "verified", entry->standing == STANDING_SET);
    if (entry->standing != STANDING_SET) {
        put_string(into, "reason", entry->standing == STANDING_PENDING ? "pending" : "failed");
        put_string(into, "message", entry->message);
    }
    static const char *const echoed[] = {"line", "column", "offset"};
    for (size_t i = 0; i < COUNT_OF(echoed); i++) {
        int32_t number;
        if (has(entry->wish, echoed[i]) && TRY(number = required_integer(entry->wish, echoed[i]))) {
            put_integer(into, echoed[i], number);
        }
    }
    if (cJSON_IsString(item_at(entry->wish, "instructionReference"))) {
        put_string(into, "instructionReference",
                   required_text(entry->wish, "instructionReference"));
    }
}

static void discard(EditorBreakpoint *entry) {
    cJSON_Delete(entry->source);
    cJSON_Delete(entry->wish);
    free(entry->file);
    free(entry->message);
    free(entry);
}

typedef VECTOR(EditorBreakpoint *) EntryList;

static EntryList take_group(Adapter *adapter, const BreakpointGroup *group, const char *file) {
    EntryList taken = {0};
    size_t kept = 0;
    VECTOR_EACH (entry, &adapter->breakpoints) {
        if ((*entry)->group == group && same_text((*entry)->file, file)) {
            SCRATCH_PUSH(&taken, *entry);
        } else {
            adapter->breakpoints.items[kept++] = *entry;
        }
    }
    adapter->breakpoints.count = kept;
    return taken;
}

/* NULL if there is none. A refused one is tried afresh, since the code may have changed. */
static EditorBreakpoint *take_unchanged(EntryList *entries, const cJSON *wish) {
    for (size_t i = 0; i < entries->count; i++) {
        EditorBreakpoint *entry = entries->items[i];
        if (entry->standing != STANDING_REFUSED && cJSON_Compare(entry->wish, wish, true)) {
            VECTOR_REMOVE(entries, i);
            return entry;
        }
    }
    return NULL;
}

void editor_breakpoints_set(Adapter *adapter, const BreakpointGroup *group, const cJSON *source,
                            const cJSON *wishes, cJSON *body) {
    const char *file = source ? source_file_name(adapter, source) : "";
    EntryList old = take_group(adapter, group, file);
    cJSON *list = put_list(body, "breakpoints");
    JSON_EACH (wish, wishes) {
        EditorBreakpoint *entry = take_unchanged(&old, wish);
        if (!entry) {
            entry = allocate_zeroed(sizeof *entry);
            *entry =
                (EditorBreakpoint){group, cJSON_Duplicate(source, true), format_string("%s", file),
                                   cJSON_Duplicate(wish, true), ++adapter->last_breakpoint_id};
            make_or_refuse(adapter, entry);
        }
        VECTOR_PUSH(&adapter->breakpoints, entry);
        describe(append_object(list), entry);
    }
    VECTOR_EACH (entry, &old) {
        TRY(unmake(adapter, *entry));
        discard(*entry);
    }
}

static void report_change(Adapter *adapter, const EditorBreakpoint *entry) {
    cJSON *body = result_new();
    put_string(body, "reason", "changed");
    describe(put_object(body, "breakpoint"), entry);
    adapter_send_event(adapter, "breakpoint", body);
}

void editor_breakpoints_remake(Adapter *adapter) {
    VECTOR_EACH (entry, &adapter->breakpoints) {
        unmake(adapter, *entry);
        make_or_refuse(adapter, *entry);
        report_change(adapter, *entry);
    }
}

/* True if it has changed. */
static bool update_standing(const Session *session, EditorBreakpoint *entry) {
    const Breakpoint *breakpoint = breakpoint_numbered(session, entry->number);
    if (entry->standing == STANDING_REFUSED || entry->standing == STANDING_GONE) {
        return false;
    }
    if (!breakpoint) {
        set_standing(entry, STANDING_GONE,
                     "It has had its last hit, or was deleted in the console.");
        return true;
    }
    if (entry->standing == STANDING_SET) {
        return false;
    }
    if (breakpoint->sites.count > 0) {
        set_standing(entry, STANDING_SET, NULL);
        return true;
    }
    if (breakpoint->complaint && !same_text(breakpoint->complaint, entry->message)) {
        set_standing(entry, STANDING_PENDING, breakpoint->complaint);
        return true;
    }
    return false;
}

void editor_breakpoints_report_changes(Adapter *adapter) {
    const Session *session = &adapter->shell.session;
    VECTOR_EACH (entry, &adapter->breakpoints) {
        if (session->debuggee && update_standing(session, *entry)) {
            report_change(adapter, *entry);
        }
    }
}

void editor_breakpoints_free(Adapter *adapter) {
    VECTOR_EACH (entry, &adapter->breakpoints) {
        discard(*entry);
    }
    VECTOR_FREE(&adapter->breakpoints);
}

static const EditorBreakpoint *entry_numbered(const Adapter *adapter, int number) {
    VECTOR_EACH (entry, &adapter->breakpoints) {
        if (number && (*entry)->number == number) {
            return *entry;
        }
    }
    return NULL;
}

int editor_breakpoint_id(const Adapter *adapter, int number) {
    const EditorBreakpoint *entry = entry_numbered(adapter, number);
    return entry ? entry->id : 0;
}

const char *editor_breakpoint_reason(const Adapter *adapter, int number) {
    const EditorBreakpoint *entry = entry_numbered(adapter, number);
    return entry ? entry->group->reason : NULL;
}
