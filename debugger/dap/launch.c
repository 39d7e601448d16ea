/* The requests that begin and end a session. The program starts once it is prepared and the editor
   has sent its breakpoints, in whichever order those happen. */
#include <errno.h>
#include <unistd.h>

#include "debugger/control/connection.h"
#include "debugger/dap/breakpoints.h"
#include "debugger/dap/requests.h"
#include "debugger/dap/stops.h"

static void announce_capabilities(cJSON *body) {
    static const char *const capabilities[] = {"supportsConditionalBreakpoints",
                                               "supportsHitConditionalBreakpoints",
                                               "supportsLogPoints",
                                               "supportsValueFormattingOptions",
                                               "supportsClipboardContext",
#define X(command, handler, flags, capability) capability,
                                               REQUESTS(X)
#undef X
    };
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        if (capabilities[i]) {
            put_flag(body, capabilities[i], true);
        }
    }
    append_text(put_list(body, "completionTriggerCharacters"), ".");
    list_exception_filters(put_list(body, "exceptionBreakpointFilters"));
}

void serve_initialize(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    if (adapter->phase != PHASE_NEW) {
        fail("\"initialize\" can come only once.");
    }
    if (!same_text(optional_text(arguments, "pathFormat") ?: "path", "path")) {
        fail("vdb takes paths, not URIs: \"pathFormat\" must be \"path\".");
    }
    adapter->client = (Client){optional_flag(arguments, "linesStartAt1", true),
                               optional_flag(arguments, "columnsStartAt1", true),
                               optional_flag(arguments, "supportsProgressReporting", false),
                               optional_flag(arguments, "supportsInvalidatedEvent", false)};
    announce_capabilities(body);
    adapter->phase = PHASE_INITIALIZED;
    adapter_respond(adapter);
    adapter_send_event(adapter, "initialized", NULL);
}

/* ---- Starting ---- */

static void start_if_ready(Adapter *adapter) {
    if (adapter->phase != PHASE_PREPARED || !adapter->is_configured) {
        return;
    }
    adapter_respond(adapter);
    adapter->phase = PHASE_STARTED;
    Debuggee *debuggee = adapter->shell.session.debuggee;
    if (!debuggee || adapter->shell.session.program.kind == PROGRAM_REPLAY) {
        stops_await(adapter, adapter->stops_on_entry ? "start" : "run");
    } else if (debuggee->is_dump || adapter->stops_on_entry) {
        stops_await(adapter, "wait"); /* which gives the present stop */
    } else {
        stops_await(adapter, "continue");
    }
}

void serve_configuration_done(Adapter *adapter, UNUSED const cJSON *arguments, UNUSED cJSON *body) {
    adapter->is_configured = true;
    start_if_ready(adapter);
}

/* vdb itself moves there, so that every relative path means the same to it and to the program. */
static void take_surroundings(const cJSON *arguments) {
    const char *folder = optional_text(arguments, "cwd");
    if (folder && chdir(folder) != 0) {
        fail("Cannot work in %s: %s.", folder, strerror(errno));
    }
    const cJSON *variables = optional_object(arguments, "env");
    JSON_EACH (variable, variables) {
        const char *name = variable->string;
        if (!cJSON_IsString(variable) && !cJSON_IsNull(variable)) {
            fail("In \"env\", %s must be a string, or null to unset it.", name);
        }
        if (cJSON_IsNull(variable) ? unsetenv(name) : setenv(name, variable->valuestring, 1)) {
            fail("\"%s\" cannot be the name of an environment variable.", name);
        }
    }
}

static void begin_preparing(Adapter *adapter, const cJSON *arguments) {
    if (adapter->phase != PHASE_INITIALIZED) {
        fail("This session has its program already.");
    }
    adapter->stops_on_entry = optional_flag(arguments, "stopOnEntry", false);
    adapter->ignores_breakpoints = optional_flag(arguments, "noDebug", false);
    take_surroundings(arguments);
    WordList paths = optional_words(arguments, "sourcePaths");
    VECTOR_EACH (path, &paths) {
        sources_add(&adapter->shell.session.sources, *path);
    }
}

/* An editor then hides its buttons for going back. */
static void withdraw_step_back(Adapter *adapter) {
    cJSON *body = result_new();
    put_flag(put_object(body, "capabilities"), "supportsStepBack", false);
    adapter_send_event(adapter, "capabilities", body);
}

static void finish_preparing(Adapter *adapter) {
    const Session *session = &adapter->shell.session;
    adapter->phase = PHASE_PREPARED;
    adapter_respond(adapter);
    if (!session->records && !(session->debuggee && session->debuggee->has_history)) {
        withdraw_step_back(adapter);
    }
    editor_breakpoints_remake(adapter);
    start_if_ready(adapter);
}

static void push_optional_words(WordList *words, const cJSON *arguments, const char *key) {
    WordList more = optional_words(arguments, key);
    push_words(words, more.items, more.count);
}

static WordList java_arguments(const cJSON *arguments) {
    WordList words = optional_words(arguments, "vmArgs");
    WordList entries = optional_words(arguments, "classPaths");
    Buffer *class_path = scratch_buffer();
    VECTOR_EACH (entry, &entries) {
        buffer_format(class_path, "%s%s", class_path->length ? ":" : "", *entry);
    }
    if (entries.count > 0) {
        PUSH_WORDS(&words, "-cp", buffer_text(class_path));
    }
    const char *program = optional_text(arguments, "program");
    if (program && ends_with(program, ".jar")) {
        PUSH_WORDS(&words, "-jar");
    } else if (program && !ends_with(program, ".java") && !words_contain(words, "--source")) {
        fail("\"program\" must be a .java file or a jar, and %s is neither.", program);
    }
    const char *main_class = optional_text(arguments, "mainClass");
    if (main_class && strchr(main_class, '/') && strchr(main_class, '.')) {
        PUSH_WORDS(&words, "-m");
    }
    SCRATCH_PUSH(&words, program ? program : main_class);
    return words;
}

static void prepare_program(Adapter *adapter, const cJSON *arguments) {
    Session *session = &adapter->shell.session;
    bool is_tool = has(arguments, "exec");
    WordList words = is_tool ? optional_words(arguments, "exec") : java_arguments(arguments);
    if (words.count == 0) {
        fail("\"exec\" needs a command.");
    }
    push_optional_words(&words, arguments, "args");
    WordList kept = {0};
    VECTOR_EACH (word, &words) {
        VECTOR_PUSH_IN(&adapter->arena, &kept, arena_text(&adapter->arena, *word));
    }
    program_free(&session->program);
    session->program =
        (Program){.java = arena_text(&adapter->arena, optional_text(arguments, "java"))};
    (is_tool ? program_from_tool : program_from_java_arguments)(&session->program, kept);
    if (session->program.source) {
        sources_add_file(&session->sources, session->program.source);
    }
    connection_prepare_program(session);
}

void serve_launch(Adapter *adapter, const cJSON *arguments, UNUSED cJSON *body) {
    const char *core = optional_text(arguments, "core");
    const char *replay = optional_text(arguments, "replay");
    int choices = !!optional_text(arguments, "program") + !!optional_text(arguments, "mainClass") +
                  has(arguments, "exec") + !!core + !!replay;
    if (choices != 1) {
        fail("Give exactly one of \"program\", \"mainClass\", \"exec\", \"core\" and \"replay\".");
    }
    bool records = optional_flag(arguments, "record", false);
    begin_preparing(adapter, arguments);
    Session *session = &adapter->shell.session;
    if (core) {
        connection_open_dump(session, core);
    } else if (replay) {
        program_free(&session->program);
        session->program = (Program){0};
        program_from_recording(&session->program, replay);
        connection_open_replay(session);
    } else {
        prepare_program(adapter, arguments);
        adapter_ask(adapter, records && !adapter->ignores_breakpoints ? "record" : "record stop");
    }
    finish_preparing(adapter);
}

/* An editor's picker or prompt gives a number as a string. */
static const char *number_text(const cJSON *arguments, const char *key) {
    const char *text = cJSON_IsString(item_at(arguments, key))
                           ? required_text(arguments, key)
                           : scratch_format("%d", required_integer(arguments, key));
    if (!*text || text[strspn(text, "0123456789")]) {
        fail("\"%s\" must be a positive number.", key);
    }
    return text;
}

void serve_attach(Adapter *adapter, const cJSON *arguments, UNUSED cJSON *body) {
    if (has(arguments, "processId") == has(arguments, "port")) {
        fail("Give either \"processId\", or \"hostName\" and \"port\".");
    }
    const char *where =
        has(arguments, "processId")
            ? number_text(arguments, "processId")
            : scratch_format("%s:%s", optional_text(arguments, "hostName") ?: "localhost",
                             number_text(arguments, "port"));
    begin_preparing(adapter, arguments);
    connection_attach(&adapter->shell.session, where);
    finish_preparing(adapter);
}

/* ---- Ending ---- */

static void end_program(Session *session, bool kills) {
    if (session->debuggee && (session->debuggee->is_dump || !kills)) {
        connection_detach(session);
    } else if (session->debuggee || session->process.pid) {
        connection_kill(session);
    }
}

void serve_terminate(Adapter *adapter, UNUSED const cJSON *arguments, UNUSED cJSON *body) {
    end_program(&adapter->shell.session, true);
    adapter->phase = LARGER(adapter->phase, PHASE_STARTED);
}

void serve_disconnect(Adapter *adapter, const cJSON *arguments, UNUSED cJSON *body) {
    Session *session = &adapter->shell.session;
    bool kills = optional_flag(arguments, "terminateDebuggee", session->process.pid != 0);
    adapter->has_disconnected = true;
    end_program(session, kills);
    if (adapter->phase == PHASE_PREPARED || adapter->phase == PHASE_STARTED) {
        adapter_send_event(adapter, "terminated", NULL);
    }
}
