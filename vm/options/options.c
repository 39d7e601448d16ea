#include "vm/options/options.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "protocol/support/buffer.h"
#include "protocol/support/size.h"
#include "vm/options/main_stack.h"
#include "vm/options/option_sources.h"
#include "vm/options/option_table.h"
#include "vm/options/properties.h"
#include "vm/options/release.h"

/* What follows the prefix, or NULL. */
static const char *after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* The option's value, or NULL when the row is not for this text. A switch's value is its sign. */
static const char *match(const Option *option, const char *text) {
    switch (option->kind) {
    case OPTION_ON:
    case OPTION_OFF:
        return same_text(text, option->name) ? "" : NULL;
    case OPTION_SWITCH: {
        const char *sign = after(text, "-XX:");
        bool has_sign = sign && (*sign == '+' || *sign == '-');
        return has_sign && same_text(sign + 1, option->name) ? sign : NULL;
    }
    default:
        return after(text, option->name);
    }
}

static const char *set_number(const Option *option, const char *value) {
    size_t number;
    if (!size_parse(value, &number)) {
        return "";
    }
    if (number < option->least) {
        return format_string("the least is %zu", option->least);
    }
    if (number > option->most) {
        return format_string("the most is %zu", option->most);
    }
    if (option->kind == OPTION_SIZE) {
        *(size_t *)option->target = number;
    } else {
        *(unsigned *)option->target = (unsigned)number;
    }
    return NULL;
}

static const char *set_percentage(double *target, const char *value) {
    char *end;
    *target = strtod(value, &end);
    return end > value && !*end && *target >= 0 && *target <= 100 ? NULL : "expected 0 to 100";
}

const char *option_apply(const Option *option, const char *value) {
    switch (option->kind) {
    case OPTION_ON:
    case OPTION_OFF:
    case OPTION_SWITCH:
        *(bool *)option->target = option->kind == OPTION_ON || *value == '+';
        return NULL;
    case OPTION_NUMBER:
    case OPTION_SIZE:
        return set_number(option, value);
    case OPTION_PERCENT:
        return set_percentage(option->target, value);
    case OPTION_TEXT:
        *(const char **)option->target = value;
        return NULL;
    case OPTION_PROPERTY:
        property_set(option->target, value);
        return NULL;
    case OPTION_NUMBERED:
        property_add_numbered(option->target, value);
        return NULL;
    default:
        return option->action(value);
    }
}

char *option_flag_name(const Option *option) {
    if (option->flag || option->kind == OPTION_SWITCH) {
        return strdup(option->flag ? option->flag : option->name);
    }
    const char *name = after(option->name, "-XX:");
    const char *equals = name ? strchr(name, '=') : NULL;
    return equals ? strndup(name, (size_t)(equals - name)) : NULL;
}

/* Adds the option to those that programs can ask for, and returns it as the user typed it. */
static const char *record(const char *text) {
    const char *stack_size = after(text, JAVA_STACK_OPTION);
    text = stack_size ? format_string("-Xss%s", stack_size) : text;
    if (!after(text, "-Djava.class.path") && !after(text, "-Dsun.java.command") &&
        !after(text, "-Dsun.java.launcher")) {
        VECTOR_PUSH(&options.arguments, text);
    }
    return text;
}

static void report_unknown(const char *text) {
    const char *flag = after(text, "-XX:");
    if (flag) {
        fprintf(stderr, "Unrecognized VM option '%s'\n", flag + strspn(flag, "+-"));
    } else {
        fprintf(stderr, "Unrecognized option: %s\n", text);
    }
}

static bool parse_option(OptionWord word, bool ignore_unknown) {
    const char *text = word.text;
    const char *as_typed = record(text);
    for (const Option *option = option_table; option->name; option++) {
        const char *value = jdk_release >= option->first_release ? match(option, text) : NULL;
        if (!value) {
            continue;
        }
        const char *fault = option_apply(option, value);
        if (fault) {
            fprintf(stderr, "Invalid %s: %s%s%s\n", option->subject ? option->subject : "option",
                    as_typed, *fault ? ": " : "", fault);
        }
        const char *flag = option_flag_name(option);
        if (flag) {
            VECTOR_PUSH(&options.settings, (FlagSetting){flag, value, word.origin});
        }
        return !fault;
    }
    if (option_pass_over(text) || ignore_unknown) {
        return true;
    }
    report_unknown(text);
    return false;
}

bool options_parse(const OptionSources *sources) {
    static OptionWords words; /* options point into them for ever */
    if (!option_sources_gather(sources, &words)) {
        return false;
    }
    bool ignore_unknown = sources->ignore_unknown;
    VECTOR_EACH (word, &words) {
        ignore_unknown |= same_text(word->text, "-XX:+IgnoreUnrecognizedVMOptions");
    }
    VECTOR_EACH (word, &words) {
        /* The launcher's own -Xss sizes the native stack, and may exceed what a user can give. */
        bool is_native_size = word < &VECTOR_LAST(&words) &&
                              after(word[1].text, JAVA_STACK_OPTION) && after(word->text, "-Xss");
        if (!is_native_size && !parse_option(*word, ignore_unknown)) {
            return false;
        }
    }
    if (options.replay_path && !sources->is_replay) {
        fputs("-XX:Replay takes the place of a program, so it belongs on vitro's command line\n",
              stderr);
        return false;
    }
    properties_finish();
    return true;
}

const FlagSetting *options_setting(const char *flag) {
    const FlagSetting *last = NULL;
    VECTOR_EACH (setting, &options.settings) {
        last = same_text(setting->name, flag) ? setting : last;
    }
    return last;
}

char *options_argument_line(void) {
    Buffer line = {0};
    VECTOR_EACH (argument, &options.arguments) {
        buffer_format(&line, "%s%s", line.length ? " " : "", *argument);
    }
    return buffer_take(&line);
}

char *options_expand_pid(const char *text) {
    Buffer expanded = {0};
    for (const char *mark; (mark = strstr(text, "%p")); text = mark + 2) {
        buffer_format(&expanded, "%.*s%d", (int)(mark - text), text, getpid());
    }
    buffer_append_text(&expanded, text);
    return buffer_take(&expanded);
}
