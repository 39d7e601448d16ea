#include "debugger/mirror/flow.h"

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

static void spread(Search *search, int32_t barrier_line) {
    while (search->pending.count > 0) {
        uint32_t bci = VECTOR_POP(&search->pending);
        if (!barrier_line || location_line((CodeLocation){search->method, bci}) != barrier_line) {
            reach_successors(search, bci, REACHED, REACHED);
        }
    }
}

/* The method's start and, if there is no exception table to lead to them, the handlers: they are
   the code that nothing else reaches. */
static OffsetList entry_points(MethodMirror *method) {
    OffsetList entries = {0};
    Search search = search_new(method);
    for (uint32_t bci = 0; bci < search.length; bci += instruction_at(method, bci).length) {
        if (!search.marks[bci]) {
            SCRATCH_PUSH(&entries, bci);
            reach(&search, bci, REACHED);
            spread(&search, 0);
        }
    }
    return entries;
}

OffsetList line_entrances(MethodMirror *method, int32_t line) {
    OffsetList starts = {0};
    LineList lines = method_lines(method);
    VECTOR_EACH (entry, &lines) {
        if (entry->line == line && (starts.count == 0 || VECTOR_LAST(&starts) != entry->bci)) {
            SCRATCH_PUSH(&starts, entry->bci);
        }
    }
    if (starts.count < 2) {
        return starts;
    }
    Search search = search_new(method);
    OffsetList entries = entry_points(method);
    VECTOR_EACH (entry, &entries) {
        reach(&search, *entry, REACHED);
    }
    spread(&search, line);
    OffsetList entrances = {0};
    VECTOR_EACH (start, &starts) {
        if (*start < search.length && search.marks[*start]) {
            SCRATCH_PUSH(&entrances, *start);
        }
    }
    return entrances.count > 0 ? entrances : starts;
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
