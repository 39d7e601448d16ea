#include "vm/replay/step_back.h"

#include "vm/replay/script.h"
#include "vm/replay/timeline.h"

/* ---- Lines ---- */

typedef struct LineStart {
    int64_t offset;
    int32_t line;
} LineStart;

typedef VECTOR(LineStart) LineTable;

/* By method. An id means the same method at all times. */
static Table line_tables;

static const LineTable *lines_of(Process *present, JdwpLocation location) {
    static const LineTable none;
    LineTable *table = location.method ? table_get(&line_tables, location.method) : NULL;
    if (table || !location.method) {
        return table ? table : &none;
    }
    AUTO_RELEASE Arena arena = {0};
    Buffer *body = process_begin(present, JDWP_Method_LineTable);
    jdwp_put_id(body, location.class_id);
    jdwp_put_id(body, location.method);
    JdwpPacket reply = process_ask(present, &arena);
    jdwp_read_long(&reply.body); /* the range of its code */
    jdwp_read_long(&reply.body);
    table = allocate_zeroed(sizeof *table);
    for (size_t left = reply.error ? 0 : jdwp_read_count(&reply.body); left; left--) {
        int64_t offset = jdwp_read_long(&reply.body);
        VECTOR_PUSH(table, (LineStart){offset, jdwp_read_int(&reply.body)});
    }
    table_put(&line_tables, location.method, table);
    return table;
}

/* -1 if it has none. */
static int32_t line_at(const LineTable *table, int64_t offset) {
    LineStart found = {-1, -1};
    VECTOR_EACH (start, table) {
        found = start->offset <= offset && start->offset >= found.offset ? *start : found;
    }
    return found.line;
}

/* ---- Steps ---- */

JdwpError step_back_begin(StepBack *step, Standing *request, Process *present) {
    const JdwpModifier *plan = standing_modifier(request, JDWP_MODIFIER_STEP);
    *step = (StepBack){.request = request,
                       .present = present,
                       .thread = plan->thread,
                       .by_line = plan->number == JDWP_STEP_LINE,
                       .depth = plan->second_number};
    AUTO_RELEASE Arena arena = {0};
    jdwp_put_id(process_begin(present, BACK_END_HEIGHTS), step->thread);
    JdwpPacket reply = process_ask(present, &arena);
    step->height = (uint32_t)jdwp_read_int(&reply.body);
    step->resolution = (uint32_t)jdwp_read_int(&reply.body);
    if (step->height == 0 && present->position.phase == PHASE_END) {
        step->thread = timeline_first_thread();
        return JDWP_OK;
    }
    return reply.error;
}

/* A thread that has no frames left steps back into whatever it ran last. */
static uint32_t highest_frame(const StepBack *step) {
    if (step->depth == JDWP_STEP_INTO || step->height == 0) {
        return INT32_MAX;
    }
    return step->depth == JDWP_STEP_OUT ? step->height - 1 : step->height;
}

void step_back_put_trace(const StepBack *step, Buffer *script) {
    size_t start = script_begin(script, BACK_END_TRACE);
    jdwp_put_id(script, step->thread);
    jdwp_put_int(script, (int32_t)highest_frame(step));
    jdwp_put_int(script, (int32_t)step->resolution);
    size_t count_position = script->length;
    int32_t count = 0;
    jdwp_put_int(script, count);
    VECTOR_EACH (modifier, &step->request->modifiers) {
        bool excludes = modifier->kind == JDWP_MODIFIER_CLASS_EXCLUDE;
        if (excludes || modifier->kind == JDWP_MODIFIER_CLASS_MATCH) {
            jdwp_put_byte(script, excludes);
            jdwp_put_bytes(script, modifier->text.bytes, modifier->text.length);
            jdwp_patch_int(script, count_position, ++count);
        }
    }
    jdwp_put_id(script, step->thread); /* for its birth */
    jdwp_end_packet(script, start);
}

static StepVerdict move_to(StepBack *step, const Hit *instruction, bool ends) {
    step->candidate = instruction;
    step->height = instruction->height;
    return ends ? STEP_ENDS_AT : STEP_REACHES;
}

/* The line table usually shows that a line starts here. That saves finding the instruction before,
   which may be a call that ran for long. */
static StepVerdict judge_by_line(StepBack *step, const Hit *instruction) {
    const LineTable *lines = lines_of(step->present, instruction->location);
    int64_t offset = instruction->location.offset;
    int32_t line = line_at(lines, offset);
    if (line < 0) {
        step->height = SMALLER(step->height, instruction->height);
        return STEP_IGNORES;
    }
    const Hit *later = step->candidate;
    if (later && instruction->height <= later->height &&
        (instruction->height < later->height ||
         instruction->location.method != later->location.method ||
         line != line_at(lines, later->location.offset))) {
        return STEP_ENDED;
    }
    bool is_caller = !later && instruction->height < step->height;
    return move_to(step, instruction, is_caller || line != line_at(lines, offset - 1));
}

StepVerdict step_back_judge(StepBack *step, const Hit *instruction) {
    if (instruction->kind == BACK_END_HIT_BIRTH) {
        return step->candidate ? STEP_ENDED : STEP_RUNS_OUT;
    }
    if (instruction->height > highest_frame(step)) {
        return STEP_IGNORES;
    }
    if (step->by_line && step->depth != JDWP_STEP_OUT) {
        return judge_by_line(step, instruction);
    }
    return move_to(step, instruction, true);
}
