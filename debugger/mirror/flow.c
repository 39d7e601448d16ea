#include "debugger/mirror/flow.h"

#include "debugger/mirror/dialect.h"
#include "debugger/mirror/scopes.h"

/* A search over the instructions, in which each gets a mark; zero means not reached. */
typedef struct Search {
    MethodMirror *method;
    uint32_t length;
    uint8_t *marks;
    OffsetList pending;
} Search;

/* Where paths with different marks meet. */
enum { REACHED = 1, CONFLICT = TYPE_VOID };

Bytecode instruction_at(MethodMirror *method, uint32_t bci) {
    MethodCode code = method_code(method);
    Bytecode instruction;
    if (bci >= code.length || !bytecode_decode(code.bytes, code.length, bci, &instruction)) {
        fail("%s has no instruction at offset %u.", method_title(method), bci);
    }
    return instruction;
}

static Search search_new(MethodMirror *method) {
    uint32_t length = method_code(method).length;
    return (Search){method, length, SCRATCH_ARRAY(uint8_t, length + 1), {0}};
}

static void reach(Search *search, int64_t bci, uint8_t mark) {
    if (bci < 0 || bci >= search->length) {
        return;
    }
    uint8_t before = search->marks[bci];
    search->marks[bci] = !before || before == mark ? mark : CONFLICT;
    if (search->marks[bci] != before) {
        SCRATCH_PUSH(&search->pending, bci);
    }
}

/* `before` and `after` are the marks on either side of the instruction. */
static void reach_successors(Search *search, uint32_t bci, uint8_t before, uint8_t after) {
    Bytecode instruction = instruction_at(search->method, bci);
    if (!(opcode_info[instruction.opcode].flags & ENDS_FLOW) || instruction.opcode == OP_JSR) {
        reach(search, bci + instruction.length, after);
    }
    reach(search, instruction.target, after);
    for (uint32_t i = 0; i < instruction.case_count; i++) {
        reach(search, bytecode_case(&instruction, bci, i).target, after);
    }
    const MethodLayout *layout = method_layout(search->method);
    for (size_t i = 0; layout && i < layout->handlers.count; i++) {
        const ExceptionHandler *handler = &layout->handlers.items[i];
        if (bci >= handler->start && bci < handler->end) {
            reach(search, handler->target, before);
        }
    }
}

static bool is_among(OffsetList offsets, int64_t bci) {
    VECTOR_EACH (offset, &offsets) {
        if (*offset == bci) {
            return true;
        }
    }
    return false;
}

/* Control reaches a barrier, but does not pass it. */
static void spread(Search *search, OffsetList barriers) {
    while (search->pending.count > 0) {
        uint32_t bci = VECTOR_POP(&search->pending);
        if (!is_among(barriers, bci)) {
            reach_successors(search, bci, REACHED, REACHED);
        }
    }
}

/* The method's start and, if there is no exception table to lead to them, the handlers: they are
   the code that nothing else reaches, apart from the nops and throws with which ASM fills dead
   code. */
static OffsetList entry_points(MethodMirror *method) {
    OffsetList entries = {0};
    Search search = search_new(method);
    uint32_t end = method_layout(method) ? SMALLER(search.length, 1) : search.length;
    for (uint32_t bci = 0; bci < end; bci += instruction_at(method, bci).length) {
        Opcode opcode = instruction_at(method, bci).opcode;
        if (!search.marks[bci] && (bci == 0 || (opcode != OP_NOP && opcode != OP_ATHROW))) {
            SCRATCH_PUSH(&entries, bci);
            reach(&search, bci, REACHED);
            spread(&search, (OffsetList){0});
        }
    }
    return entries;
}

/* Adds those of `starts` that control can get to from `entries` before it gets to any other. */
static void add_first_reached(OffsetList *found, MethodMirror *method, OffsetList entries,
                              OffsetList starts) {
    Search search = search_new(method);
    VECTOR_EACH (entry, &entries) {
        reach(&search, *entry, REACHED);
    }
    spread(&search, starts);
    VECTOR_EACH (start, &starts) {
        if (*start < search.length && search.marks[*start]) {
            SCRATCH_PUSH(found, *start);
        }
    }
}

/* ecj enters a `while` loop by a jump to its test, which lies at the bottom. The test is the place,
   so that every turn stops, as it does in javac's code. */
static OffsetList without_jumps_within(MethodMirror *method, OffsetList starts) {
    OffsetList kept = {0};
    VECTOR_EACH (start, &starts) {
        Bytecode first = instruction_at(method, *start);
        if (first.opcode != OP_GOTO || first.target <= (int64_t)*start ||
            !is_among(starts, first.target)) {
            SCRATCH_PUSH(&kept, *start);
        }
    }
    return kept;
}

static bool are_in_one_copy(MethodMirror *method, const LineRun *a, const LineRun *b) {
    return a->copy == b->copy && location_inline_marker((CodeLocation){method, a->bci}) ==
                                     location_inline_marker((CodeLocation){method, b->bci});
}

/* Takes the first run out of the list, with the others of its copy, and returns their offsets. */
static OffsetList take_copy(MethodMirror *method, LineRunList *runs) {
    OffsetList starts = {0};
    LineRun first = runs->items[0];
    size_t kept = 0;
    VECTOR_EACH (run, runs) {
        if (are_in_one_copy(method, &first, run)) {
            SCRATCH_PUSH(&starts, run->bci);
        } else {
            runs->items[kept++] = *run;
        }
    }
    runs->count = kept;
    return starts;
}

OffsetList line_entrances(MethodMirror *method, SourceLine line) {
    LineRunList matching = {0};
    LineRunList runs = method_runs(method);
    VECTOR_EACH (run, &runs) {
        /* groovyc has entries at the very end of the code. */
        if (run_is_on(run, line) && run->bci < method_code(method).length) {
            SCRATCH_PUSH(&matching, *run);
        }
    }
    OffsetList entries = matching.count > 1 ? entry_points(method) : (OffsetList){0};
    OffsetList entrances = {0};
    while (matching.count > 0) {
        OffsetList starts = without_jumps_within(method, take_copy(method, &matching));
        size_t before = entrances.count;
        if (starts.count > 1) {
            add_first_reached(&entrances, method, entries, starts);
        }
        if (entrances.count == before) {
            SCRATCH_PUSH(&entrances, starts.items[0]);
        }
    }
    return entrances;
}

bool location_is_shared_tail(CodeLocation location) {
    SourceLine line = location_run(location).at;
    Search search = search_new(location.method);
    if (!line.source || location.bci >= search.length || location_starts_line(location)) {
        return false;
    }
    OffsetList starts = {0};
    LineRunList runs = method_runs(location.method);
    VECTOR_EACH (run, &runs) {
        if (same_line(run->at, line)) {
            SCRATCH_PUSH(&starts, run->bci);
        }
    }
    OffsetList entries = entry_points(location.method);
    VECTOR_EACH (entry, &entries) {
        reach(&search, *entry, REACHED);
    }
    spread(&search, starts);
    return search.marks[location.bci];
}

OffsetList method_entrances(MethodMirror *method) {
    OffsetList start = {0};
    SCRATCH_PUSH(&start, method_fresh_start(method));
    OffsetList line_starts = {0};
    LineRunList runs = method_runs(method);
    VECTOR_EACH (run, &runs) {
        SCRATCH_PUSH(&line_starts, run->bci);
    }
    OffsetList entrances = {0};
    add_first_reached(&entrances, method, start, line_starts);
    return entrances.count > 0 ? entrances : start;
}

static Type computational_type(Type type) {
    return type == TYPE_BOOLEAN || type == TYPE_CHAR || type == TYPE_BYTE || type == TYPE_SHORT
               ? TYPE_INT
               : type;
}

static Type type_on_entry(const MethodMirror *method, uint32_t slot) {
    uint32_t next = !method_is_static(method);
    if (slot < next) {
        return TYPE_REFERENCE;
    }
    EACH_PARAMETER (parameter, method->descriptor) {
        Type type = type_of_letter(*parameter);
        if (next == slot) {
            return computational_type(type);
        }
        next += type_info[type].slots;
    }
    return TYPE_VOID;
}

static Type type_after(const Bytecode *instruction, uint32_t slot, Type before) {
    static const Type stored[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_REFERENCE};
    if (instruction->opcode < OP_ISTORE || instruction->opcode > OP_ASTORE) {
        return before;
    }
    Type type = stored[instruction->opcode - OP_ISTORE];
    uint32_t first = instruction->index;
    if (first == slot) {
        return type;
    }
    bool overlaps = first < slot + type_info[before].slots && slot < first + type_info[type].slots;
    return overlaps ? TYPE_VOID : before;
}

Type location_slot_type(CodeLocation location, uint32_t slot) {
    Search search = search_new(location.method);
    if (location.bci < 0 || location.bci >= search.length) {
        return TYPE_VOID;
    }
    OffsetList entries = entry_points(location.method);
    VECTOR_EACH (entry, &entries) {
        reach(&search, *entry, type_on_entry(location.method, slot));
    }
    while (search.pending.count > 0) {
        uint32_t bci = VECTOR_POP(&search.pending);
        Bytecode instruction = instruction_at(location.method, bci);
        Type before = search.marks[bci];
        reach_successors(&search, bci, before, type_after(&instruction, slot, before));
    }
    return search.marks[location.bci] ? search.marks[location.bci] : TYPE_VOID;
}
