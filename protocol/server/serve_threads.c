/* The commands on threads and thread groups. */
#include "protocol/server/command.h"
#include "protocol/support/table.h"

static JdwpError read_thread(Command *command, JdwpId *id) {
    return command_object(command, JDWP_TAG_THREAD, id, &(TargetObject){0});
}

static JdwpError describe_thread(Command *command, TargetThread *out) {
    JdwpId id;
    JDWP_TRY(read_thread(command, &id));
    *out = (TargetThread){0};
    return command->operations->describe_thread(&command->call, id, out);
}

static bool is_alive(const TargetThread *thread) {
    return thread->status != JDWP_THREAD_NOT_STARTED && thread->status != JDWP_THREAD_ZOMBIE;
}

JdwpError serve_ThreadReference_Name(Command *command) {
    TargetThread thread;
    JDWP_TRY(describe_thread(command, &thread));
    jdwp_put_bytes(command->out, thread.name.bytes, thread.name.length);
    return JDWP_OK;
}

JdwpError serve_ThreadReference_Status(Command *command) {
    TargetThread thread;
    JDWP_TRY(describe_thread(command, &thread));
    jdwp_put_int(command->out, thread.status);
    jdwp_put_int(command->out, thread.suspend_count > 0 && is_alive(&thread));
    return JDWP_OK;
}

JdwpError serve_ThreadReference_ThreadGroup(Command *command) {
    TargetThread thread;
    JDWP_TRY(describe_thread(command, &thread));
    jdwp_put_id(command->out, thread.group);
    return JDWP_OK;
}

JdwpError serve_ThreadReference_SuspendCount(Command *command) {
    TargetThread thread;
    JDWP_TRY(describe_thread(command, &thread));
    jdwp_put_int(command->out, thread.suspend_count);
    return JDWP_OK;
}

JdwpError serve_ThreadReference_IsVirtual(Command *command) {
    TargetThread thread;
    JDWP_TRY(describe_thread(command, &thread));
    jdwp_put_byte(command->out, thread.is_virtual);
    return JDWP_OK;
}

JdwpError serve_ThreadReference_Suspend(Command *command) {
    JdwpId thread;
    JDWP_TRY(read_thread(command, &thread));
    return command->control ? command->control->suspend(&command->call, thread) : JDWP_OK;
}

JdwpError serve_ThreadReference_Resume(Command *command) {
    JdwpId thread;
    JDWP_TRY(read_thread(command, &thread));
    return command->control->resume(&command->call, thread);
}

JdwpError serve_ThreadReference_Interrupt(Command *command) {
    JdwpId thread;
    JDWP_TRY(read_thread(command, &thread));
    return command->control->interrupt(&command->call, thread);
}

JdwpError serve_ThreadReference_Stop(Command *command) {
    JdwpId thread;
    JdwpId throwable;
    JDWP_TRY(read_thread(command, &thread));
    JDWP_TRY(command_object(command, JDWP_TAG_OBJECT, &throwable, &(TargetObject){0}));
    TargetThread about = {0};
    ASK(describe_thread, thread, &about);
    /* vdb stops a virtual thread that runs too long in a call. */
    if (about.is_virtual && is_alive(&about) && !about.suspend_count &&
        !command->session->knows_vitro) {
        return JDWP_ERROR_THREAD_NOT_SUSPENDED;
    }
    return command->control->stop(&command->call, thread, throwable);
}

JdwpError serve_ThreadReference_ForceEarlyReturn(Command *command) {
    JdwpId thread;
    JDWP_TRY(read_thread(command, &thread));
    return command->control->force_return(&command->call, thread, jdwp_read_value(&command->in));
}

static JdwpError read_monitors(Command *command, TargetThreadMonitors *out) {
    JdwpId thread;
    JDWP_TRY(read_thread(command, &thread));
    *out = (TargetThreadMonitors){0};
    return command->operations->thread_monitors(&command->call, thread, out);
}

/* Each object once, however often it is locked. */
static JdwpError put_owned_monitors(Command *command, bool with_depth) {
    TargetThreadMonitors monitors;
    JDWP_TRY(read_monitors(command, &monitors));
    Table seen = {0};
    jdwp_put_int(command->out, 0);
    VECTOR_EACH (held, &monitors.held) {
        if (!table_get(&seen, held->object.bits)) {
            table_put(&seen, held->object.bits, held);
            jdwp_put_value(command->out, held->object);
            if (with_depth) {
                jdwp_put_int(command->out, held->depth);
            }
        }
    }
    jdwp_patch_int(command->out, 0, (int32_t)seen.count);
    table_free(&seen);
    return JDWP_OK;
}

JdwpError serve_ThreadReference_OwnedMonitors(Command *command) {
    return put_owned_monitors(command, false);
}

JdwpError serve_ThreadReference_OwnedMonitorsStackDepthInfo(Command *command) {
    return put_owned_monitors(command, true);
}

JdwpError serve_ThreadReference_CurrentContendedMonitor(Command *command) {
    JdwpId id;
    JDWP_TRY(read_thread(command, &id));
    TargetThreadMonitors monitors = {0};
    TargetThread thread = {0};
    ASK(thread_monitors, id, &monitors);
    ASK(describe_thread, id, &thread);
    bool is_left_out = thread.status == JDWP_THREAD_WAIT && command_has_narrow_monitors(command);
    command_put_object(command, is_left_out ? (JdwpValue){0} : monitors.contended);
    return JDWP_OK;
}

JdwpError serve_Vitro_AwaitedClass(Command *command) {
    TargetThreadMonitors monitors;
    JDWP_TRY(read_monitors(command, &monitors));
    jdwp_put_id(command->out, monitors.awaited_class);
    jdwp_put_id(command->out, monitors.initializer);
    return JDWP_OK;
}

static JdwpError describe_group(Command *command, TargetGroup *out) {
    JdwpId id;
    JDWP_TRY(command_object(command, JDWP_TAG_THREAD_GROUP, &id, &(TargetObject){0}));
    *out = (TargetGroup){0};
    return command->operations->describe_group(&command->call, id, out);
}

JdwpError serve_ThreadGroupReference_Name(Command *command) {
    TargetGroup group;
    JDWP_TRY(describe_group(command, &group));
    jdwp_put_bytes(command->out, group.name.bytes, group.name.length);
    return JDWP_OK;
}

JdwpError serve_ThreadGroupReference_Parent(Command *command) {
    TargetGroup group;
    JDWP_TRY(describe_group(command, &group));
    jdwp_put_id(command->out, group.parent);
    return JDWP_OK;
}

JdwpError serve_ThreadGroupReference_Children(Command *command) {
    TargetGroup group;
    JDWP_TRY(describe_group(command, &group));
    command_put_ids(command, &group.threads);
    command_put_ids(command, &group.groups);
    return JDWP_OK;
}
