#include "protocol/server/parked_roots.h"

#include <string.h>

/* The thread refers to its continuation, that to the frames' values, and those to the object. */
enum { LINKS_FROM_THREAD = 3 };

static int32_t place_of(const TargetValues *values, JdwpId object) {
    VECTOR_EACH (value, values) {
        if (jdwp_tag_is_object(value->tag) && value->bits == object) {
            return (int32_t)(value - values->items);
        }
    }
    return -1;
}

/* Outermost first: the library's frames on top only repeat what the program has passed them. */
static bool find_holder(TargetCall *call, JdwpId object, TargetRoot *root) {
    const TargetOperations *target = call->target->operations;
    uint32_t depth = 0;
    target->frame_count(call, root->thread, &depth);
    while (depth-- > 0) {
        TargetFrameValues values = {0};
        target->frame_values(call, root->thread, depth, &values);
        int32_t slot = place_of(&values.slots, object);
        root->kind = slot >= 0 ? JDWP_ROOT_SLOT : JDWP_ROOT_OPERAND;
        root->slot = slot >= 0 ? slot : place_of(&values.operands, object);
        root->depth = (int32_t)depth;
        if (root->slot >= 0) {
            return true;
        }
    }
    return false;
}

static const char *subject_text(Arena *arena, const TargetRoot *root, const TargetMethod *method,
                                int64_t offset) {
    if (root->kind == JDWP_ROOT_OPERAND) {
        return arena_format(arena, "operand %d", root->slot);
    }
    VECTOR_EACH (variable, &method->variables) {
        if (variable->slot == root->slot &&
            (uint64_t)(offset - variable->start) < variable->length) {
            return arena_format(arena, "local %s (slot %d)", variable->name, root->slot);
        }
    }
    return arena_format(arena, "slot %d", root->slot);
}

static const char *dotted_name(Arena *arena, const char *signature) {
    char *name = arena_string(arena, signature + 1, strcspn(signature + 1, ";"));
    for (char *slash = name; (slash = strchr(slash, '/'));) {
        *slash = '.';
    }
    return name;
}

static JdwpError describe(TargetCall *call, TargetRoot *root) {
    const TargetOperations *target = call->target->operations;
    Arena *arena = call->arena;
    TargetThread thread = {0};
    TargetFrame frame = {0};
    TargetMethod method = {0};
    TargetClass class = {0};
    JDWP_TRY(target->describe_thread(call, root->thread, &thread));
    JDWP_TRY(target->frame(call, root->thread, (uint32_t)root->depth, &frame));
    JDWP_TRY(target->describe_method(call, frame.location.method, &method));
    JDWP_TRY(target->describe_class(call, frame.location.class_id, &class));
    const char *name = thread.name.length
                           ? arena_string(arena, thread.name.bytes, thread.name.length)
                           : arena_format(arena, UNNAMED_VIRTUAL_THREAD, (long long)thread.serial);
    root->text =
        arena_format(arena, "%s of frame %d, %s.%s, in thread \"%s\"",
                     subject_text(arena, root, &method, frame.location.offset), root->depth,
                     dotted_name(arena, class.signature), method.member.name, name);
    return JDWP_OK;
}

void path_start_at_parked_frame(TargetCall *call, HeapPath *path) {
    for (size_t i = path->links.count; i-- > LINKS_FROM_THREAD;) {
        const HeapLink *thread = &path->links.items[i - LINKS_FROM_THREAD];
        TargetRoot root = {.thread = thread->object.bits};
        if (thread->object.tag == JDWP_TAG_THREAD && same_text(thread[1].via, "cont") &&
            find_holder(call, path->links.items[i].object.bits, &root) &&
            describe(call, &root) == JDWP_OK) {
            path->root = root;
            path->links.items += i;
            path->links.count -= i;
            path->links.items[0].via = "";
            return;
        }
    }
}
