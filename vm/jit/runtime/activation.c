/* Reading and changing compiled frames: the compiler's half of the walker. */
#include "vm/jit/runtime/activation.h"

#include "vm/heap/spaces.h"
#include "vm/interp/probe.h"
#include "vm/jit/jit.h"
#include "vm/jit/runtime/virtual_objects.h"
#include "vm/runtime/call.h"

_Static_assert(PROBE_ENTRY == -1, "record_bci");

bool activation_at(Activation *activation, Frame *run, void **stack) {
    void *address = *stack;
    if (address == stubs.entered) {
        return false;
    }
    if (address == stubs.deoptimized) {
        address = ((PendingDeopt *)stack[1])->return_address;
    }
    Code *code = code_at_address(address);
    *activation = (Activation){run, stack, code, code_safepoint(code, address)};
    return true;
}

bool activation_innermost(Activation *activation, const Thread *thread) {
    Frame *run = thread->frame;
    return run && run->kind == FRAME_COMPILED &&
           activation_at(activation, run, run->compiled[RUN_STACK]);
}

bool activation_advance(Activation *activation, const Thread *thread) {
    Frame *run = activation->run;
    if (run && activation_at(activation, run, activation_caller(activation))) {
        return true;
    }
    for (run = run ? run->caller : thread->frame; run; run = run->caller) {
        if (run->kind == FRAME_COMPILED &&
            activation_at(activation, run, run->compiled[RUN_STACK])) {
            return true;
        }
    }
    return false;
}

PendingDeopt *activation_schedule_deopt(const Activation *activation) {
    if (!activation_pending_deopt(activation)) {
        PendingDeopt *pending = activation->stack[1] = allocate_zeroed(sizeof(PendingDeopt));
        pending->return_address = *activation->stack;
        *activation->stack = stubs.deoptimized;
    }
    return activation->stack[1];
}

void activation_free_pending_deopt(const Activation *activation) {
    PendingDeopt *pending = activation_pending_deopt(activation);
    if (pending) {
        VECTOR_FREE(&pending->writes);
        free(pending->objects);
        free(pending);
    }
}

static void add_elided_entries(Thread *thread, const Activation *activation, Waiter *waiter) {
    EACH_RECORD(record, activation) {
        unsigned first = record_length(activation, record) - record->monitor_count;
        for (unsigned i = 0; i < record->monitor_count; i++) {
            if (record_elides(record, i)) {
                monitor_add_entry(thread, activation_read(activation, record, first + i).object,
                                  waiter);
            }
        }
    }
}

void jit_discard_frames(Thread *thread, Frame *run, Waiter *waiter) {
    Activation activation;
    for (void **stack = run->compiled[RUN_STACK]; activation_at(&activation, run, stack);
         stack = activation_caller(&activation)) {
        add_elided_entries(thread, &activation, waiter);
        activation_free_pending_deopt(&activation);
    }
}

void jit_deoptimize_thread(Thread *target) {
    EACH_ACTIVATION(activation, target) {
        activation_schedule_deopt(&activation);
    }
}

void jit_deoptimize_top_frame(Thread *target) {
    Activation activation;
    if (activation_innermost(&activation, target) && !activation.safepoint->is_call) {
        activation_schedule_deopt(&activation);
    }
}

Method *jit_skip_crashed_frame(Thread *thread, const void *context) {
    const Code *code = code_at_address(machine_program_counter(context));
    if (!code) {
        return NULL;
    }
    thread->frame->compiled[RUN_STACK] = machine_stack_pointer(context) + code->frame_size;
    return code->body->method;
}

/* Only a frame that has called a service keeps anything in registers. */
static Value *place_of(const Activation *activation, Location location) {
    Value *stack = (Value *)activation->stack;
    return location < FIRST_SLOT ? stack - SAVED_WORDS + location
                                 : stack + 1 + (location - FIRST_SLOT);
}

static DeferredWrite *find_write(const Activation *activation, const FrameRecord *record,
                                 int32_t slot) {
    PendingDeopt *pending = activation_pending_deopt(activation);
    for (size_t i = 0; pending && i < pending->writes.count; i++) {
        DeferredWrite *write = &pending->writes.items[i];
        if (write->record == record && write->slot == slot) {
            return write;
        }
    }
    return NULL;
}

Value activation_value_at(const Activation *activation, Location location) {
    if (location < FIRST_CONSTANT) {
        return *place_of(activation, location);
    }
    const FrameConstant *constant = &activation->code->constants[location - FIRST_CONSTANT];
    return constant->owner ? (Value){.object = *constant->root} : (Value){.j = constant->bits};
}

Location activation_location(const Activation *activation, const FrameRecord *record,
                             unsigned index) {
    return find_write(activation, record, (int32_t)index) ? NOWHERE : record->locations[index];
}

Value activation_read(const Activation *activation, const FrameRecord *record, unsigned index) {
    const DeferredWrite *write = find_write(activation, record, (int32_t)index);
    Location location = record->locations[index];
    if (write || location == NOWHERE) {
        return write ? write->value : (Value){0};
    }
    return location_is_virtual(location)
               ? (Value){.object = virtual_object_at(activation, location)}
               : activation_value_at(activation, location);
}

unsigned activation_marks(const Activation *activation, const FrameRecord *record) {
    const DeferredWrite *write = find_write(activation, record, -1);
    bool was_replaced = activation->code->loop_bci >= 0 && !record->caller;
    return write          ? write->value.i
           : was_replaced ? activation->run->flags & (FRAME_MARKS | FRAME_USES_RESERVE)
                          : 0;
}

/* Whether deoptimising the frame will read the location. */
static bool is_recorded(const Activation *activation, Location location) {
    EACH_RECORD(record, activation) {
        for (unsigned i = 0; i < record_length(activation, record); i++) {
            Location own = record->locations[i];
            bool reads = own == location || (location_is_virtual(own) &&
                                             virtual_object_needs(activation, own, location));
            if (reads && !find_write(activation, record, (int32_t)i)) {
                return true;
            }
        }
    }
    return false;
}

static void visit_changes(const Activation *activation, PendingDeopt *pending,
                          RootVisitor *visitor) {
    VECTOR_EACH (write, &pending->writes) {
        if (write->is_object && write->value.object) {
            visitor->visit(visitor, &write->value.object);
        }
    }
    for (unsigned i = 0; pending->objects && i < activation->code->virtual_count; i++) {
        if (pending->objects[i] && is_recorded(activation, FIRST_VIRTUAL + i)) {
            visitor->visit(visitor, &pending->objects[i]);
        }
    }
}

/* A frame that is to deoptimise runs no more of its code, so what it has cached, or what a debugger
   has replaced, keeps nothing alive. Null and stand-ins lie outside the heap. */
static void visit_frame(const Activation *activation, RootVisitor *visitor) {
    PendingDeopt *pending = activation_pending_deopt(activation);
    const uint16_t *references = activation->code->records + activation->safepoint->references;
    for (unsigned i = 1; i <= references[0]; i++) {
        Value *place = place_of(activation, references[i]);
        if (is_in_heap(place->object) && (!pending || is_recorded(activation, references[i]))) {
            visitor->visit(visitor, &place->object);
        }
    }
    if (pending) {
        visit_changes(activation, pending, visitor);
    }
}

size_t jit_visit_references(UNUSED Thread *thread, Frame *run, RootVisitor *visitor) {
    size_t count = 0;
    Activation activation;
    for (void **stack = run->compiled[RUN_STACK]; activation_at(&activation, run, stack);
         stack = activation_caller(&activation)) {
        visit_frame(&activation, visitor);
        count++;
    }
    return count;
}

/* ---- Cursors ---- */

enum { CURSOR_STACK, CURSOR_CODE, CURSOR_SAFEPOINT, CURSOR_RECORD };

static Activation activation_of(const FrameCursor *cursor) {
    return (Activation){cursor->frame, cursor->compiled[CURSOR_STACK],
                        cursor->compiled[CURSOR_CODE], cursor->compiled[CURSOR_SAFEPOINT]};
}

static const FrameRecord *record_of(const FrameCursor *cursor) {
    return cursor->compiled[CURSOR_RECORD];
}

static bool move_to(FrameCursor *cursor, const Activation *activation, uint32_t place) {
    const FrameRecord *record = activation_record(activation, place);
    cursor->compiled[CURSOR_STACK] = activation->stack;
    cursor->compiled[CURSOR_CODE] = activation->code;
    cursor->compiled[CURSOR_SAFEPOINT] = (void *)activation->safepoint;
    cursor->compiled[CURSOR_RECORD] = (void *)record;
    cursor->body = record_body(activation, record);
    cursor->method = cursor->body->method;
    cursor->bci = LARGER(record_bci(record), 0);
    cursor->tier = record->caller ? TIER_INLINED : TIER_COMPILED;
    return true;
}

static bool move_to_frame(FrameCursor *cursor, void **stack) {
    Activation activation;
    return activation_at(&activation, cursor->frame, stack) &&
           move_to(cursor, &activation, activation.safepoint->record);
}

bool jit_frame_first(FrameCursor *cursor) {
    return move_to_frame(cursor, cursor->frame->compiled[RUN_STACK]);
}

bool jit_frame_next(FrameCursor *cursor) {
    Activation activation = activation_of(cursor);
    uint32_t caller = record_of(cursor)->caller;
    return caller ? move_to(cursor, &activation, caller)
                  : move_to_frame(cursor, activation_caller(&activation));
}

bool jit_frame_is_entering(const FrameCursor *cursor) {
    return record_bci(record_of(cursor)) == PROBE_ENTRY;
}

static const Kind *kinds_of(const FrameCursor *cursor) {
    return frame_map_at(cursor->body, cursor->bci, NULL, NULL)->kinds;
}

bool jit_frame_build_objects(const FrameCursor *cursor) {
    Activation activation = activation_of(cursor);
    return virtual_objects_build(cursor->thread, &activation);
}

static inline Value read_cell(const FrameCursor *cursor, unsigned index) {
    Activation activation = activation_of(cursor);
    if (UNLIKELY(location_is_virtual(record_of(cursor)->locations[index]))) {
        virtual_objects_build(cursor->thread, &activation);
    }
    return activation_read(&activation, record_of(cursor), index);
}

static inline TypedValue read_typed(const FrameCursor *cursor, Kind kind, unsigned index) {
    bool has_value = kind != KIND_UNSET && kind != KIND_UPPER;
    return (TypedValue){kind, has_value ? read_cell(cursor, index) : (Value){0}};
}

static TypedValue typed_value(const FrameCursor *cursor, unsigned index) {
    return read_typed(cursor, kinds_of(cursor)[index], index);
}

TypedValue jit_frame_slot(const FrameCursor *cursor, unsigned slot) {
    return slot < cursor->body->max_slots ? typed_value(cursor, slot) : (TypedValue){0};
}

TypedValue jit_frame_operand(const FrameCursor *cursor, unsigned index) {
    return index < record_of(cursor)->depth ? typed_value(cursor, cursor->body->max_slots + index)
                                            : (TypedValue){0};
}

unsigned jit_frame_read_cells(const FrameCursor *cursor, TypedValue *cells) {
    const FrameRecord *record = record_of(cursor);
    const Kind *kinds = kinds_of(cursor);
    unsigned count = cursor->body->max_slots + record->depth;
    for (unsigned index = 0; index < count; index++) {
        cells[index] = read_typed(cursor, kinds[index], index);
    }
    return count;
}

unsigned jit_frame_operand_count(const FrameCursor *cursor) {
    return record_of(cursor)->depth;
}

Object *jit_frame_monitor(const FrameCursor *cursor, unsigned index) {
    const FrameRecord *record = record_of(cursor);
    unsigned place = cursor->body->max_slots + record->depth + index;
    return index < record->monitor_count ? read_cell(cursor, place).object : NULL;
}

Class *jit_frame_constant_owner(const FrameCursor *cursor, unsigned *next) {
    Activation activation = activation_of(cursor);
    const FrameRecord *record = record_of(cursor);
    unsigned length = record_length(&activation, record);
    while (*next < length) {
        Location location = record->locations[(*next)++];
        Class *owner = location < FIRST_CONSTANT || location >= FIRST_VIRTUAL
                           ? NULL
                           : activation.code->constants[location - FIRST_CONSTANT].owner;
        if (owner) {
            return owner;
        }
    }
    return record->caller ? NULL : virtual_objects_class(&activation, (*next)++ - length);
}

size_t jit_frame_size(const FrameCursor *cursor) {
    return record_of(cursor)->caller ? 0 : activation_of(cursor).code->frame_size + sizeof(void *);
}

bool jit_frame_is_outermost(const FrameCursor *cursor) {
    Activation activation = activation_of(cursor);
    return !record_of(cursor)->caller && *activation_caller(&activation) == stubs.entered;
}

static void defer_write(const FrameCursor *cursor, DeferredWrite write) {
    Activation activation = activation_of(cursor);
    PendingDeopt *pending = activation_schedule_deopt(&activation);
    DeferredWrite *earlier = find_write(&activation, write.record, write.slot);
    if (earlier) {
        *earlier = write;
    } else {
        VECTOR_PUSH(&pending->writes, write);
    }
}

void jit_frame_set_slot(const FrameCursor *cursor, unsigned slot, Value value) {
    defer_write(cursor, (DeferredWrite){record_of(cursor), (int32_t)slot,
                                        kind_is_object(kinds_of(cursor)[slot]), value});
}

void jit_frame_set_marks(const FrameCursor *cursor, unsigned flags) {
    defer_write(cursor, (DeferredWrite){record_of(cursor), -1, false, {.i = (int32_t)flags}});
}

unsigned jit_frame_marks(const FrameCursor *cursor) {
    Activation activation = activation_of(cursor);
    return activation_marks(&activation, record_of(cursor));
}
