/* The commands that describe classes, loaders and modules. */
#include <string.h>

#include "protocol/heap/queries.h"
#include "protocol/server/command.h"

/* JDWP marks a synthetic member in these bits too. */
#define SYNTHETIC_MARK ((int32_t)0xf0000000)

/* Starts a handler whose request begins with a class. */
#define READ_CLASS(id, type) \
    JdwpId id;               \
    TargetClass type;        \
    JDWP_TRY(command_class(command, &id, &type))

JdwpError serve_ReferenceType_Signature(Command *command) {
    READ_CLASS(id, type);
    command_put_name(command, type.signature);
    return JDWP_OK;
}

JdwpError serve_ReferenceType_SignatureWithGeneric(Command *command) {
    READ_CLASS(id, type);
    command_put_name(command, type.signature);
    command_put_name(command, type.generic_signature);
    return JDWP_OK;
}

JdwpError serve_ReferenceType_ClassLoader(Command *command) {
    READ_CLASS(id, type);
    jdwp_put_id(command->out, type.loader);
    return JDWP_OK;
}

JdwpError serve_ReferenceType_Module(Command *command) {
    READ_CLASS(id, type);
    jdwp_put_id(command->out, type.module);
    return JDWP_OK;
}

JdwpError serve_ReferenceType_Modifiers(Command *command) {
    READ_CLASS(id, type);
    jdwp_put_int(command->out, type.modifiers);
    return JDWP_OK;
}

JdwpError serve_ReferenceType_Status(Command *command) {
    READ_CLASS(id, type);
    jdwp_put_int(command->out, type.status);
    return JDWP_OK;
}

JdwpError serve_ReferenceType_ClassObject(Command *command) {
    READ_CLASS(id, type);
    jdwp_put_id(command->out, id);
    return JDWP_OK;
}

JdwpError serve_ClassObjectReference_ReflectedType(Command *command) {
    READ_CLASS(id, type);
    return command_put_type(command, id);
}

JdwpError serve_ClassType_Superclass(Command *command) {
    READ_CLASS(id, type);
    jdwp_put_id(command->out, type.tag == JDWP_TYPE_INTERFACE ? 0 : type.super);
    return JDWP_OK;
}

JdwpError serve_ReferenceType_SourceFile(Command *command) {
    READ_CLASS(id, type);
    command_put_name(command, type.source_file);
    return type.source_file ? JDWP_OK : JDWP_ERROR_ABSENT_INFORMATION;
}

JdwpError serve_ReferenceType_SourceDebugExtension(Command *command) {
    READ_CLASS(id, type);
    JdwpBytes text = type.debug_extension;
    if (!text.length) {
        return JDWP_ERROR_ABSENT_INFORMATION;
    }
    command_put_name(command, arena_string(command->call.arena, text.bytes, text.length));
    return JDWP_OK;
}

static bool has_class_file(const TargetClass *type) {
    return type->signature[0] == 'L';
}

JdwpError serve_ReferenceType_ClassFileVersion(Command *command) {
    READ_CLASS(id, type);
    jdwp_put_int(command->out, type.major_version);
    jdwp_put_int(command->out, type.minor_version);
    return has_class_file(&type) ? JDWP_OK : JDWP_ERROR_ABSENT_INFORMATION;
}

JdwpError serve_ReferenceType_ConstantPool(Command *command) {
    READ_CLASS(id, type);
    if (!has_class_file(&type)) {
        return JDWP_ERROR_ABSENT_INFORMATION;
    }
    TargetPool pool = {0};
    ASK(constant_pool, id, &pool);
    jdwp_put_int(command->out, pool.count);
    jdwp_put_bytes(command->out, pool.bytes.bytes, pool.bytes.length);
    return JDWP_OK;
}

/* vdb reads the members of such a class, since preparing it would change the program. */
static JdwpError require_prepared(const Command *command, const TargetClass *type) {
    bool is_prepared = !has_class_file(type) || type->status & JDWP_CLASS_PREPARED;
    return is_prepared || command->session->knows_vitro ? JDWP_OK : JDWP_ERROR_CLASS_NOT_PREPARED;
}

JdwpError serve_ReferenceType_Interfaces(Command *command) {
    READ_CLASS(id, type);
    JDWP_TRY(require_prepared(command, &type));
    command_put_ids(command, &type.interfaces);
    return JDWP_OK;
}

typedef JdwpError ListMembers(TargetCall *call, JdwpId class_id, TargetMembers *out);

static JdwpError put_members(Command *command, ListMembers *list, bool with_generic) {
    READ_CLASS(id, type);
    JDWP_TRY(require_prepared(command, &type));
    TargetMembers members = {0};
    JDWP_TRY(list(&command->call, id, &members));
    int32_t count = 0;
    jdwp_put_int(command->out, count);
    VECTOR_EACH (member, &members) {
        if (member->is_removed) {
            continue;
        }
        jdwp_patch_int(command->out, 0, ++count);
        jdwp_put_id(command->out, member->id);
        command_put_name(command, member->name);
        command_put_name(command, member->descriptor);
        if (with_generic) {
            command_put_name(command, member->generic_signature);
        }
        jdwp_put_int(command->out,
                     member->modifiers | (member->modifiers & ACC_SYNTHETIC ? SYNTHETIC_MARK : 0));
    }
    return JDWP_OK;
}

JdwpError serve_ReferenceType_Fields(Command *command) {
    return put_members(command, command->operations->fields, false);
}

JdwpError serve_ReferenceType_FieldsWithGeneric(Command *command) {
    return put_members(command, command->operations->fields, true);
}

JdwpError serve_ReferenceType_Methods(Command *command) {
    return put_members(command, command->operations->methods, false);
}

JdwpError serve_ReferenceType_MethodsWithGeneric(Command *command) {
    return put_members(command, command->operations->methods, true);
}

JdwpError serve_ReferenceType_GetValues(Command *command) {
    READ_CLASS(id, type);
    return command_get_fields(command, 0);
}

JdwpError serve_ClassType_SetValues(Command *command) {
    READ_CLASS(id, type);
    JDWP_TRY(require_prepared(command, &type));
    return command_set_fields(command, 0);
}

JdwpError serve_ReferenceType_Instances(Command *command) {
    READ_CLASS(id, type);
    int32_t limit = jdwp_read_int(&command->in);
    if (limit < 0) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    HeapFilter filter = {JDWP_SPACE_ALL, .live_only = true, .counts_weak = true, .class_id = id};
    HeapPage page = {0};
    JDWP_TRY(query_objects(&command->call, filter, 0, limit ? limit : INT32_MAX, &page));
    command_put_values(command, &page.objects);
    return JDWP_OK;
}

JdwpError serve_ArrayType_NewInstance(Command *command) {
    READ_CLASS(id, type);
    int32_t length = jdwp_read_int(&command->in);
    if (type.tag != JDWP_TYPE_ARRAY || length < 0) {
        return length < 0 ? JDWP_ERROR_INVALID_LENGTH : JDWP_ERROR_INVALID_ARRAY;
    }
    JdwpValue array = {.tag = JDWP_TAG_ARRAY};
    TELL(new_array, id, length, &array.bits);
    jdwp_put_value(command->out, array);
    return JDWP_OK;
}

/* Directly nested and named: Outer$Inner and Outer$1Local, but not Outer$1 or Outer$A$B. */
static bool is_nested_in(const char *outer, const char *inner) {
    size_t stem = strlen(outer) - 1;
    if (strncmp(outer, inner, stem) != 0 || inner[stem] != '$') {
        return false;
    }
    const char *name = inner + stem + 1;
    name += strspn(name, "0123456789");
    return *name != ';' && !strchr(name, '$');
}

JdwpError serve_ReferenceType_NestedTypes(Command *command) {
    READ_CLASS(id, outer);
    TargetIds classes = {0};
    ASK(classes, 0, NULL, &classes);
    int32_t count = 0;
    jdwp_put_int(command->out, count);
    VECTOR_EACH (candidate, &classes) {
        TargetClass inner = {0};
        ASK(describe_class, *candidate, &inner);
        if (inner.loader == outer.loader && is_nested_in(outer.signature, inner.signature)) {
            JDWP_TRY(command_put_type(command, *candidate));
            jdwp_patch_int(command->out, 0, ++count);
        }
    }
    return JDWP_OK;
}

/* Only a hidden class, or an array of one, has a dot in its signature. */
static bool is_hidden(const TargetClass *type) {
    return strchr(type->signature, '.');
}

/* The null loader is the boot loader, which sees just the classes that it defined. */
JdwpError serve_ClassLoaderReference_VisibleClasses(Command *command) {
    JdwpReader ahead = command->in;
    JdwpId loader = jdwp_read_id(&ahead);
    JDWP_TRY(loader ? command_object(command, JDWP_TAG_CLASS_LOADER, &loader, &(TargetObject){0})
                    : JDWP_OK);
    TargetIds classes = {0};
    ASK(classes, loader, NULL, &classes);
    int32_t count = 0;
    jdwp_put_int(command->out, count);
    VECTOR_EACH (id, &classes) {
        TargetClass type = {0};
        ASK(describe_class, *id, &type);
        if ((loader || !type.loader) && !is_hidden(&type)) {
            JDWP_TRY(command_put_type(command, *id));
            jdwp_patch_int(command->out, 0, ++count);
        }
    }
    return JDWP_OK;
}

static JdwpError read_module(Command *command, JdwpBytes *name, JdwpId *loader) {
    JdwpId module = jdwp_read_id(&command->in);
    JdwpError error = command->operations->describe_module(&command->call, module, name, loader);
    return error == JDWP_ERROR_INVALID_OBJECT ? JDWP_ERROR_INVALID_MODULE : error;
}

JdwpError serve_ModuleReference_Name(Command *command) {
    JdwpBytes name = {0};
    JDWP_TRY(read_module(command, &name, &(JdwpId){0}));
    jdwp_put_bytes(command->out, name.bytes, name.length);
    return JDWP_OK;
}

JdwpError serve_ModuleReference_ClassLoader(Command *command) {
    JdwpId loader = 0;
    JDWP_TRY(read_module(command, &(JdwpBytes){0}, &loader));
    jdwp_put_id(command->out, loader);
    return JDWP_OK;
}

JdwpError serve_VitroCode_ResolvedConstants(Command *command) {
    READ_CLASS(id, type);
    TargetConstants constants = {0};
    ASK(resolved_constants, id, &constants);
    jdwp_put_int(command->out, (int32_t)constants.count);
    VECTOR_EACH (constant, &constants) {
        jdwp_put_int(command->out, constant->index);
        command_put_name(command, constant->text);
    }
    return JDWP_OK;
}

JdwpError serve_VitroCode_ClassInfo(Command *command) {
    READ_CLASS(id, type);
    TargetLayout layout = {0};
    ASK(class_layout, id, &layout);
    jdwp_put_int(command->out, (int32_t)layout.instance_size);
    jdwp_put_string(command->out, layout.origin);
    jdwp_put_int(command->out, (int32_t)layout.method_table.count);
    VECTOR_EACH (method, &layout.method_table) {
        jdwp_put_id(command->out, method->class_id);
        jdwp_put_id(command->out, method->id);
    }
    return JDWP_OK;
}
