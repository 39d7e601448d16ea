#include "vm/start/settings.h"

#include <unistd.h>

#include "protocol/support/jdk_home.h"
#include "protocol/support/size.h"
#include "vm/heap/sizing.h"
#include "vm/options/options.h"
#include "vm/options/release.h"
#include "vm/outside/events.h"
#include "vm/outside/outside.h"

static const struct {
    const char *key;
    bool *option;
} switches[] = {
    {"assertions", &options.assertions},
    {"system-assertions", &options.system_assertions},
    {"verify", &options.verify_classes},
    {"verify-boot", &options.verify_boot_classes},
    {"preview", &options.enable_preview},
    {"no-finalization", &options.finalization_disabled},
    {"continuations", &options.continuations},
    {"no-explicit-gc", &options.explicit_gc_disabled},
    {"null-messages", &options.detailed_null_messages},
    {"reduced-signals", &options.reduced_signals},
    {"no-attach", &options.attach_disabled},
    {"attach-at-start", &options.attach_listener_at_start},
    {"management-agent", &options.management_agent},
};

/* ---- Recording ---- */

static void add(const char *key, const char *value) {
    if (value) {
        record_text(key);
        record_text(value);
    }
}

PRINTF_LIKE(2) static void add_formatted(const char *key, const char *format, ...) {
    AUTO_BUFFER Buffer value = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&value, format, arguments);
    va_end(arguments);
    add(key, buffer_text(&value));
}

static void add_description(void) {
    AUTO_FREE char *folder = getcwd(NULL, 0);
    add(SETTING_COMMAND, options_property("sun.java.command"));
    add(SETTING_CLASS_PATH, options_property("java.class.path"));
    add(SETTING_FOLDER, folder);
    add(SETTING_JDK, options.java_home);
    add(SETTING_JDK_VERSION, options_property("java.vm.version"));
    add_formatted(SETTING_JDK_RELEASE, "%d", jdk_release);
    add("vitro-version", VITRO_VERSION);
}

static void add_lists(void) {
    VECTOR_EACH (argument, &options.arguments) {
        add("argument", *argument);
    }
    VECTOR_EACH (property, &options.properties) {
        add_formatted("property", "%s=%s", property->key, property->value);
    }
    VECTOR_EACH (agent, &options.java_agents) {
        add("agent", *agent);
    }
    VECTOR_EACH (rule, &options.assertion_rules) {
        add_formatted("assertion-rule", "%c%c%s", rule->enabled ? '+' : '-',
                      rule->package ? 'p' : 'c', rule->name);
    }
}

void settings_record(void) {
    record_begin(EVENT_SETTINGS);
    add_description();
    add_formatted("stack-size", "%zu", options.stack_size);
    add_formatted("heap-size", "%zu", sizing_wanted_maximum());
    add_formatted("trace-depth", "%u", options.maximum_trace_depth);
    add_formatted("hash-seed", "%u", outside_shared_hashes);
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        add(switches[i].key, *switches[i].option ? "true" : "false");
    }
    add_lists();
    record_end();
}

/* ---- Replaying ---- */

static bool restore_item(const Setting *setting) {
    const char *value = setting->value;
    if (same_text(setting->key, "argument")) {
        VECTOR_PUSH(&options.arguments, value);
    } else if (same_text(setting->key, "agent")) {
        VECTOR_PUSH(&options.java_agents, value);
    } else if (same_text(setting->key, "property")) {
        size_t length = strcspn(value, "=");
        VECTOR_PUSH(&options.properties,
                    (Property){strndup(value, length), value + length + (value[length] == '=')});
    } else if (same_text(setting->key, "assertion-rule")) {
        if (strlen(value) < 2) {
            return false;
        }
        VECTOR_PUSH(&options.assertion_rules,
                    (AssertionRule){value + 2, value[1] == 'p', value[0] == '+'});
    }
    return true;
}

static bool restore_lists(const Settings *settings) {
    options.arguments.count = 0;
    options.properties.count = 0;
    options.java_agents.count = 0;
    options.assertion_rules.count = 0;
    VECTOR_EACH (setting, settings) {
        if (!restore_item(setting)) {
            return false;
        }
    }
    return true;
}

static bool find_number(const Settings *settings, const char *key, size_t most, size_t *number) {
    const char *text = settings_find(settings, key);
    return text && size_parse(text, number) && *number <= most;
}

static bool restore_numbers(const Settings *settings) {
    size_t release;
    size_t depth;
    size_t seed;
    if (!find_number(settings, SETTING_JDK_RELEASE, UINT8_MAX, &release) ||
        !find_number(settings, "stack-size", GIB, &options.stack_size) ||
        !find_number(settings, "heap-size", SIZE_MAX / 4, &options.recorded_heap) ||
        !find_number(settings, "trace-depth", INT32_MAX, &depth) ||
        !find_number(settings, "hash-seed", UINT32_MAX, &seed)) {
        return false;
    }
    jdk_release = (int)release;
    options.maximum_trace_depth = (unsigned)depth;
    outside_shared_hashes = (HashSequence)seed;
    return jdk_release_is_supported(jdk_release);
}

bool settings_restore(const Settings *settings) {
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        const char *value = settings_find(settings, switches[i].key);
        if (value) {
            *switches[i].option = same_text(value, "true");
        }
    }
    return restore_numbers(settings) && restore_lists(settings) &&
           options_property("java.vm.version");
}
