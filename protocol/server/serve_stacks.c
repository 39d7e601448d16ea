/* Vitro's commands about whole stacks: those of all threads at once, and those that led to one. */
#include "protocol/server/command.h"
#include "protocol/support/table.h"

typedef struct Stack {
    uint32_t frame_count;
    uint32_t listed; /* the innermost ones */
    int32_t index;   /* in the reply */
    JdwpLocation frames[];
} Stack;

typedef struct Stacks {
    Table by_hash; /* a hash, or the next free key after it -> Stack */
    VECTOR(Stack *) all;
    uint32_t limit; /* of the frames listed */
    Stack *latest;  /* room for the one being read */
} Stacks;

enum { NO_STACK = -1, MOST_LISTED_FRAMES = 1024 };

static size_t size_of(uint32_t listed) {
    return sizeof(Stack) + listed * sizeof(JdwpLocation);
}

static bool are_equal(const Stack *first, const Stack *second) {
    bool equal = first->frame_count == second->frame_count;
    for (uint32_t i = 0; equal && i < first->listed; i++) {
        equal = first->frames[i].method == second->frames[i].method &&
                first->frames[i].offset == second->frames[i].offset;
    }
    return equal;
}

static uint64_t hash_of(const Stack *stack) {
    uint64_t hash = stack->frame_count;
    for (uint32_t i = 0; i < stack->listed; i++) {
        uint64_t place[] = {stack->frames[i].method, (uint64_t)stack->frames[i].offset};
        hash = hash_bytes_seeded(place, sizeof place, hash);
    }
    return hash;
}

static int32_t index_of(Stacks *stacks, const Stack *wanted, Arena *arena) {
    uint64_t key = hash_of(wanted) >> 1 | 1;
    Stack *held;
    while ((held = table_get(&stacks->by_hash, key)) && !are_equal(held, wanted)) {
        key++;
    }
    if (!held) {
        held = arena_copy(arena, wanted, size_of(wanted->listed));
        held->index = (int32_t)stacks->all.count;
        VECTOR_PUSH_IN(arena, &stacks->all, held);
        table_put(&stacks->by_hash, key, held);
    }
    return held->index;
}

static JdwpError read_stack(Command *command, JdwpId thread, uint32_t limit, Stack *stack) {
    stack->frame_count = 0;
    ASK(frame_count, thread, &stack->frame_count);
    stack->listed = SMALLER(stack->frame_count, limit);
    for (uint32_t depth = 0; depth < stack->listed; depth++) {
        TargetFrame frame = {0};
        ASK(frame, thread, depth, &frame);
        stack->frames[depth] = frame.location;
        stack->frames[depth].method = frame.is_obsolete ? 0 : frame.location.method;
    }
    return JDWP_OK;
}

static JdwpError put_thread(Command *command, JdwpId id, uint32_t unlisted, Stacks *stacks) {
    TargetThread thread = {0};
    ASK(describe_thread, id, &thread);
    bool has_stack = stacks->limit && thread.suspend_count &&
                     read_stack(command, id, stacks->limit, stacks->latest) == JDWP_OK;
    jdwp_put_id(command->out, id);
    jdwp_put_bytes(command->out, thread.name.bytes, thread.name.length);
    jdwp_put_long(command->out, thread.serial);
    jdwp_put_byte(command->out, thread.is_virtual);
    jdwp_put_int(command->out, (int32_t)thread.status);
    jdwp_put_int(command->out,
                 has_stack ? index_of(stacks, stacks->latest, command->call.arena) : NO_STACK);
    jdwp_put_int(command->out, (int32_t)unlisted);
    return JDWP_OK;
}

static JdwpError put_threads(Command *command, uint32_t most_alike, Stacks *stacks) {
    TargetIds platform = {0};
    TargetVirtualThreads virtual = {0};
    ASK(threads, &platform);
    ASK(virtual_threads, most_alike, &virtual);
    jdwp_put_int(command->out, (int32_t)(platform.count + virtual.count));
    VECTOR_EACH (id, &platform) {
        JDWP_TRY(put_thread(command, *id, 0, stacks));
    }
    VECTOR_EACH (each, &virtual) {
        JDWP_TRY(put_thread(command, each->thread, each->unlisted, stacks));
    }
    return JDWP_OK;
}

static void put_locations(Buffer *out, const JdwpLocation *locations, size_t count) {
    jdwp_put_int(out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        jdwp_put_location(out, locations[i]);
    }
}

JdwpError serve_Vitro_AllStacks(Command *command) {
    uint32_t limit = (uint32_t)jdwp_read_int(&command->in);
    uint32_t most_alike = (uint32_t)jdwp_read_int(&command->in);
    if (limit > MOST_LISTED_FRAMES || !most_alike) {
        return JDWP_ERROR_INVALID_LENGTH;
    }
    Stacks stacks = {.limit = limit, .latest = arena_allocate(command->call.arena, size_of(limit))};
    JdwpError error = put_threads(command, most_alike, &stacks);
    table_free(&stacks.by_hash);
    jdwp_put_int(command->out, (int32_t)stacks.all.count);
    VECTOR_EACH (stack, &stacks.all) {
        jdwp_put_int(command->out, (int32_t)(*stack)->frame_count);
        put_locations(command->out, (*stack)->frames, (*stack)->listed);
    }
    return error;
}

JdwpError serve_Vitro_Handovers(Command *command) {
    JdwpId thread;
    JDWP_TRY(command_object(command, JDWP_TAG_THREAD, &thread, &(TargetObject){0}));
    TargetHandovers handovers = {0};
    TELL(handovers, thread, &handovers);
    jdwp_put_int(command->out, (int32_t)handovers.count);
    VECTOR_EACH (handover, &handovers) {
        jdwp_put_byte(command->out, handover->kind);
        jdwp_put_byte(command->out, handover->is_shared);
        jdwp_put_byte(command->out, handover->is_cut);
        put_locations(command->out, handover->frames.items, handover->frames.count);
    }
    return JDWP_OK;
}
