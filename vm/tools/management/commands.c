/* The diagnostic commands, for the DiagnosticCommand bean. */
#include "vm/tools/commands.h"

#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/tools/management/management.h"

struct CommandInfo {
    const char *name;
    const char *description;
    const char *impact;
    const char *permission_class;
    const char *permission_name;
    const char *permission_action;
    int parameter_count;
    jboolean enabled;
};

struct ParameterInfo {
    const char *name;
    const char *description;
    const char *type;
    const char *default_value;
    jboolean required;
    jboolean is_option;
    jboolean repeats;
    int position;
};

jobjectArray management_commands(JNIEnv *env) {
    AUTO_RELEASE Arena arena = {0};
    VECTOR(const char *) offered = {0};
    for (const DiagnosticCommand *command = diagnostic_commands; command->name; command++) {
        if (command_find(command->name, ORIGIN_MANAGEMENT)) {
            VECTOR_PUSH_IN(&arena, &offered, command->name);
        }
    }
    jobjectArray names = jni_new_strings(env, offered.count);
    for (size_t i = 0; i < offered.count && jni_put_string(env, names, i, offered.items[i]); i++) {
    }
    return names;
}

/* For the caller to free; empty for null. */
static char *text_of(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    Buffer text = {0};
    if (string) {
        string_append(&text, jni_object(string), UTF8_STANDARD);
    }
    return buffer_take(&text);
}

static const DiagnosticCommand *find(JNIEnv *env, jstring name) {
    AUTO_FREE char *text = text_of(env, name);
    const DiagnosticCommand *command = command_find(text, ORIGIN_MANAGEMENT);
    if (!command) {
        jni_throw(env, ILLEGAL_ARGUMENT, "Unknown diagnostic command");
    }
    return command;
}

void management_describe_commands(JNIEnv *env, jobjectArray names, CommandInfo *out) {
    for (jsize i = 0; i < (*env)->GetArrayLength(env, names); i++) {
        const DiagnosticCommand *command = find(env, (*env)->GetObjectArrayElement(env, names, i));
        if (!command) {
            return;
        }
        out[i] = (CommandInfo){command->name, command->description, command->impact,
                               .parameter_count = (int)command_parameter_count(command),
                               .enabled = true};
        if (command->access != ACCESS_OPEN) {
            out[i].permission_class = "java.lang.management.ManagementPermission";
            out[i].permission_name = command->access == ACCESS_MONITOR ? "monitor" : "control";
        }
    }
}

/* Later updates of the library also pass the count that the last function gave them. */
void management_describe_parameters(JNIEnv *env, jstring name, ParameterInfo *out) {
    const DiagnosticCommand *command = find(env, name);
    int positions = 0;
    for (unsigned i = 0; command && i < command_parameter_count(command); i++) {
        const CommandParameter *parameter = &command->parameters[i];
        out[i] = (ParameterInfo){parameter->name,
                                 parameter->description,
                                 parameter_type_name(parameter->type),
                                 parameter->type == PARAMETER_BOOLEAN ? "false" : NULL,
                                 .required = parameter->use == USE_REQUIRED,
                                 .is_option = parameter->use == USE_OPTION,
                                 .position = parameter->use == USE_OPTION ? -1 : positions++};
    }
}

static void run(JNIEnv *env, const char *line, Buffer *reply) {
    ENTER_VM(env);
    SCRIPT(thread, run_command, line);
    commands_run(thread, line, ORIGIN_MANAGEMENT, reply);
}

PERFORM(run_command) {
    AUTO_BUFFER Buffer reply = {0};
    run(env, script_text(arguments[0]), &reply);
    return (Value){0};
}

jstring management_run_command(JNIEnv *env, jstring line) {
    AUTO_FREE char *text = text_of(env, line);
    AUTO_BUFFER Buffer reply = {0};
    /* The library has checked the permission of the first command only. */
    if (strchr(text, '\n')) {
        jni_throw(env, ILLEGAL_ARGUMENT, "A diagnostic command must be one line");
    } else {
        run(env, text, &reply);
    }
    return (*env)->ExceptionCheck(env) ? NULL : (*env)->NewStringUTF(env, buffer_text(&reply));
}

/* The list of commands never changes. */
void management_announce_commands(UNUSED JNIEnv *env, UNUSED jboolean enabled) {
}
