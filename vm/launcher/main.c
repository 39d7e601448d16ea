/* The vitro command. The JDK's own launcher library reads java's command line, @argfiles, class
   path wildcards and source files; this only finds that library and points it at our libjvm. */
#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#include "protocol/support/jdk_home.h"
#include "protocol/support/size.h"
#include "protocol/support/vector.h"
#include "protocol/support/vitro_home.h"
#include "vm/launcher/help.h"
#include "vm/launcher/replay.h"
#include "vm/options/main_stack.h"

/* libjli's list of strings has this same layout. */
typedef VECTOR(char *) Arguments;

static struct {
    void (*InitArgProcessing)(bool has_java_arguments, bool disable_argument_files);
    Arguments *(*List_new)(size_t capacity);
    void (*List_add)(Arguments *list, char *text);
    bool (*AddArgsFromEnvVar)(Arguments *list, const char *variable);
    Arguments *(*PreprocessArg)(const char *argument, bool expand_source_option);
    int (*GetAppArgIndex)(void);
    int (*Launch)(int count, char **arguments, int java_count, const char **java_arguments,
                  int class_path_count, const char **class_path, const char *full_version,
                  const char *dot_version, const char *program, const char *launcher,
                  bool has_java_arguments, bool expand_wildcards, bool windowed, int ergonomics);
} jli;

static bool open_launcher_library(const char *home) {
    AUTO_FREE char *path = format_string("%s/lib/libjli.so", home);
    void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
#define FIND(name) (jli.name = dlsym(library, "JLI_" #name))
    return library && FIND(InitArgProcessing) && FIND(List_new) && FIND(List_add) &&
           FIND(AddArgsFromEnvVar) && FIND(PreprocessArg) && FIND(GetAppArgIndex) && FIND(Launch);
#undef FIND
}

static Arguments *expand_arguments(int count, char **typed) {
    jli.InitArgProcessing(false, false);
    Arguments *all = jli.List_new(count + 1);
    jli.List_add(all, typed[0]);
    jli.AddArgsFromEnvVar(all, "JDK_JAVA_OPTIONS");
    for (int i = 1; i < count; i++) {
        Arguments *expansion = jli.PreprocessArg(typed[i], true);
        if (!expansion) {
            jli.List_add(all, typed[i]);
            continue;
        }
        VECTOR_EACH (argument, expansion) {
            jli.List_add(all, *argument);
        }
    }
    return all;
}

static bool selects_another_vm(const char *option) {
    return same_text(option, "-server") || same_text(option, "-client") ||
           same_text(option, "-zero");
}

/* libjli may restart the launcher, whose arguments have then been through here already. */
static void add_vm_option(Arguments *out, char *option, const char *next) {
    size_t size;
    bool is_enlarged = starts_with(next, JAVA_STACK_OPTION);
    if (!is_enlarged && strncmp(option, "-Xss", 4) == 0 && size_parse(option + 4, &size) &&
        size <= GIB) {
        VECTOR_PUSH(out, format_string("-Xss%zu", main_native_stack_size(size)));
        VECTOR_PUSH(out, format_string(JAVA_STACK_OPTION "%s", option + 4));
    } else if (!selects_another_vm(option)) {
        VECTOR_PUSH(out, option);
    }
}

static Arguments direct_to_vitro(const Arguments *all, const char *prefix) {
    int main_index = jli.GetAppArgIndex();
    size_t options_end = main_index > 0 ? (size_t)main_index : all->count;
    Arguments out = {0};
    VECTOR_PUSH(&out, all->items[0]);
    VECTOR_PUSH(&out, format_string("-XXaltjvm=%s/lib/vitro", prefix));
    for (size_t i = 1; i < all->count; i++) {
        if (i < options_end) {
            add_vm_option(&out, all->items[i], i + 1 < all->count ? all->items[i + 1] : "");
        } else {
            VECTOR_PUSH(&out, all->items[i]);
        }
    }
    VECTOR_PUSH(&out, NULL);
    return out;
}

static int fail(const char *reason) {
    fprintf(stderr, "vitro: %s\n", reason);
    return 1;
}

/* Without /proc, the kernel still tells by what path the program was started. */
static char *find_program(void) {
    char *program = realpath("/proc/self/exe", NULL);
    return program ? program : realpath((const char *)getauxval(AT_EXECFN), NULL);
}

static void explain_choice(const char *home) {
    const char *asked = getenv("JAVA_HOME");
    if (!asked || !*asked || same_text(asked, home)) {
        return;
    }
    AUTO_FREE char *named = jdk_home_named_by(asked);
    if (!named) {
        AUTO_FREE char *version = jdk_home_version(asked);
        fprintf(stderr, "vitro: using %s, because JAVA_HOME (%s) is %s%s\n", home, asked,
                version ? "not a whole JDK " JDK_RELEASES_TEXT ": its version is " : "not a JDK",
                version ? version : "");
    }
}

static int print_own_home(const char *jdk, const char *prefix) {
    AUTO_FREE char *vm_folder = format_string("%s/lib/vitro", prefix);
    AUTO_FREE char *home = vitro_home_for(jdk, vm_folder);
    if (!home) {
        return fail("a JDK home needs a JDK with its tools, and a ~/.cache that can be written");
    }
    puts(home);
    return 0;
}

int main(int count, char **typed) {
    /* Called as the JDK home's `java`, the help is java's own. */
    bool is_java = same_text(basename(typed[0]), "java");
    if (!is_java && help_is_wanted(count, typed)) {
        fputs(help_text, count > 1 ? stdout : stderr);
        return count > 1 ? 0 : 1;
    }
    char *program = find_program();
    if (!program) {
        return fail("cannot find its own folder");
    }
    const char *prefix = dirname(dirname(program));
    if (replay_is_wanted(count, typed)) {
        return fail(replay_launch(prefix, count, typed));
    }
    char *home = is_java ? vitro_home_jdk((const char *)getauxval(AT_EXECFN)) : NULL;
    home = home ? home : jdk_home_find();
    if (!home) {
        return fail(JDK_MISSING_MESSAGE);
    }
    if (!is_java) {
        explain_choice(home);
    }
    if (count == 2 && same_text(typed[1], "--jdk-home")) {
        return print_own_home(home, prefix);
    }
    if (!open_launcher_library(home)) {
        return fail(dlerror());
    }
    Arguments arguments = direct_to_vitro(expand_arguments(count, typed), prefix);
    return jli.Launch((int)arguments.count - 1, arguments.items, 0, NULL, 0, NULL,
                      jdk_home_version(home), "0.0", "java", "openjdk", false, true, false, 0);
}
