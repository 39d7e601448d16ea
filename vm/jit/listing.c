/* A method's machine code as text, for a debugger. */
#include "vm/jit/jit.h"
#include "vm/jit/runtime/code.h"

static void list_code(const Code *code, Arena *arena, TargetListing *listing) {
    uint32_t marks_passed = 0;
    size_t length;
    for (size_t offset = 0; offset < code->text_size; offset += length) {
        const char *address = code->start + offset;
        const char *text = machine_disassemble(arena, address, code->text_size - offset, &length);
        while (marks_passed < code->mark_count && code->marks[marks_passed].offset <= offset) {
            marks_passed++;
        }
        int32_t bci = marks_passed ? code->marks[marks_passed - 1].bci : -1;
        VECTOR_PUSH_IN(arena, listing, (TargetInstruction){(uintptr_t)address, bci, text});
    }
}

static const Code *best_code(const Body *body) {
    const Compilations *compilations = body ? body->compilations : NULL;
    return !compilations ? NULL : compilations->code ? compilations->code : compilations->loops;
}

void jit_list_code(const Body *body, Arena *arena, TargetListing *listing) {
    mutex_lock(&code_lock);
    const Code *code = best_code(body);
    if (code) {
        list_code(code, arena, listing);
    }
    mutex_unlock(&code_lock);
}

bool jit_has_code(const Body *body) {
    return best_code(body);
}
