/* Computes `context`: the selected frame's source, bytecode, slots and operands, and which of them
   the program changed when it last ran. */
#include "debugger/commands/describe.h"
#include "debugger/commands/report.h"
#include "debugger/mirror/flow.h"

enum { LINES_AROUND = 2, INSTRUCTIONS_BEFORE = 2, INSTRUCTIONS_SHOWN = 6 };

static void list_nearby_instructions(cJSON *list, CodeLocation here) {
    OffsetList earlier = {0};
    for (uint32_t bci = 0; bci <= here.bci; bci += instruction_at(here.method, bci).length) {
        SCRATCH_PUSH(&earlier, bci);
    }
    uint32_t bci = earlier.items[earlier.count - SMALLER(earlier.count, INSTRUCTIONS_BEFORE + 1)];
    for (int shown = 0; shown < INSTRUCTIONS_SHOWN && bci < method_code(here.method).length;
         shown++) {
        cJSON *entry = append_object(list);
        put_flag(entry, "current", bci == here.bci);
        bci += describe_instruction(entry, (CodeLocation){here.method, bci});
    }
}

static bool same_cell(Cell a, Cell b) {
    return a.kind == b.kind && a.value.type == b.value.type &&
           datum_to_wire(a.value).bits == datum_to_wire(b.value).bits;
}

/* The cells from `fresh` up count as changed even if they hold what they held. */
static void mark_changes(const cJSON *list, CellList now, CellList before, size_t fresh) {
    size_t i = 0;
    for (cJSON *entry = list->child; entry; entry = entry->next, i++) {
        put_flag(entry, "changed",
                 i >= fresh || i >= before.count || !same_cell(now.items[i], before.items[i]));
    }
}

/* Whether just one instruction has run, and has pushed its result. */
static bool pushed_result(CodeLocation before, CodeLocation now) {
    Bytecode instruction = instruction_at(before.method, before.bci);
    const char *pushed = strchr(opcode_info[instruction.opcode].effect, '>');
    return now.bci == before.bci + instruction.length && pushed && pushed[1];
}

void describe_context(cJSON *into, Shell *shell) {
    StackFrame frame = session_frame(&shell->session);
    CodeLocation here = frame.location;
    describe_frame(put_object(into, "frame"), &frame);
    int32_t line = location_line(here);
    const SourceFile *file = session_source_at(&shell->session, here);
    cJSON *lines = put_list(into, "lines");
    if (file) {
        list_source_lines(lines, file, line - LINES_AROUND, line + LINES_AROUND, line);
    }
    if (here.bci < 0 || method_code(here.method).length == 0) {
        return;
    }
    list_nearby_instructions(put_list(into, "instructions"), here);
    const Snapshot *before = &shell->before;
    bool comparable = before->thread == frame.thread && before->location.method == here.method &&
                      before->depth == thread_depth(frame.debuggee, frame.thread) - frame.index;
    CellList slots = frame_slots(&frame);
    list_slots(put_list(into, "slots"), &frame, slots, BRIEF);
    mark_changes(item_at(into, "slots"), slots, comparable ? before->slots : slots, SIZE_MAX);
    if (frame.debuggee->is_vitro) {
        CellList operands = frame_operands(&frame);
        list_operands(put_list(into, "operands"), frame.debuggee, operands, BRIEF);
        mark_changes(item_at(into, "operands"), operands, comparable ? before->operands : operands,
                     comparable && pushed_result(before->location, here) ? operands.count - 1
                                                                         : SIZE_MAX);
    }
}
