/* Commands about vdb itself. */
#include "debugger/commands/actions.h"

void do_source(Shell *shell, const char *arguments, cJSON *result) {
    const char *path = take_path(&arguments);
    put_string(result, "file", path);
    if (!shell_execute_file(shell, path)) {
        fail("The script %s has stopped at that command.", path);
    }
}

void do_echo(UNUSED Shell *shell, const char *arguments, cJSON *result) {
    Buffer *text = scratch_buffer();
    for (const char *next = arguments; *next; next++) {
        bool is_escape = *next == '\\' && next[1];
        next += is_escape;
        buffer_append_byte(text, is_escape && *next == 'n'   ? '\n'
                                 : is_escape && *next == 't' ? '\t'
                                                             : *next);
    }
    put_string(result, "text", buffer_text(text));
}

void do_quit(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    int status = *arguments ? (int)take_number(&arguments, "an exit status", 0, UINT8_MAX) : -1;
    expect_end(arguments);
    shell->quit_status = status;
    shell->quits = true;
}

void do_show(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    put_flag(result, "context", shell->shows_context);
    put_flag(result, "pagination", shell->view.pages);
    put_flag(result, "fold", shell->folds_recursion);
    put_flag(result, "step-library", shell->session.steps_into_library);
    put_flag(result, "non-stop", shell->session.is_non_stop);
    put_flag(result, "handovers", shell->session.notes_handovers);
    put_string(result, "exec-direction", shell->runs_in_reverse ? "reverse" : "forward");
    size_t limit = shell->element_limit;
    put_string(result, "elements",
               limit == SIZE_MAX ? "unlimited"
               : limit           ? scratch_format("%zu", limit)
                                 : "default");
}

void do_set_context(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    shell->shows_context = take_switch(arguments);
}

void do_set_pagination(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    shell->view.pages = take_switch(arguments) && shell->view.can_page;
}

void do_set_fold(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    shell->folds_recursion = take_switch(arguments);
}

void do_set_library(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    shell->session.steps_into_library = take_switch(arguments);
}

void do_set_elements(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    size_t limit = take_keyword(&arguments, "unlimited")
                       ? 0
                       : take_number(&arguments, "a number of elements", 0, INT32_MAX);
    expect_end(arguments);
    shell->element_limit = limit ? limit : SIZE_MAX;
}

void do_set_args(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    program_set_arguments(&shell->session.program, run_arguments_parse(arguments));
}
