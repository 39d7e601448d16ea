#include "vm/runtime/options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "protocol/support/buffer.h"
#include "protocol/support/size.h"
#include "vm/runtime/main_stack.h"
#include "vm/runtime/option_table.h"
#include "vm/runtime/properties.h"

typedef VECTOR(const char *) Words;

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

/* NULL, or what is wrong with the value; that is empty when it is just malformed. */
static const char *apply(const Option *option, const char *value) {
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

static bool parse_option(const char *text, bool ignore_unknown) {
    const char *as_typed = record(text);
    for (const Option *option = option_table; option->name; option++) {
        const char *value = match(option, text);
        if (!value) {
            continue;
        }
        const char *fault = apply(option, value);
        if (fault) {
            fprintf(stderr, "Invalid %s: %s%s%s\n", option->subject ? option->subject : "option",
                    as_typed, *fault ? ": " : "", fault);
        }
        return !fault;
    }
    if (ignore_unknown || option_is_harmless(text)) {
        return true;
    }
    report_unknown(text);
    return false;
}

/* Splits at white space. Quotes of either kind group, and nothing is expanded. */
static bool add_environment_words(Words *words, const char *variable, bool announce) {
    const char *text = getenv(variable);
    if (!text) {
        return true;
    }
    if (announce) {
        fprintf(stderr, "Picked up %s: %s\n", variable, text);
    }
    AUTO_BUFFER Buffer word = {0};
    char quote = 0;
    for (; *text; text++) {
        if (quote ? *text == quote : *text == '"' || *text == '\'') {
            quote = quote ? 0 : *text;
        } else if (quote || !isspace((unsigned char)*text)) {
            buffer_append_byte(&word, *text);
        } else if (word.length) {
            VECTOR_PUSH(words, buffer_take(&word));
        }
    }
    if (quote) {
        fprintf(stderr, "Unmatched quote in %s\n", variable);
    } else if (word.length) {
        VECTOR_PUSH(words, buffer_take(&word));
    }
    return !quote;
}

static bool gather_words(Words *words, const char *const *given, size_t count) {
    if (!add_environment_words(words, "JAVA_TOOL_OPTIONS", true) ||
        !add_environment_words(words, "VITRO_OPTIONS", false)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        VECTOR_PUSH(words, strdup(given[i]));
    }
    return add_environment_words(words, "_JAVA_OPTIONS", true);
}

bool options_parse(const char *const *given, size_t count, bool ignore_unknown) {
    static Words words; /* options point into them for ever */
    if (!properties_set_defaults() || !gather_words(&words, given, count)) {
        return false;
    }
    VECTOR_EACH (word, &words) {
        ignore_unknown |= same_text(*word, "-XX:+IgnoreUnrecognizedVMOptions");
    }
    VECTOR_EACH (word, &words) {
        /* The launcher's own -Xss sizes the native stack, and may exceed what a user can give. */
        bool is_native_size = word < &VECTOR_LAST(&words) && after(word[1], JAVA_STACK_OPTION) &&
                              after(*word, "-Xss");
        if (!is_native_size && !parse_option(*word, ignore_unknown)) {
            return false;
        }
    }
    properties_finish();
    return true;
}

char *options_expand_pid(const char *text) {
    Buffer expanded = {0};
    for (const char *mark; (mark = strstr(text, "%p")); text = mark + 2) {
        buffer_format(&expanded, "%.*s%d", (int)(mark - text), text, getpid());
    }
    buffer_append_text(&expanded, text);
    return buffer_take(&expanded);
}
