/* Commands that show classes. */
#include <fnmatch.h>

#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/control/unbuilt.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/pool.h"

static const char *kind_name(const ClassMirror *class) {
    return class->kind == CLASS_KIND_ARRAY       ? "array"
           : class->kind == CLASS_KIND_INTERFACE ? "interface"
                                                 : "class";
}

static bool matches(const char *name, const char *pattern) {
    return strpbrk(pattern, "*?") ? fnmatch(pattern, name, 0) == 0 : strstr(name, pattern) != NULL;
}

/* The kind is not known of a class that has not been compiled. */
static void list_class(cJSON *list, const char *name, const ClassMirror *class) {
    cJSON *entry = append_object(list);
    put_string(entry, "name", name);
    put_string(entry, "kind", class ? kind_name(class) : NULL);
}

void do_info_classes(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    cJSON *list = put_list(result, "classes");
    put_flag(result, "loaded", session->debuggee);
    if (!session->debuggee && session->program.kind != PROGRAM_NONE) {
        WordList names = unbuilt_and_built_names(session);
        VECTOR_EACH (name, &names) {
            if (matches(*name, arguments)) {
                list_class(list, *name, class_path_class(&session->class_path, *name));
            }
        }
        return;
    }
    ClassList classes = classes_all(session_debuggee(session));
    classes_sort(&classes);
    VECTOR_EACH (class, &classes) {
        if (matches((*class)->name, arguments)) {
            list_class(list, (*class)->name, *class);
        }
    }
}

static const char *state_name(ClassMirror *class) {
    if (!class->debuggee) {
        return "not loaded";
    }
    uint32_t status =
        class->kind == CLASS_KIND_ARRAY ? JDWP_CLASS_INITIALIZED : class_status(class);
    return status & JDWP_CLASS_ERROR         ? "erroneous"
           : status & JDWP_CLASS_INITIALIZED ? "initialized"
                                             : "linked";
}

static void describe_fields(cJSON *into, const Shell *shell, ClassMirror *class) {
    cJSON *statics = put_list(into, "statics");
    cJSON *instance_fields = put_list(into, "fields");
    FieldList fields = class_fields(class);
    VECTOR_EACH (field, &fields) {
        bool is_static = (*field)->modifiers & ACC_STATIC;
        cJSON *entry = append_object(is_static ? statics : instance_fields);
        put_string(entry, "name", (*field)->name);
        put_string(entry, "declaration",
                   scratch_format("%s%s %s", modifiers_text((*field)->modifiers),
                                  type_name((*field)->descriptor), (*field)->name));
        Datum value;
        if (is_static && class->debuggee && TRY(value = static_read(*field))) {
            value_describe(entry, class->debuggee, value, (*field)->descriptor, full_style(shell));
        } else if (is_static) {
            put_string(entry, "text", "<no value>");
        }
    }
}

static void describe_runtime_class(cJSON *into, ClassMirror *class) {
    JdwpReader reply = request_about(class->debuggee, JDWP_VitroCode_ClassInfo, class->id);
    put_integer(into, "instance_size", jdwp_read_int(&reply));
    put_string(into, "origin", read_text(&reply));
    cJSON *vtable = put_list(into, "vtable");
    for (size_t i = 0, count = jdwp_read_count(&reply); i < count; i++) {
        ClassMirror *owner = class_by_id(class->debuggee, 0, jdwp_read_id(&reply));
        cJSON *entry = append_object(vtable);
        put_integer(entry, "index", (int64_t)i);
        put_string(entry, "signature", method_title(method_by_id(owner, jdwp_read_id(&reply))));
    }
}

static void describe_class(cJSON *into, const Shell *shell, ClassMirror *class) {
    put_string(into, "name", class->name);
    put_string(into, "kind", kind_name(class));
    uint32_t implied = ACC_SYNCHRONIZED | (class->kind == CLASS_KIND_CLASS ? 0 : ACC_ABSTRACT);
    put_string(into, "modifiers", modifiers_text(class_modifiers(class) & ~implied));
    put_string(into, "state", state_name(class));
    put_string(into, "source", class_source_file(class));
    if (class->debuggee) {
        describe_object(put_object(into, "loader"), class->debuggee, class_loader(class));
        put_string(into, "super", class_super(class) ? class_super(class)->name : NULL);
        cJSON *names = put_list(into, "interfaces");
        ClassList interfaces = class_interfaces(class);
        VECTOR_EACH (interface, &interfaces) {
            append_text(names, (*interface)->name);
        }
    }
    describe_fields(into, shell, class);
    cJSON *list = put_list(into, "methods");
    MethodList methods = class_methods(class);
    VECTOR_EACH (method, &methods) {
        cJSON *entry = append_object(list);
        put_string(entry, "name", (*method)->name);
        put_string(entry, "descriptor", (*method)->descriptor);
        put_string(entry, "declaration", method_declaration(*method, false));
    }
    if (class->debuggee && class->debuggee->is_vitro) {
        describe_runtime_class(into, class);
    }
}

void do_info_class(Shell *shell, const char *arguments, cJSON *result) {
    ClassList classes = take_classes(&shell->session, &arguments);
    expect_end(arguments);
    cJSON *list = put_list(result, "classes");
    VECTOR_EACH (class, &classes) {
        describe_class(append_object(list), shell, *class);
    }
}

/* For each index, what the entry has been resolved to, or NULL. */
static const char **resolutions(ClassMirror *class, uint32_t pool_count) {
    const char **targets = SCRATCH_ARRAY(const char *, pool_count + 1);
    JdwpReader reply = request_about(class->debuggee, JDWP_VitroCode_ResolvedConstants, class->id);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        uint32_t index = jdwp_read_int(&reply);
        targets[SMALLER(index, pool_count)] = read_text(&reply);
    }
    return targets;
}

static bool is_symbolic(ConstantTag tag) {
    return tag >= CONSTANT_CLASS && tag <= CONSTANT_INVOKE_DYNAMIC && tag != CONSTANT_NAME_AND_TYPE;
}

void do_info_constants(Shell *shell, const char *arguments, cJSON *result) {
    ClassMirror *class = take_classes(&shell->session, &arguments).items[0];
    expect_end(arguments);
    const ConstantPool *pool = class_pool(class);
    const char **targets =
        class->debuggee && class->debuggee->is_vitro ? resolutions(class, pool->count) : NULL;
    put_string(result, "class", class->name);
    put_flag(result, "knows_resolution", targets != NULL);
    cJSON *list = put_list(result, "constants");
    for (uint32_t index = 1; index < pool->count; index++) {
        ConstantTag tag = pool->entries[index].tag;
        if (tag == CONSTANT_UNUSED) {
            continue;
        }
        cJSON *entry = append_object(list);
        put_integer(entry, "index", index);
        put_string(entry, "tag", pool_tag_label(tag));
        put_string(entry, "text", pool_describe(pool, index));
        if (targets && is_symbolic(tag)) {
            put_flag(entry, "resolved", targets[index] != NULL);
            put_string(entry, "target", targets[index]);
        }
    }
}
