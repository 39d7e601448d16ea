/* The command line's -ea and -da. The VM answers for a loader until the program changes that
   loader's settings; the library then takes over all the rules. */
#include <string.h>

#include "vm/core/names.h"
#include "vm/jdk/entry.h"
#include "vm/options/options.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/classes.h"
#include "vm/runtime/strings.h"

/* How closely a rule fits a class: 0 not at all, and a package's rule less than a subpackage's. */
static size_t closeness(const AssertionRule *rule, const char *name) {
    size_t length = strlen(rule->name);
    if (!rule->package) {
        return strcmp(rule->name, name) ? 0 : SIZE_MAX;
    }
    if (!length) {
        return !strchr(name, '.');
    }
    return !strncmp(rule->name, name, length) && name[length] == '.' ? length : 0;
}

JNIEXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, UNUSED jclass self, jclass mirror) {
    ENTER_VM(env);
    const Class *class = jni_class(mirror);
    if (!class->pool) {
        return false;
    }
    AUTO_RELEASE Arena arena = {0};
    bool enabled = class->loader == &boot_loader ? options.system_assertions : options.assertions;
    size_t closest = 1;
    VECTOR_EACH (rule, &options.assertion_rules) {
        size_t fit = closeness(rule, class_name(&arena, class));
        if (fit >= closest) {
            closest = fit;
            enabled = rule->enabled;
        }
    }
    return enabled;
}

static bool put_rules(Thread *thread, Handle directives, bool packages, uint32_t names_offset,
                      uint32_t flags_offset) {
    AUTO_RELEASE Arena arena = {0};
    VECTOR(AssertionRule) rules = {0};
    VECTOR_EACH (rule, &options.assertion_rules) {
        if (rule->package == packages) {
            VECTOR_PUSH_IN(&arena, &rules, *rule);
        }
    }
    Handle names = new_array(thread, known.String, rules.count);
    if (!names || !put_field(thread, directives, names_offset, *names) ||
        !put_field(thread, directives, flags_offset,
                   array_new_primitive(thread, TYPE_BOOLEAN, (int32_t)rules.count))) {
        return false;
    }
    for (size_t i = 0; i < rules.count; i++) {
        ELEMENTS(bool, object_get(*directives, flags_offset))[i] = rules.items[i].enabled;
        if (!put_element(thread, names, i, string_new(thread, rules.items[i].name))) {
            return false;
        }
    }
    return true;
}

JNIEXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, UNUSED jclass self) {
    ENTER_VM(env);
    Handle directives = new_instance(thread, KNOWN(thread, AssertionStatusDirectives));
    if (!directives) {
        return NULL;
    }
    FIELD(bool, *directives, offsets.AssertionStatusDirectives_deflt) = options.assertions;
    bool filled = put_rules(thread, directives, false, offsets.AssertionStatusDirectives_classes,
                            offsets.AssertionStatusDirectives_classEnabled) &&
                  put_rules(thread, directives, true, offsets.AssertionStatusDirectives_packages,
                            offsets.AssertionStatusDirectives_packageEnabled);
    return filled ? (jobject)directives : NULL;
}
