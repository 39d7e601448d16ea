/* The VirtualMachine command set. */
#include <string.h>

#include "protocol/heap/queries.h"
#include "protocol/server/command.h"
#include "protocol/server/outbox.h"
#include "protocol/support/table.h"
#include "protocol/support/unicode.h"

enum { JDWP_MINOR = 0, ID_KINDS = 5 };

/* Capabilities are numbered by their place in the reply. */
enum {
    FIRST_CAPABILITIES = 7,
    DEFINED_CAPABILITIES = 21,
    ALL_CAPABILITIES = 32,
    CAN_REDEFINE_CLASSES = 7,
    CAN_ADD_METHOD = 8,
    CAN_REDEFINE_WITHOUT_RESTRICTION = 9,
    CAN_POP_FRAMES = 10,
    CAN_FORCE_EARLY_RETURN = 20,
};

JdwpError serve_VirtualMachine_Version(Command *command) {
    TargetInfo info = {0};
    ASK(info, &info);
    jdwp_put_string(
        command->out,
        arena_format(command->call.arena,
                     "Java Debug Wire Protocol version %d.%d\nJVM version %s (Vitro %s)",
                     server_jdwp_version(&info), JDWP_MINOR, info.java_version, VITRO_VERSION));
    jdwp_put_int(command->out, server_jdwp_version(&info));
    jdwp_put_int(command->out, JDWP_MINOR);
    jdwp_put_string(command->out, info.java_version);
    jdwp_put_string(command->out, command->control ? "Vitro" : "Vitro dump");
    return JDWP_OK;
}

typedef enum ClassDetail { WITH_STATUS, WITH_SIGNATURE, WITH_GENERIC } ClassDetail;

static JdwpError put_classes(Command *command, const char *signature, ClassDetail detail) {
    TargetIds classes = {0};
    ASK(classes, 0, signature, &classes);
    jdwp_put_int(command->out, (int32_t)classes.count);
    VECTOR_EACH (id, &classes) {
        TargetClass type = {0};
        ASK(describe_class, *id, &type);
        jdwp_put_byte(command->out, type.tag);
        jdwp_put_id(command->out, *id);
        if (detail >= WITH_SIGNATURE) {
            command_put_name(command, type.signature);
        }
        if (detail >= WITH_GENERIC) {
            command_put_name(command, type.generic_signature);
        }
        jdwp_put_int(command->out, type.status);
    }
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_ClassesBySignature(Command *command) {
    JdwpBytes text = jdwp_read_bytes(&command->in);
    AUTO_BUFFER Buffer signature = {0};
    utf8_convert(&signature, text.bytes, text.length, UTF8_MODIFIED);
    return put_classes(command, buffer_text(&signature), WITH_STATUS);
}

JdwpError serve_VirtualMachine_AllClasses(Command *command) {
    return put_classes(command, NULL, WITH_SIGNATURE);
}

JdwpError serve_VirtualMachine_AllClassesWithGeneric(Command *command) {
    return put_classes(command, NULL, WITH_GENERIC);
}

JdwpError serve_VirtualMachine_AllThreads(Command *command) {
    TargetInfo info = {0};
    TargetIds platform = {0};
    TargetVirtualThreads virtual = {0};
    ASK(info, &info);
    ASK(threads, &platform);
    if (info.lists_virtual_threads) {
        ASK(virtual_threads, TARGET_EVERY_THREAD, &virtual);
    }
    command_put_ids(command, &platform);
    VECTOR_EACH (each, &virtual) {
        jdwp_put_id(command->out, each->thread);
    }
    jdwp_patch_int(command->out, 0, (int32_t)(platform.count + virtual.count));
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_AllModules(Command *command) {
    TargetIds modules = {0};
    ASK(modules, &modules);
    command_put_ids(command, &modules);
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_TopLevelThreadGroups(Command *command) {
    TargetGroup root = {0};
    ASK(describe_group, 0, &root);
    command_put_ids(command, &root.groups);
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_Dispose(Command *command) {
    command->session->is_ending = true;
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_Exit(Command *command) {
    command->session->exit_status = jdwp_read_int(&command->in);
    command->session->exits = true;
    return serve_VirtualMachine_Dispose(command);
}

JdwpError serve_VirtualMachine_IDSizes(Command *command) {
    for (int kind = 0; kind < ID_KINDS; kind++) {
        jdwp_put_int(command->out, JDWP_ID_SIZE);
    }
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_Suspend(Command *command) {
    return command->control ? command->control->suspend(&command->call, 0) : JDWP_OK;
}

JdwpError serve_VirtualMachine_Resume(Command *command) {
    return command->control->resume(&command->call, 0);
}

JdwpError serve_VirtualMachine_CreateString(Command *command) {
    JdwpId string = 0;
    TELL(new_string, jdwp_read_bytes(&command->in), &string);
    jdwp_put_id(command->out, string);
    return JDWP_OK;
}

static JdwpError put_capabilities(Command *command, int count) {
    uint32_t needs_live = 1U << CAN_REDEFINE_CLASSES | 1U << CAN_ADD_METHOD | 1U << CAN_POP_FRAMES |
                          1U << CAN_FORCE_EARLY_RETURN;
    uint32_t lacking = 1U << CAN_REDEFINE_WITHOUT_RESTRICTION | (command->control ? 0 : needs_live);
    for (int capability = 0; capability < count; capability++) {
        jdwp_put_byte(command->out,
                      capability < DEFINED_CAPABILITIES && !(lacking >> capability & 1));
    }
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_Capabilities(Command *command) {
    return put_capabilities(command, FIRST_CAPABILITIES);
}

JdwpError serve_VirtualMachine_CapabilitiesNew(Command *command) {
    return put_capabilities(command, ALL_CAPABILITIES);
}

JdwpError serve_VirtualMachine_ClassPaths(Command *command) {
    TargetInfo info = {0};
    ASK(info, &info);
    jdwp_put_string(command->out, info.directory);
    size_t count_position = command->out->length;
    int32_t count = 0;
    jdwp_put_int(command->out, count);
    for (const char *entry = *info.class_path ? info.class_path : NULL; entry; count++) {
        const char *end = strchrnul(entry, ':');
        jdwp_put_bytes(command->out, entry, (size_t)(end - entry));
        entry = *end ? end + 1 : NULL;
    }
    jdwp_patch_int(command->out, count_position, count);
    jdwp_put_int(command->out, 0); /* modules replaced the boot class path */
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_DisposeObjects(Command *command) {
    for (size_t left = jdwp_read_count(&command->in); left && command->control; left--) {
        JdwpId object = jdwp_read_id(&command->in);
        command->control->release(&command->call, object, jdwp_read_int(&command->in));
    }
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_HoldEvents(Command *command) {
    outbox_hold_events(command->session->outbox, true);
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_ReleaseEvents(Command *command) {
    outbox_hold_events(command->session->outbox, false);
    return JDWP_OK;
}

JdwpError serve_VirtualMachine_RedefineClasses(Command *command) {
    size_t count;
    JDWP_TRY(command_count(command, &count));
    TargetDefinition *definitions = ARENA_ARRAY(command->call.arena, TargetDefinition, count);
    for (size_t i = 0; i < count; i++) {
        TargetClass type;
        JDWP_TRY(command_class(command, &definitions[i].class_id, &type));
        definitions[i].class_file = jdwp_read_bytes(&command->in);
    }
    return command->control->redefine(&command->call, definitions, count);
}

JdwpError serve_VirtualMachine_SetDefaultStratum(Command *command) {
    if (command->control) {
        command->control->set_stratum(&command->call,
                                      jdwp_read_string(&command->in, command->call.arena));
    }
    return JDWP_OK;
}

/* One pass over the heap, however many classes are asked about. */
JdwpError serve_VirtualMachine_InstanceCounts(Command *command) {
    size_t count = jdwp_read_count(&command->in);
    HeapHistogram histogram = {0};
    if (count) {
        HeapFilter filter = {JDWP_SPACE_ALL, .live_only = true, .counts_weak = true};
        JDWP_TRY(query_histogram(&command->call, filter, &histogram));
    }
    Table tallies = {0};
    VECTOR_EACH (row, &histogram) {
        table_put(&tallies, row->class_id, &row->tally);
    }
    jdwp_put_int(command->out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        JdwpId class_id = jdwp_read_id(&command->in);
        const TargetTally *tally = class_id ? table_get(&tallies, class_id) : NULL;
        jdwp_put_long(command->out, tally ? tally->count : 0);
    }
    table_free(&tallies);
    return JDWP_OK;
}
