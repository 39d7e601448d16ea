#include "debugger/repl/complete.h"

#include "debugger/commands/actions.h"
#include "debugger/control/unbuilt.h"
#include "debugger/mirror/names.h"

typedef struct Completer {
    Session *session;
    const char *word; /* the end of the line, which is being completed */
    WordList offers;
    bool end_word;
} Completer;

static void offer(Completer *completer, const char *candidate) {
    if (starts_with(candidate, completer->word)) {
        SCRATCH_PUSH(&completer->offers, candidate);
    }
}

static void offer_all(Completer *completer, WordList candidates) {
    VECTOR_EACH (candidate, &candidates) {
        offer(completer, *candidate);
    }
}

/* A qualified name is offered one package at a time. */
static void offer_class(Completer *completer, const char *name, const char *ending) {
    if (strpbrk(name, "/[") || !starts_with(name, completer->word)) {
        return;
    }
    const char *dot = strchr(name + strlen(completer->word), '.');
    offer(completer,
          dot ? scratch_copy(name, dot + 1 - name) : scratch_format("%s%s", name, ending));
}

static bool is_anonymous(const char *name) {
    return strchr(name, '$') && strchr("0123456789", *after_last(name, '$'));
}

static void offer_classes(Completer *completer, WordList names, bool as_places) {
    VECTOR_EACH (name, &names) {
        const char *simple_name = after_last(*name, '.');
        if (is_anonymous(*name) && !strchr(completer->word, '$')) {
            continue;
        }
        offer_class(completer, *name, as_places ? "." : "");
        offer_class(completer, with_replaced(simple_name, '$', '.'), as_places ? "." : "");
        offer_class(completer, after_last(simple_name, '$'), as_places ? "." : "");
    }
}

/* The JDK's hundreds of classes are offered only when none of the program's fits. */
static void complete_class(Completer *completer, bool as_places) {
    Session *session = completer->session;
    WordList own = unbuilt_and_built_names(session);
    WordList library = {0};
    ClassList loaded = session->debuggee ? classes_all(session->debuggee) : (ClassList){0};
    VECTOR_EACH (class, &loaded) {
        WordList *names = (*class)->is_library ? &library : &own;
        SCRATCH_PUSH(names, (*class)->name);
    }
    offer_classes(completer, own, as_places);
    if (completer->offers.count == 0) {
        offer_classes(completer, library, as_places);
    }
    completer->end_word = !as_places;
}

static void offer_members(Completer *completer, ClassMirror *class, const char *qualifier) {
    MethodList methods = class_methods(class);
    VECTOR_EACH (method, &methods) {
        if (!((*method)->modifiers & ACC_SYNTHETIC)) {
            const char *parameters =
                strchr(completer->word, '(') ? parameters_text((*method)->descriptor) : "";
            offer(completer, scratch_format("%s%s%s", qualifier, (*method)->name, parameters));
        }
    }
    if (*qualifier && class_source_file(class) &&
        same_text(class_source_file(class), scratch_format("%sjava", qualifier))) {
        offer(completer, scratch_format("%sjava:", qualifier));
    }
}

static void complete_location(Completer *completer) {
    Session *session = completer->session;
    const char *name = scratch_copy(completer->word, strcspn(completer->word, "("));
    const char *dot = strrchr(name, '.');
    if (dot) {
        Spec spec = spec_of_class(session, scratch_copy(name, dot - name));
        ClassList classes = spec_known_classes(session, &spec);
        VECTOR_EACH (class, &classes) {
            offer_members(completer, *class, scratch_copy(name, dot + 1 - name));
        }
    } else if (*name && session_current_class(session)) {
        offer_members(completer, session_current_class(session), "");
    }
    complete_class(completer, true);
    completer->end_word = true;
}

static void complete_expression(Completer *completer, const char *source) {
    Scope scope = session_scope(completer->session);
    NameCompletions names = expression_complete(&scope, source);
    completer->word = source + names.start;
    completer->end_word = false;
    VECTOR_EACH (name, &names.names) {
        offer(completer, *name);
    }
}

static void complete_file(Completer *completer) {
    const char *folder =
        scratch_copy(completer->word, after_last(completer->word, '/') - completer->word);
    const char *real = *folder ? take_path(&(const char *){folder}) : "./";
    WordList names = directory_names(real);
    VECTOR_EACH (name, &names) {
        bool is_folder = is_directory(scratch_format("%s%s", real, *name));
        offer(completer, scratch_format("%s%s%s", folder, *name, is_folder ? "/" : ""));
    }
}

static void complete_time(Completer *completer) {
    offer_all(completer, split_at("start end output", ' '));
    const Debuggee *debuggee = completer->session->debuggee;
    for (size_t i = 0; debuggee && i < debuggee->bookmarks.count; i++) {
        offer(completer, debuggee->bookmarks.items[i].name);
    }
}

static void complete_command(Completer *completer, const char *line);

static void complete_arguments(Completer *completer, const Command *command,
                               const char *arguments) {
    const char *condition = strstr(arguments, " if ");
    if (condition || command->completion == COMPLETE_EXPRESSION) {
        const char *source = condition ? condition + strlen(" if ") : arguments;
        bool has_preamble = *source == '/' || command->run == do_condition;
        complete_expression(completer, source + (has_preamble ? strcspn(source, " ") : 0));
    } else if (command->completion == COMPLETE_LOCATION) {
        complete_location(completer);
    } else if (command->completion == COMPLETE_CLASS ||
               (command->run == do_heap_objects && completer->word > arguments)) {
        complete_class(completer, false);
    } else if (command->completion == COMPLETE_FILE) {
        complete_file(completer);
    } else if (command->completion == COMPLETE_SPACE) {
        offer_all(completer, heap_space_names());
        offer(completer, "live");
    } else if (command->completion == COMPLETE_SWITCH) {
        offer_all(completer, split_at("on off", ' '));
    } else if (command->completion == COMPLETE_DIRECTION) {
        offer_all(completer, split_at("forward reverse", ' '));
    } else if (command->completion == COMPLETE_TIME) {
        complete_time(completer);
    } else if (command->completion == COMPLETE_COMMAND) {
        take_keyword(&arguments, "all");
        complete_command(completer,
                         SMALLER(arguments + strspn(arguments, "0123456789 "), completer->word));
    }
}

static void complete_command(Completer *completer, const char *line) {
    const char *cursor = line;
    bool is_first_word = line == completer->word;
    CommandList commands =
        is_first_word ? commands_all() : commands_under(command_take_word(&cursor));
    for (size_t i = 0; i < commands.count && cursor == completer->word; i++) {
        WordList words = split_at(commands.items[i]->name, ' ');
        offer(completer, words.items[!is_first_word]);
    }
    if (completer->offers.count == 0 && !is_first_word) {
        const Command *command = command_take(&line);
        complete_arguments(completer, command, line);
    }
}

Completions complete(Shell *shell, const char *line) {
    const char *word = after_last(line, ' ');
    Completer *completer = SCRATCH_NEW(Completer);
    *completer = (Completer){.session = &shell->session, .word = word, .end_word = true};
    TRY(complete_command(completer, skip_blanks(line)));
    words_sort(&completer->offers);
    return (Completions){completer->word - line, completer->offers, completer->end_word};
}
