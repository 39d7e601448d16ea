/* Vitro's own commands about the whole target and its memory. */
#include "protocol/server/command.h"

JdwpError serve_Vitro_Hello(Command *command) {
    TargetInfo info = {0};
    ASK(info, &info);
    command->session->knows_vitro = true;
    jdwp_put_int(command->out, JDWP_VITRO_REVISION);
    jdwp_put_int(command->out, info.pid);
    jdwp_put_byte(command->out, !command->control);
    jdwp_put_byte(command->out, command->control || info.has_full_heap);
    jdwp_put_id(command->out, info.thread);
    command_put_object(command, info.exception);
    jdwp_put_string(command->out, info.note);
    return JDWP_OK;
}

/* Its work is done while it waits in the inbox, where a long command's progress check sees it. */
JdwpError serve_Vitro_Cancel(UNUSED Command *command) {
    return JDWP_OK;
}

static void put_areas(Buffer *out, const TargetArea *areas, size_t count) {
    jdwp_put_int(out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        jdwp_put_string(out, areas[i].name);
        jdwp_put_long(out, (int64_t)areas[i].used);
        jdwp_put_long(out, (int64_t)areas[i].capacity);
    }
}

JdwpError serve_Vitro_Memory(Command *command) {
    TargetMemory memory = {0};
    ASK(memory, &memory);
    put_areas(command->out, memory.areas.items, memory.areas.count);
    jdwp_put_int(command->out, (int32_t)memory.stacks.count);
    VECTOR_EACH (stack, &memory.stacks) {
        jdwp_put_id(command->out, stack->thread);
        jdwp_put_long(command->out, (int64_t)stack->used);
        jdwp_put_long(command->out, (int64_t)stack->limit);
        jdwp_put_int(command->out, stack->depth);
    }
    return JDWP_OK;
}

JdwpError serve_Vitro_Dump(Command *command) {
    const char *path = jdwp_read_string(&command->in, command->call.arena);
    JdwpId thread = jdwp_read_id(&command->in);
    const char *written = NULL;
    TELL(dump, path, thread, jdwp_read_byte(&command->in), &written);
    jdwp_put_string(command->out, written);
    return JDWP_OK;
}

static void put_collections(Buffer *out, TargetCollections collections) {
    jdwp_put_long(out, (int64_t)collections.count);
    jdwp_put_long(out, (int64_t)collections.total_nanoseconds);
    jdwp_put_long(out, (int64_t)collections.longest_nanoseconds);
}

JdwpError serve_VitroHeap_Spaces(Command *command) {
    TargetHeap heap = {0};
    ASK(heap, &heap);
    put_areas(command->out, heap.spaces.items, heap.spaces.count);
    put_collections(command->out, heap.minor);
    put_collections(command->out, heap.full);
    return JDWP_OK;
}
