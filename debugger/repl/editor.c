#include "debugger/repl/editor.h"

#include <histedit.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

#include "debugger/commands/background.h"
#include "debugger/repl/complete.h"
#include "debugger/support/interrupt.h"
#include "debugger/views/pager.h"

enum { HISTORY_SIZE = 1000, MOST_COMPLETIONS_SHOWN = 200 };

typedef struct Editor {
    Shell *shell;
    EditLine *line;
    History *history;
    const char *history_file; /* or NULL */
    const char *prompt;
    FILE *screen;
} Editor;

static Editor *editor_of(EditLine *line) {
    void *editor;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *prompt_of(EditLine *line) {
    return editor_of(line)->prompt;
}

/* An EventSink that keeps the prompt, and what has been typed, below what it shows. */
static void report_above_prompt(void *context, const cJSON *event) {
    const Editor *editor = context;
    fputc('\n', editor->screen);
    fflush(editor->screen);
    view_event(&editor->shell->view, event);
    fflush(stdout);
    el_set(editor->line, EL_REFRESH);
}

/* In non-stop mode, threads reach breakpoints while the user types. */
static void attend_to_other_threads(const Editor *editor) {
    Session *session = &editor->shell->session;
    EventSink *report = session->report;
    void *context = session->report_context;
    session->report = report_above_prompt;
    session->report_context = (void *)editor;
    background_attend(editor->shell, STDIN_FILENO, 0);
    session->report = report;
    session->report_context = context;
}

/* Returns when there is a key, or the program has stopped. That is told above the prompt. */
static void attend_to_program(const Editor *editor) {
    Shell *shell = editor->shell;
    bool was_running = shell->session.runs_in_background;
    if (shell->session.others_run) {
        attend_to_other_threads(editor);
    } else {
        background_attend(shell, STDIN_FILENO, 0);
    }
    if (shell->has_news || (was_running && !shell->session.runs_in_background)) {
        fputc('\n', editor->screen);
        background_announce(shell);
        fflush(stdout);
        if (!interrupt_pending()) {
            el_set(editor->line, EL_REFRESH);
        }
        if (shell->session.others_run) {
            attend_to_program(editor);
        }
    }
}

/* As read does; -1 after an interrupt. What was typed while the program ran comes first. */
static int read_byte(const Editor *editor, char *byte) {
    Buffer *typed_ahead = &editor->shell->session.typed_ahead;
    if (typed_ahead->length > 0) {
        *byte = typed_ahead->bytes[0];
        memmove(typed_ahead->bytes, typed_ahead->bytes + 1, typed_ahead->length - 1);
        buffer_truncate(typed_ahead, typed_ahead->length - 1);
        return 1;
    }
    attend_to_program(editor);
    while (!interrupt_pending()) {
        struct pollfd entries[] = {{STDIN_FILENO, POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}};
        int ready = poll(entries, COUNT_OF(entries), -1);
        if (ready > 0 && entries[0].revents) {
            return read(STDIN_FILENO, byte, 1) == 1;
        }
        if (ready < 0 && !interrupt_pending()) { /* back from Ctrl-Z, say */
            fputc('\r', editor->screen);
            el_set(editor->line, EL_PREP_TERM, 1);
            el_set(editor->line, EL_REFRESH);
        }
        interrupt_drain();
    }
    return -1;
}

static int read_character(EditLine *line, wchar_t *character) {
    mbstate_t state = {0};
    for (;;) {
        char byte;
        int count = read_byte(editor_of(line), &byte);
        if (count <= 0) {
            return count;
        }
        ssize_t length = (ssize_t)mbrtowc(character, &byte, 1, &state);
        if (length >= 0) {
            return 1;
        }
        state = length == -1 ? (mbstate_t){0} : state;
    }
}

static void show_choices(FILE *screen, WordList words) {
    size_t count = SMALLER(words.count, MOST_COMPLETIONS_SHOWN);
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        width = LARGER(width, width_of(words.items[i]) + 2);
    }
    size_t columns = LARGER(terminal_columns() / LARGER(width, 1), 1);
    for (size_t i = 0; i < count; i++) {
        const char *word = escaped(words.items[i], "");
        fprintf(screen, "%s%s", i % columns ? "" : "\n",
                (i + 1) % columns ? padded(word, width) : word);
    }
    fprintf(screen, words.count > count ? "\n(and %zu more)\n" : "\n", words.count - count);
}

static const char *common_start(WordList words) {
    const char *first = words.items[0];
    const char *last = VECTOR_LAST(&words);
    size_t length = 0;
    while (first[length] && first[length] == last[length]) {
        length++;
    }
    while (length > 0 && (first[length] & 0xc0) == 0x80) { /* within a character */
        length--;
    }
    return scratch_copy(first, length);
}

static unsigned char complete_line(EditLine *line, UNUSED int key) {
    const LineInfo *info = el_line(line);
    const char *typed = scratch_copy(info->buffer, info->cursor - info->buffer);
    Completions found = complete(editor_of(line)->shell, typed);
    if (found.words.count == 0) {
        return CC_ERROR;
    }
    const char *start = common_start(found.words);
    const char *addition = start + SMALLER(strlen(typed + found.start), strlen(start));
    if (found.words.count > 1 && !*addition) {
        show_choices(editor_of(line)->screen, found.words);
        return CC_REDISPLAY;
    }
    el_insertstr(line, escaped(addition, ""));
    if (found.words.count == 1 && found.end_word && !strchr(".:/", start[strlen(start) - 1])) {
        el_insertstr(line, " ");
    }
    return CC_REFRESH;
}

static void remember(const Editor *editor, const char *line) {
    if (*line && *line != '\n') {
        history(editor->history, &(HistEvent){0}, H_ENTER, scratch_copy(line, strcspn(line, "\n")));
        if (editor->history_file) {
            history(editor->history, &(HistEvent){0}, H_SAVE, editor->history_file);
        }
    }
}

static const char *read_line(void *context, const char *prompt) {
    Editor *editor = context;
    editor->prompt = prompt;
    fflush(stdout);
    el_resize(editor->line);
    /* Or a key that follows the prompt at once would still be cooked by the terminal. */
    el_set(editor->line, EL_PREP_TERM, 1);
    int count;
    const char *line = el_gets(editor->line, &count);
    if (interrupt_pending()) {
        fputs(interrupt_pending() == INTERRUPT_KEYBOARD ? "^C\n" : "\n", editor->screen);
        shell_set_repeat(editor->shell, NULL);
        el_reset(editor->line);
        return interrupt_pending() == INTERRUPT_KEYBOARD ? "" : NULL;
    }
    if (!line) {
        fputs(same_text(prompt, PROMPT) ? "quit\n" : "\n", editor->screen);
    } else if (same_text(prompt, PROMPT)) {
        remember(editor, line);
    }
    return line;
}

/* Commands may hold the program's secrets, so the folder is private. */
static const char *history_file(void) {
    const char *state = getenv("XDG_STATE_HOME");
    if (!(state && *state == '/') && !getenv("HOME")) {
        return NULL;
    }
    char *path = state && *state == '/'
                     ? scratch_format("%s/vitro/history", state)
                     : scratch_format("%s/.local/state/vitro/history", getenv("HOME"));
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        mkdir(scratch_copy(path, slash - path), S_IRWXU);
    }
    return path;
}

static void bind_keys(EditLine *line) {
    static const char *const bindings[][2] = {
        {"^I", "vdb-complete"},
        {"^R", "em-inc-search-prev"},
        {"^W", "ed-delete-prev-word"},
        {"^U", "vi-kill-line-prev"},
        {"\\e[3~", "ed-delete-next-char"},
        {"\\e[1~", "ed-move-to-beg"},
        {"\\e[4~", "ed-move-to-end"},
        {"\\e[1;5C", "em-next-word"},
        {"\\e[1;5D", "ed-prev-word"},
    };
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_ADDFN, "vdb-complete", "Complete a word", complete_line);
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        el_set(line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
    }
    el_source(line, NULL);
}

void editor_run(Shell *shell) {
    /* With JSON, the prompt must stay out of standard output. */
    FILE *screen = shell->view.json ? stderr : stdout;
    Editor editor = {shell,          el_init("vdb", stdin, screen, stderr),
                     history_init(), history_file(),
                     PROMPT,         screen};
    history(editor.history, &(HistEvent){0}, H_SETSIZE, HISTORY_SIZE);
    history(editor.history, &(HistEvent){0}, H_SETUNIQUE, 1);
    if (editor.history_file) {
        history(editor.history, &(HistEvent){0}, H_LOAD, editor.history_file);
    }
    el_set(editor.line, EL_CLIENTDATA, &editor);
    el_set(editor.line, EL_PROMPT, prompt_of);
    el_set(editor.line, EL_HIST, history, editor.history);
    el_set(editor.line, EL_GETCFN, read_character);
    el_set(editor.line, EL_SIGNAL, 1); /* gives the terminal back at Ctrl-Z */
    bind_keys(editor.line);
    shell_execute_input(shell, &(Input){.read = read_line, .context = &editor, .is_terminal = true},
                        false);
    el_end(editor.line);
    history_end(editor.history);
}
