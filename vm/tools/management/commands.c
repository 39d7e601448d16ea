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
    ENTER_VM(env);
    AUTO_RELEASE Arena arena = {0};
    VECTOR(const char *) offered = {0};
    for (const DiagnosticCommand *command = diagnostic_commands; command->name; command++) {
        if (command_find(command->name, ORIGIN_MANAGEMENT)) {
            VECTOR_PUSH_IN(&arena, &offered, command->name);
        }
    }
    Handle names = new_array(thread, known.String, offered.count);
    for (size_t i = 0; !thread->exception && i < offered.count; i++) {
        put_element(thread, names, i, string_new(thread, offered.items[i]));
    }
    return (jobjectArray)names;
}

static const DiagnosticCommand *find(Thread *thread, const Object *name) {
    AUTO_FREE char *text = string_text(name);
    const DiagnosticCommand *command = text ? command_find(text, ORIGIN_MANAGEMENT) : NULL;
    if (!command) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Unknown diagnostic command");
    }
    return command;
}

void management_describe_commands(JNIEnv *env, jobjectArray names, CommandInfo *out) {
    ENTER_VM(env);
    for (int32_t i = 0; i < array_length(jni_object(names)); i++) {
        const DiagnosticCommand *command = find(thread, array_get(jni_object(names), i));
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
    ENTER_VM(env);
    const DiagnosticCommand *command = find(thread, jni_object(name));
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

jstring management_run_command(JNIEnv *env, jstring line) {
    ENTER_VM(env);
    AUTO_BUFFER Buffer text = {0};
    AUTO_BUFFER Buffer reply = {0};
    string_append(&text, jni_object(line), UTF8_STANDARD);
    /* The library has checked the permission of the first command only. */
    if (strchr(buffer_text(&text), '\n')) {
        throw_new(thread, ILLEGAL_ARGUMENT, "A diagnostic command must be one line");
        return NULL;
    }
    commands_run(thread, buffer_text(&text), ORIGIN_MANAGEMENT, &reply);
    return thread->exception ? NULL : jni_local(thread, string_new(thread, buffer_text(&reply)));
}

/* The list of commands never changes. */
void management_announce_commands(UNUSED JNIEnv *env, UNUSED jboolean enabled) {
}
