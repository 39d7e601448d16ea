/* Commands that list and change the breakpoints that exist. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/commands/script.h"
#include "debugger/control/overriding.h"
#include "debugger/support/interrupt.h"

typedef struct Choice {
    Breakpoint *breakpoint;
    BreakpointSite *site; /* NULL for the whole breakpoint */
} Choice;

typedef VECTOR(Choice) ChoiceList;

/* Until its classes are loaded, the class files tell where a breakpoint will be. */
static void list_locations(cJSON *list, Session *session, const Breakpoint *breakpoint) {
    VECTOR_EACH (site, &breakpoint->sites) {
        cJSON *entry = append_object(list);
        describe_location(entry, (*site)->location);
        put_flag(entry, "enabled", (*site)->enabled);
        if ((*site)->problem) {
            put_string(entry, "problem", (*site)->problem);
        }
    }
    if (breakpoint->sites.count > 0) {
        return;
    }
    LocationList expected =
        spec_locations(session, &breakpoint->spec, spec_known_classes(session, &breakpoint->spec));
    VECTOR_EACH (location, &expected) {
        cJSON *entry = append_object(list);
        describe_location(entry, *location);
        put_flag(entry, "enabled", true);
    }
}

static bool follows_implementations(Session *session, const Spec *spec) {
    ClassList classes = spec->method ? spec_known_classes(session, spec) : (ClassList){0};
    VECTOR_EACH (class, &classes) {
        if (spec_overridden_methods(spec, *class).count > 0) {
            return true;
        }
    }
    return false;
}

void describe_breakpoint(cJSON *into, Session *session, Breakpoint *breakpoint) {
    breakpoint_count_skipped(session, breakpoint);
    put_integer(into, "number", breakpoint->number);
    put_string(into, "type", breakpoint_title(breakpoint));
    put_string(into, "what", breakpoint->text);
    put_flag(into, "enabled", breakpoint->enabled);
    put_flag(into, "temporary", breakpoint->temporary);
    put_flag(into, "pending",
             breakpoint->sites.count == 0 && (breakpoint->spec.class || breakpoint->spec.file));
    put_integer(into, "hits", breakpoint->hits);
    put_integer(into, "ignore", breakpoint->ignore_count);
    put_string(into, "condition", breakpoint->condition);
    put_string(into, "format", breakpoint->format);
    put_optional(into, "thread", breakpoint->thread ? (int64_t)breakpoint->thread : -1);
    cJSON *commands = put_list(into, "commands");
    VECTOR_EACH (command, &breakpoint->commands) {
        append_text(commands, *command);
    }
    if (breakpoint_is_in_code(breakpoint)) {
        list_locations(put_list(into, "locations"), session, breakpoint);
    }
    if (breakpoint->sites.count > 0 ? breakpoint->overridden.count > 0
                                    : follows_implementations(session, &breakpoint->spec)) {
        put_flag(into, "implementations", true);
    }
}

static Breakpoint *take_breakpoint(const Session *session, const char **cursor) {
    const char *place = *cursor;
    int64_t number = take_keyword(cursor, "$bpnum")
                         ? session->breakpoints.last_number
                         : take_number(cursor, "a breakpoint's number", 1, INT32_MAX);
    Breakpoint *breakpoint = breakpoint_numbered(session, number);
    if (!breakpoint) {
        fail_at(place, "There is no breakpoint %lld.", (long long)number);
    }
    return breakpoint;
}

static BreakpointSite *take_site(const Breakpoint *breakpoint, const char **cursor) {
    if (breakpoint->sites.count == 0) {
        fail_at(*cursor,
                "Breakpoint %d is pending. Its places can be chosen once its class is loaded.",
                breakpoint->number);
    }
    return breakpoint->sites
        .items[take_number(cursor, "a place's number", 1, (int64_t)breakpoint->sites.count) - 1];
}

/* Takes numbers, N.M and N-M. None at all means every breakpoint. */
static ChoiceList take_choices(const Session *session, const char *cursor) {
    ChoiceList choices = {0};
    int64_t first = 1;
    int64_t last = INT32_MAX;
    do {
        if (*cursor) {
            Breakpoint *breakpoint = take_breakpoint(session, &cursor);
            if (*cursor != '-') {
                SCRATCH_PUSH(&choices,
                             (Choice){breakpoint, *cursor == '.'
                                                      ? (cursor++, take_site(breakpoint, &cursor))
                                                      : NULL});
                continue;
            }
            cursor++;
            first = breakpoint->number;
            last = take_number(&cursor, "the range's last number", first, INT32_MAX);
        }
        VECTOR_EACH (breakpoint, &session->breakpoints.list) {
            if ((*breakpoint)->number >= first && (*breakpoint)->number <= last) {
                SCRATCH_PUSH(&choices, (Choice){*breakpoint, NULL});
            }
        }
    } while (*cursor);
    return choices;
}

static void list_numbers(cJSON *result, ChoiceList choices) {
    cJSON *numbers = put_list(result, "breakpoints");
    VECTOR_EACH (choice, &choices) {
        cJSON_AddItemToArray(numbers, cJSON_CreateNumber(choice->breakpoint->number));
    }
}

static void set_enabled(Session *session, const char *arguments, bool enabled, cJSON *result) {
    ChoiceList choices = take_choices(session, arguments);
    list_numbers(result, choices);
    VECTOR_EACH (choice, &choices) {
        bool *flag = choice->site ? &choice->site->enabled : &choice->breakpoint->enabled;
        if (*flag != enabled) {
            *flag = enabled;
            ScratchScope scope = scratch_open();
            breakpoint_rearm(session, choice->breakpoint);
            scratch_close(scope);
        }
    }
}

void do_enable(Shell *shell, const char *arguments, cJSON *result) {
    set_enabled(&shell->session, arguments, true, result);
}

void do_disable(Shell *shell, const char *arguments, cJSON *result) {
    set_enabled(&shell->session, arguments, false, result);
}

/* One may be named twice. Going from the last keeps the list from being shifted each time. */
static void delete_all(Session *session, ChoiceList choices, cJSON *result) {
    list_numbers(result, choices);
    VECTOR(int) numbers = {0};
    VECTOR_EACH (choice, &choices) {
        SCRATCH_PUSH(&numbers, choice->breakpoint->number);
    }
    while (numbers.count > 0) {
        Breakpoint *breakpoint = breakpoint_numbered(session, VECTOR_POP(&numbers));
        if (breakpoint) {
            breakpoint_delete(session, breakpoint);
        }
    }
}

void do_delete(Shell *shell, const char *arguments, cJSON *result) {
    ChoiceList choices = take_choices(&shell->session, arguments);
    VECTOR_EACH (choice, &choices) {
        if (choice->site) {
            fail("One place of a breakpoint can be disabled, but not deleted.");
        }
    }
    delete_all(&shell->session, choices, result);
}

static bool is_at(const Breakpoint *breakpoint, LocationList locations) {
    VECTOR_EACH (site, &breakpoint->sites) {
        VECTOR_EACH (location, &locations) {
            if ((*site)->location.method == location->method &&
                (*site)->location.bci == location->bci) {
                return true;
            }
        }
    }
    return false;
}

void do_clear(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    Spec spec = spec_take(session, &arguments);
    expect_end(arguments);
    LocationList locations = spec_locations(session, &spec, spec_loaded_classes(session, &spec));
    ChoiceList choices = {0};
    VECTOR_EACH (breakpoint, &session->breakpoints.list) {
        const char *package = (*breakpoint)->spec.package;
        bool is_namesake = package && spec.package && !same_text(package, spec.package);
        if ((same_text((*breakpoint)->text, spec_text(&spec)) && !is_namesake) ||
            is_at(*breakpoint, locations)) {
            SCRATCH_PUSH(&choices, (Choice){*breakpoint, NULL});
        }
    }
    if (choices.count == 0) {
        fail("There is no breakpoint at %s.", spec_text(&spec));
    }
    delete_all(session, choices, result);
}

void do_condition(Shell *shell, const char *arguments, cJSON *result) {
    Breakpoint *breakpoint = take_breakpoint(&shell->session, &arguments);
    breakpoint_set_condition(&shell->session, breakpoint, *arguments ? arguments : NULL);
    describe_breakpoint(result, &shell->session, breakpoint);
}

void do_ignore(Shell *shell, const char *arguments, cJSON *result) {
    Breakpoint *breakpoint = take_breakpoint(&shell->session, &arguments);
    int64_t count = take_number(&arguments, "how many hits to ignore", 0, INT32_MAX);
    expect_end(arguments);
    breakpoint_set_ignore_count(&shell->session, breakpoint, count);
    describe_breakpoint(result, &shell->session, breakpoint);
}

static ChoiceList take_commanded(const Session *session, const char *arguments) {
    if (session->breakpoints.list.count == 0) {
        fail("There is no breakpoint to give commands to.");
    }
    return take_choices(
        session, *arguments ? arguments : scratch_format("%d", session->breakpoints.last_number));
}

/* A script's list is read before anything can fail, or its lines would be run at once. */
void do_commands(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    if (shell->input && shell->input->is_terminal) {
        take_commanded(session, arguments);
        session_notify(session, "Type one command on each line, and then \"end\".");
    }
    WordList commands = script_read_block(shell);
    ChoiceList choices = take_commanded(session, arguments);
    VECTOR_EACH (command, &commands) {
        if (!same_text(*command, "silent")) {
            script_check_line(shell, *command);
        }
    }
    VECTOR_EACH (choice, &choices) {
        breakpoint_set_commands(choice->breakpoint, commands);
    }
    list_numbers(result, choices);
}

void do_info_breakpoints(Shell *shell, const char *arguments, cJSON *result) {
    ChoiceList choices = take_choices(&shell->session, arguments);
    cJSON *list = put_list(result, "breakpoints");
    VECTOR_EACH (choice, &choices) {
        ScratchScope scope = scratch_open();
        describe_breakpoint(append_object(list), &shell->session, choice->breakpoint);
        scratch_close(scope);
    }
}
