#include "vm/jit/runtime/code.h"

#include <string.h>

#include "vm/host/mutex.h"
#include "vm/jit/runtime/services.h"

Mutex code_lock = MUTEX(COMPILED_CODE);
CodeList all_code;
_Atomic bool has_withdrawn_code;

#define BYTES_OF(vector) align_up((vector).count * sizeof *(vector).items, sizeof(void *))
#define COPY_TABLE(next, vector) \
    copy_table(next, (vector).items, (vector).count * sizeof *(vector).items)

static void *copy_table(char **next, const void *items, size_t size) {
    char *table = *next;
    *next += align_up(size, sizeof(void *));
    return size ? memcpy(table, items, size) : table;
}

static FrameConstant frame_constant(const Node *node) {
    if (node->kind != KIND_REFERENCE) {
        return (FrameConstant){.bits = node->bits};
    }
    return (FrameConstant){.root = node->object->handle, .owner = node->object->owner};
}

Code *code_new(const Graph *graph, MachineCode *machine_code) {
    Code *code = reallocate(NULL, sizeof(Code) + BYTES_OF(machine_code->safepoints) +
                                      BYTES_OF(machine_code->marks) + BYTES_OF(graph->records) +
                                      BYTES_OF(graph->bodies) + BYTES_OF(graph->assumptions) +
                                      graph->constants.count * sizeof(FrameConstant));
    *code = (Code){.body = graph->body,
                   .start = code_space_place(machine_code, code),
                   .size = machine_code->size,
                   .text_size = machine_code->text_size,
                   .warm_size = machine_code->warm_size,
                   .frame_size = machine_code->frame_size,
                   .loop_bci = graph->loop_bci,
                   .virtual_count = graph->virtual_count,
                   .safepoint_count = machine_code->safepoints.count,
                   .assumption_count = graph->assumptions.count,
                   .mark_count = machine_code->marks.count};
    if (!code->start) {
        free(code);
        return NULL;
    }
    char *next = (char *)(code + 1);
    code->safepoints = COPY_TABLE(&next, machine_code->safepoints);
    code->records = COPY_TABLE(&next, graph->records);
    code->bodies = COPY_TABLE(&next, graph->bodies);
    code->assumptions = COPY_TABLE(&next, graph->assumptions);
    code->marks = COPY_TABLE(&next, machine_code->marks);
    code->constants = (FrameConstant *)next;
    for (size_t i = 0; i < graph->constants.count; i++) {
        code->constants[i] = frame_constant(graph->constants.items[i]);
    }
    VECTOR_PUSH(&all_code, code);
    return code;
}

void code_publish(Code *code) {
    Compilations *compilations = code->body->compilations;
    Method *method = code->body->method;
    if (code->loop_bci >= 0) {
        code->next_loop = compilations->loops;
        compilations->loops = code;
        return;
    }
    if (compilations->code) {
        compilations->code->state = CODE_RETIRED;
        has_withdrawn_code = true;
    }
    compilations->code = code;
    __atomic_store_n(&method->compiled_entry, code->start, __ATOMIC_RELEASE);
    method->entry = ENTRY_COMPILED;
}

void code_withdraw(Code *code, CodeState state) {
    bool was_current = code->state == CODE_CURRENT;
    code->state = LARGER(code->state, state);
    has_withdrawn_code = true;
    if (!was_current) {
        return;
    }
    Compilations *compilations = code->body->compilations;
    if (code->loop_bci >= 0) {
        Code **link = &compilations->loops;
        while (*link != code) {
            link = &(*link)->next_loop;
        }
        *link = code->next_loop;
        return;
    }
    Method *method = code->body->method;
    MethodEntry compiled = ENTRY_COMPILED;
    compilations->code = NULL;
    atomic_compare_exchange_strong(&method->entry, &compiled, ENTRY_INTERPRETED);
    __atomic_store_n(&method->compiled_entry, stubs.services[SERVICE_call], __ATOMIC_RELEASE);
}

void code_free(Code *code) {
    constants_release(&code->roots);
    code_space_release(code);
    free(code);
}

const SafepointInfo *code_safepoint(const Code *code, const void *return_address) {
    uint32_t offset = (const char *)return_address - code->start;
    const SafepointInfo *safepoint = code->safepoints;
    for (uint32_t count = code->safepoint_count; count > 1; count -= count / 2) {
        safepoint += safepoint[count / 2].return_offset <= offset ? count / 2 : 0;
    }
    INVARIANT(safepoint->return_offset == offset);
    return safepoint;
}
