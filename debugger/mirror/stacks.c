#include "debugger/mirror/stacks.h"

#include "debugger/mirror/debuggee.h"

/* Stacks of one depth that agree in this many frames count as equal. */
enum { FRAMES_COMPARED = 256 };

LocationList read_locations(Debuggee *debuggee, JdwpReader *reply) {
    LocationList locations = {0};
    for (size_t count = jdwp_read_count(reply); count > 0; count--) {
        CodeLocation location = location_from_wire(debuggee, jdwp_read_location(reply));
        if (location.method) {
            SCRATCH_PUSH(&locations, location);
        }
    }
    return locations;
}

static ThreadSummary read_summary(JdwpReader *reply) {
    ThreadSummary summary = {.thread = jdwp_read_id(reply)};
    summary.name = read_thread_name(reply);
    summary.serial = jdwp_read_long(reply);
    summary.is_virtual = jdwp_read_byte(reply);
    summary.status = jdwp_read_int(reply);
    summary.stack = jdwp_read_int(reply);
    summary.unlisted = (uint32_t)jdwp_read_int(reply);
    if (summary.is_virtual && !*summary.name) {
        summary.name = scratch_format(UNNAMED_VIRTUAL_THREAD, (long long)summary.serial);
    }
    return summary;
}

AllStacks threads_ask_vitro(Debuggee *debuggee, bool with_stacks, uint32_t most_alike) {
    Buffer *body = request_begin(debuggee, JDWP_Vitro_AllStacks);
    jdwp_put_int(body, with_stacks ? FRAMES_COMPARED : 0);
    jdwp_put_int(body, (int32_t)most_alike);
    JdwpReader reply = request_send(debuggee);
    AllStacks all = {0};
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        ThreadSummary summary = read_summary(&reply);
        SCRATCH_PUSH(&all.threads, summary);
    }
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        jdwp_read_int(&reply); /* the depth */
        LocationList frames = read_locations(debuggee, &reply);
        SCRATCH_PUSH(&all.stacks, frames);
    }
    VECTOR_EACH (summary, &all.threads) {
        summary->stack = (size_t)summary->stack < all.stacks.count ? summary->stack : -1;
    }
    return all;
}

static void begin_frames(Debuggee *debuggee, ObjectHandle thread, uint32_t depth) {
    Buffer *body = request_begin(debuggee, JDWP_ThreadReference_Frames);
    jdwp_put_id(body, thread);
    jdwp_put_int(body, 0);
    jdwp_put_int(body, (int32_t)SMALLER(depth, FRAMES_COMPARED));
}

/* `indexes` maps a stack's hash to its index plus one. */
static int32_t add_stack(Debuggee *debuggee, ObjectHandle thread, AllStacks *all, Table *indexes) {
    uint64_t hash = thread_depth(debuggee, thread);
    begin_frames(debuggee, thread, (uint32_t)hash);
    JdwpReader reply = request_send(debuggee);
    LocationList frames = {0};
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        jdwp_read_id(&reply);
        CodeLocation location = location_from_wire(debuggee, jdwp_read_location(&reply));
        uint64_t place[] = {(uintptr_t)location.method, (uint64_t)location.bci};
        hash = hash_bytes_seeded(place, sizeof place, hash);
        if (location.method) {
            SCRATCH_PUSH(&frames, location);
        }
    }
    if (!table_get(indexes, hash | 1)) {
        SCRATCH_PUSH(&all->stacks, frames);
        table_put(indexes, hash | 1, (void *)all->stacks.count);
    }
    return (int32_t)(uintptr_t)table_get(indexes, hash | 1) - 1;
}

static AllStacks ask_names(Debuggee *debuggee, ThreadList threads) {
    AllStacks all = {0};
    VECTOR_EACH (thread, &threads) {
        ThreadSummary summary = {*thread, thread_name(debuggee, *thread), .stack = -1};
        SCRATCH_PUSH(&all.threads, summary);
    }
    return all;
}

AllStacks threads_ask_each(Debuggee *debuggee, ThreadList threads, bool with_stacks) {
    threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_Name);
    if (!with_stacks) {
        return ask_names(debuggee, threads);
    }
    threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_Status);
    if (debuggee_has_virtual_threads(debuggee)) {
        threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_IsVirtual);
    }
    threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_FrameCount);
    VECTOR_EACH (thread, &threads) {
        TRY(begin_frames(debuggee, *thread, thread_depth(debuggee, *thread));
            request_ahead(debuggee));
    }
    AllStacks all = ask_names(debuggee, threads);
    Table indexes = {0};
    VECTOR_EACH (summary, &all.threads) {
        summary->status = thread_status(debuggee, summary->thread);
        summary->is_virtual = thread_is_virtual(debuggee, summary->thread);
        TRY(summary->stack = add_stack(debuggee, summary->thread, &all, &indexes));
    }
    table_free(&indexes);
    return all;
}

ThreadList threads_of_summaries(AllStacks all) {
    ThreadList threads = {0};
    VECTOR_EACH (summary, &all.threads) {
        SCRATCH_PUSH(&threads, summary->thread);
    }
    return threads;
}
