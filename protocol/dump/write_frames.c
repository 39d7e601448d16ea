/* The records of a thread's frames. */
#include "protocol/dump/writing.h"

enum {
    /* So many frames at each end of a stack are not packed. */
    PLAIN_FRAMES = 1024,
    RECENT_OBJECTS = 256,
};

/* What frames have in common, worked out once for the thread. */
typedef struct WrittenSite {
    const char *json;
    VECTOR(Type) types; /* of the values that its frames store */
    bool has_references;
    RunShape *shape;
    uint32_t shape_record; /* the depth at which the record with that shape begins */
} WrittenSite;

typedef struct Stack {
    Writer *writer;
    JdwpId thread;
    uint32_t count;
    uint32_t depth; /* of the next frame */
    Run run;
    Arena arena;
    VECTOR(WrittenSite) sites; /* by number */
    TargetIds *reached;
    JdwpId recent[RECENT_OBJECTS]; /* some that this record has added to `reached` */
} Stack;

static void put_tags(Stack *stack, WrittenSite *site, Buffer *json, const char *key,
                     const TargetValues *values) {
    put_open(json, key, '"');
    VECTOR_EACH (value, values) {
        buffer_append_byte(json, jdwp_tag_is_object(value->tag) ? JDWP_TAG_OBJECT : value->tag);
        Type type = dump_stored_type(value->tag);
        if (type != TYPE_VOID) {
            VECTOR_PUSH_IN(&stack->arena, &site->types, type);
            site->has_references |= type == TYPE_REFERENCE;
        }
    }
    put_close(json, '"');
}

static WrittenSite describe_site(Stack *stack) {
    Writer *writer = stack->writer;
    TargetFrame previous = {0};
    TargetFrame frame = {0};
    TargetFrameValues values = {0};
    TargetMethod method = {0};
    INVARIANT(!stack->depth || ASK(writer, frame, stack->thread, stack->depth - 1, &previous));
    INVARIANT(ASK(writer, frame, stack->thread, stack->depth, &frame) &&
              ASK(writer, frame_values, stack->thread, stack->depth, &values) &&
              ASK(writer, describe_method, frame.location.method, &method));
    write_code(writer, frame.location.class_id);
    const char *class_name = write_class(writer, frame.location.class_id)->name;

    WrittenSite site = {0};
    AUTO_BUFFER Buffer json = {0};
    put_text(&json, "name",
             arena_format(&writer->passing, "%s.%s", class_name, method.member.name));
    put_number(&json, "method", (int64_t)frame.location.method);
    put_number(&json, "bci", frame.location.offset);
    put_number(&json, "tier", frame.tier);
    put_number(&json, "size", frame.size);
    put_number(&json, "step", (int64_t)(frame.address - previous.address));
    if (frame.is_obsolete) {
        put_value(&json, "obsolete", TYPE_BOOLEAN, true);
    }
    put_tags(stack, &site, &json, "slots", &values.slots);
    put_tags(stack, &site, &json, "operands", &values.operands);
    site.json = arena_string(&stack->arena, json.bytes, json.length);
    return site;
}

/* Gives it a shape in the present record. */
static const WrittenSite *find_site(Stack *stack, uint32_t number) {
    if (number == stack->sites.count) {
        VECTOR_PUSH_IN(&stack->arena, &stack->sites, describe_site(stack));
    }
    WrittenSite *site = &stack->sites.items[number];
    Run *run = &stack->run;
    if (!site->shape || site->shape_record != stack->depth - run->count) {
        site->shape = run_shape(run, &number, sizeof number, site->types.count, &(bool){0});
        site->shape_record = stack->depth - run->count;
        put_open(&run->shapes, NULL, '{');
        buffer_append_text(&run->shapes, site->json);
        put_close(&run->shapes, '}');
    }
    return site;
}

/* A recursion mostly passes the same few objects on. */
static void note_objects(Stack *stack, const WrittenSite *site, const uint64_t *values) {
    for (size_t i = 0; i < site->types.count; i++) {
        JdwpId *recent = &stack->recent[values[i] % RECENT_OBJECTS];
        if (site->types.items[i] == TYPE_REFERENCE && values[i] && *recent != values[i]) {
            VECTOR_PUSH(stack->reached, *recent = values[i]);
        }
    }
}

static bool is_packed_at(const Stack *stack, uint32_t depth) {
    return depth >= PLAIN_FRAMES && stack->count - depth > PLAIN_FRAMES;
}

static void finish_record(Stack *stack) {
    Writer *writer = stack->writer;
    put_number(writer_begin_run(writer, &stack->run, "frames"), "thread", (int64_t)stack->thread);
    run_finish(&stack->run, &writer->lines, "sites", "frames");
    stack->run.is_packed = is_packed_at(stack, stack->depth);
    memset(stack->recent, 0, sizeof stack->recent);
    arena_release(&writer->passing);
}

static bool write_frame(void *context, uint32_t site_number, const uint64_t *values) {
    Stack *stack = context;
    Run *run = &stack->run;
    const WrittenSite *site = find_site(stack, site_number);
    run_begin_entry(run);
    run_put(run, run->leading, NULL, &(uint64_t){site->shape->index}, 1);
    run_put(run, site->shape->columns, site->types.items, values, site->types.count);
    run_end_entry(run);
    if (site->has_references) {
        note_objects(stack, site, values);
    }
    if (++stack->depth == stack->count || run_is_full(run) ||
        is_packed_at(stack, stack->depth) != run->is_packed) {
        finish_record(stack);
    }
    return !stack->writer->lines.error;
}

void write_frames(Writer *writer, JdwpId thread, uint32_t count, TargetIds *reached) {
    Stack stack = {writer, thread, count, .reached = reached};
    if (count) {
        writer->request->scanner.frames(thread, write_frame, &stack);
    }
    run_free(&stack.run);
    arena_release(&stack.arena);
}
