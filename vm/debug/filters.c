#include "vm/debug/filters.h"

#include <string.h>

#include "protocol/bytecode/bytecode.h"
#include "protocol/support/unicode.h"
#include "vm/classfile/attributes.h"
#include "vm/debug/back_end/off_record.h"
#include "vm/debug/back_end/run.h"
#include "vm/debug/condition.h"
#include "vm/debug/ids.h"
#include "vm/debug/placed.h"
#include "vm/debug/source_map.h"
#include "vm/debug/threads.h"
#include "vm/heap/heap.h"
#include "vm/library/thread_fields.h"
#include "vm/link/handlers.h"
#include "vm/link/link.h"
#include "vm/runtime/exception.h"

/* Conditions come here millions of times a second, and clearing the whole record would cost as much
   as evaluating one. */
void occurrence_begin(Occurrence *occurrence, Thread *thread) {
    occurrence->thread = thread;
    memset(&occurrence->class, 0, sizeof *occurrence - offsetof(Occurrence, class));
    if (frame_first(&occurrence->frame, thread)) {
        occurrence->class = occurrence->frame.method->holder;
    } else {
        occurrence->frame = (FrameCursor){0};
    }
}

/* Loading a catch clause's class ahead of the program would change a history. */
static int32_t find_handler(const Occurrence *occurrence, Body *body, unsigned bci) {
    return off_record_is_needed() ? exception_foresee_handler(*occurrence->object, body, bci)
                                  : exception_find_handler(occurrence->thread, body, bci);
}

void occurrence_find_catch(Occurrence *occurrence) {
    if (occurrence->knows_catch || !occurrence->frame.method) {
        return;
    }
    occurrence->knows_catch = true;
    FrameCursor frame = occurrence->frame;
    do {
        if (frame.body && frame.body->handler_count && frame.bci >= 0) {
            occurrence->handler = find_handler(occurrence, frame.body, (unsigned)frame.bci);
            occurrence->catcher = occurrence->handler >= 0 ? frame.body : NULL;
        }
    } while (!occurrence->catcher && frame_next(&frame));
}

/* ---- Preparing ---- */

static JdwpError prepare_object(JdwpId id, Filter *filter) {
    Object *object;
    JDWP_TRY(ids_object(id, &object));
    filter->object = heap_new_weak(object);
    return JDWP_OK;
}

static JdwpError prepare_thread(JdwpId id, Filter *filter) {
    JDWP_TRY(threads_retain(id, &(DebugThread *){0}));
    return prepare_object(id, filter);
}

/* Only a breakpoint needs an instruction there; elsewhere a wrong offset just never matches. */
static JdwpError prepare_location(JdwpLocation location, bool is_breakpoint, Filter *filter) {
    JDWP_TRY(ids_class(location.class_id, &filter->class));
    Body *body;
    JDWP_TRY(ids_body(location.method, &filter->method, &body));
    filter->old_body = body ? location.method : 0;
    body = body ? body : filter->method->body;
    filter->class = filter->method->holder;
    filter->index = (int32_t)location.offset;
    bool is_start =
        body && location.offset >= 0 && location.offset < body->code_length &&
        bytecode_start_of(body->code, body->code_length, (uint32_t)filter->index) == filter->index;
    return is_start || !is_breakpoint ? JDWP_OK : JDWP_ERROR_INVALID_LOCATION;
}

static JdwpError prepare_field(const JdwpModifier *modifier, Filter *filter) {
    JDWP_TRY(ids_class(modifier->class_id, &filter->class));
    JDWP_TRY(ids_field(modifier->field, &filter->field));
    filter->class = filter->field->holder;
    filter->field->debug = filter->field; /* for good: it only makes JNI ask who watches */
    return JDWP_OK;
}

static JdwpError prepare_element(const JdwpModifier *modifier, Filter *filter) {
    JDWP_TRY(prepare_object(modifier->object, filter));
    const Object *array = *filter->object;
    if (!class_is_array(object_class(array))) {
        return JDWP_ERROR_INVALID_ARRAY;
    }
    filter->flag = object_class(array)->element_type;
    return filter->index >= 0 && filter->index < array_length(array) ? JDWP_OK
                                                                     : JDWP_ERROR_INVALID_INDEX;
}

/* See BACK_END_SET_REQUEST. The frame is marked when the watch first meets it. */
static JdwpError prepare_local_by_height(const JdwpModifier *modifier, Filter *filter) {
    JDWP_TRY(ids_method(modifier->location.method, &filter->method));
    JDWP_TRY(prepare_object(modifier->thread, filter));
    filter->class = filter->method->holder;
    filter->depth = modifier->number;
    filter->index = modifier->second_number;
    filter->is_for_any_frame = true;
    FrameCursor frame;
    if (threads_find_frame(modifier->thread, 0, &frame) == JDWP_OK &&
        frame_seek_height(&frame, (uint32_t)filter->depth) && frame.method == filter->method) {
        frame_mark(&frame, FRAME_REPORT_EXIT);
    }
    return JDWP_OK;
}

static JdwpError prepare_local(const JdwpModifier *modifier, Filter *filter) {
    if (modifier->location.method) {
        return prepare_local_by_height(modifier, filter);
    }
    FrameCursor frame;
    JDWP_TRY(threads_retain(modifier->thread, &(DebugThread *){0}));
    JDWP_TRY(threads_find_frame(modifier->thread, (uint32_t)modifier->number, &frame));
    if (!frame.body) {
        return JDWP_ERROR_OPAQUE_FRAME;
    }
    filter->method = frame.method;
    filter->class = frame.method->holder;
    filter->depth = (int32_t)frame_height(&frame);
    filter->index = modifier->second_number;
    if ((uint32_t)filter->index >= frame.body->max_slots) {
        return JDWP_ERROR_INVALID_SLOT;
    }
    frame_mark(&frame, FRAME_REPORT_EXIT);
    return prepare_object(modifier->thread, filter);
}

static const char *prepare_pattern(Arena *arena, JdwpBytes text) {
    AUTO_BUFFER Buffer pattern = {0};
    utf8_convert(&pattern, text.bytes, text.length, UTF8_MODIFIED);
    return arena_string(arena, buffer_text(&pattern), pattern.length);
}

JdwpError filter_prepare(TargetCall *call, Request *request, const JdwpModifier *modifier,
                         Filter *filter) {
    *filter = (Filter){.kind = modifier->kind,
                       .remaining = modifier->number,
                       .index = modifier->number,
                       .depth = modifier->second_number,
                       .flag = modifier->flag,
                       .uncaught = modifier->second_flag};
    switch (modifier->kind) {
    case JDWP_MODIFIER_THREAD_ONLY:
    case JDWP_MODIFIER_STEP:
        return prepare_thread(modifier->thread, filter);
    case JDWP_MODIFIER_INSTANCE_ONLY:
        return modifier->object ? prepare_object(modifier->object, filter) : JDWP_OK;
    case JDWP_MODIFIER_EXCEPTION_ONLY:
        return modifier->class_id ? ids_class(modifier->class_id, &filter->class) : JDWP_OK;
    case JDWP_MODIFIER_CLASS_ONLY:
        return ids_class(modifier->class_id, &filter->class);
    case JDWP_MODIFIER_LOCATION_ONLY:
        return prepare_location(modifier->location, request->kind == JDWP_EVENT_BREAKPOINT, filter);
    case JDWP_MODIFIER_FIELD_ONLY:
        return prepare_field(modifier, filter);
    case JDWP_MODIFIER_ELEMENT_ONLY:
        return prepare_element(modifier, filter);
    case JDWP_MODIFIER_LOCAL_ONLY:
        return prepare_local(modifier, filter);
    case JDWP_MODIFIER_CLASS_MATCH:
    case JDWP_MODIFIER_CLASS_EXCLUDE:
    case JDWP_MODIFIER_SOURCE_NAME_MATCH:
        filter->pattern = prepare_pattern(&request->arena, modifier->text);
        return JDWP_OK;
    case JDWP_MODIFIER_PLACED_CONDITIONS:
        placed_prepare(modifier, filter);
        return JDWP_OK;
    case JDWP_MODIFIER_CONDITION:
    case JDWP_MODIFIER_PRINT:
        return condition_prepare(call, request, modifier->text, &filter->expression);
    default:
        return JDWP_OK;
    }
}

/* ---- Matching ---- */

/* An internal name has slashes for dots, and a hidden class's has a dot for its slash. */
static char as_dotted(char letter) {
    return letter == '/' ? '.' : letter == '.' ? '/' : letter;
}

/* A pattern is exact, or has one star at its start or at its end. */
static bool pattern_matches(const char *pattern, const char *name, size_t length, bool is_class) {
    size_t size = strlen(pattern);
    bool any_start = size && pattern[0] == '*';
    bool any_end = size && !any_start && pattern[size - 1] == '*';
    size -= any_start || any_end;
    if (any_start || any_end ? length < size : length != size) {
        return false;
    }
    name += any_start ? length - size : 0;
    pattern += any_start;
    for (size_t i = 0; i < size; i++) {
        if (pattern[i] != (is_class ? as_dotted(name[i]) : name[i])) {
            return false;
        }
    }
    return true;
}

static bool passes_class_filter(const Filter *filter, Class *class, const char *signature) {
    if (filter->kind == JDWP_MODIFIER_CLASS_ONLY) {
        return class && class_is_subtype(class, filter->class);
    }
    bool matches =
        class ? pattern_matches(filter->pattern, class->name->text, class->name->length, true)
              : signature &&
                    pattern_matches(filter->pattern, signature + 1, strlen(signature) - 2, true);
    return matches == (filter->kind == JDWP_MODIFIER_CLASS_MATCH);
}

static bool is_class_filter(const Filter *filter) {
    return filter->kind >= JDWP_MODIFIER_CLASS_ONLY && filter->kind <= JDWP_MODIFIER_CLASS_EXCLUDE;
}

/* Such a filter must also see what the later ones would refuse. */
static bool counts(const Filter *filter) {
    return filter->kind == JDWP_MODIFIER_COUNT || filter->kind == JDWP_MODIFIER_SKIP;
}

bool filters_admit_caught(const Request *request) {
    VECTOR_EACH (filter, &request->filters) {
        if (counts(filter) || filter->expression) {
            break;
        }
        if (filter->kind == JDWP_MODIFIER_EXCEPTION_ONLY && !filter->flag) {
            return false;
        }
    }
    return true;
}

bool filters_admit_class(const Request *request, Class *class) {
    VECTOR_EACH (filter, &request->filters) {
        if (counts(filter)) {
            break;
        }
        if (is_class_filter(filter) && !passes_class_filter(filter, class, NULL)) {
            return false;
        }
    }
    return true;
}

static bool has_source_named(const Class *class, const char *pattern) {
    AUTO_RELEASE Arena arena = {0};
    for (const char **name = source_map_files(class, &arena); *name; name++) {
        if (pattern_matches(pattern, *name, strlen(*name), false)) {
            return true;
        }
    }
    const Symbol *file = attribute_symbol(class->attributes, "SourceFile");
    return file && pattern_matches(pattern, file->text, file->length, false);
}

/* As on HotSpot, an occurrence that has no instance passes. */
static bool passes_instance(const Request *request, const Filter *filter,
                            const Occurrence *occurrence) {
    const FrameCursor *frame = &occurrence->frame;
    const Object *instance = NULL;
    if (occurrence->field || request->kind == JDWP_EVENT_PROMOTION) {
        instance = handle_get(occurrence->object);
    } else if (frame->method && !method_is_static(frame->method)) {
        TypedValue receiver = frame_slot(frame, 0);
        instance = kind_is_object(receiver.kind) ? receiver.value.object : NULL;
    }
    return !instance || instance == handle_get(filter->object);
}

static bool passes_exception(const Filter *filter, Occurrence *occurrence) {
    if (filter->class && !object_is_instance(*occurrence->object, filter->class)) {
        return false;
    }
    if (!filter->flag == !filter->uncaught) {
        return filter->uncaught;
    }
    occurrence_find_catch(occurrence);
    return (occurrence->catcher != NULL) == (filter->flag != 0);
}

static bool passes_count(Request *request, Filter *filter) {
    if (atomic_fetch_sub(&filter->remaining, 1) != 1) {
        return false;
    }
    request->is_over = true;
    return true;
}

static bool passes(Request *request, Filter *filter, Occurrence *occurrence, Match *match) {
    switch (filter->kind) {
    case JDWP_MODIFIER_COUNT:
        return passes_count(request, filter);
    case JDWP_MODIFIER_SKIP:
        if (atomic_fetch_sub(&filter->remaining, 1) > 0) {
            request->hits++;
            return false;
        }
        return true;
    case JDWP_MODIFIER_THREAD_ONLY:
    case JDWP_MODIFIER_STEP:
        return *filter->object && *filter->object == occurrence->thread->object;
    case JDWP_MODIFIER_CLASS_ONLY:
    case JDWP_MODIFIER_CLASS_MATCH:
    case JDWP_MODIFIER_CLASS_EXCLUDE:
        return passes_class_filter(filter, occurrence->class,
                                   request->kind == JDWP_EVENT_CLASS_UNLOAD ? occurrence->signature
                                                                            : NULL);
    case JDWP_MODIFIER_PLATFORM_THREADS_ONLY:
        return !thread_object_is_virtual(occurrence->thread->object);
    case JDWP_MODIFIER_LOCATION_ONLY:
        return occurrence->frame.method == filter->method && occurrence->frame.bci == filter->index;
    case JDWP_MODIFIER_EXCEPTION_ONLY:
        return passes_exception(filter, occurrence);
    case JDWP_MODIFIER_FIELD_ONLY:
        return occurrence->field == filter->field;
    case JDWP_MODIFIER_INSTANCE_ONLY:
        return passes_instance(request, filter, occurrence);
    case JDWP_MODIFIER_SOURCE_NAME_MATCH:
        return has_source_named(occurrence->class, filter->pattern);
    case JDWP_MODIFIER_CONDITION:
        return match->failure || condition_holds(filter->expression, occurrence, &match->failure);
    case JDWP_MODIFIER_PLACED_CONDITIONS:
        return placed_passes(filter, occurrence, match);
    case JDWP_MODIFIER_PRINT:
        if (!match->failure && !match->printed) {
            match->printed = condition_print(filter->expression, occurrence, &match->failure);
        }
        return true;
    default:
        return true; /* the others choose what is observed, and filter nothing */
    }
}

void filters_match(Request *request, Occurrence *occurrence, Matches *matches) {
    if (atomic_load_explicit(&request->is_over, memory_order_relaxed) ||
        UNLIKELY(run_requests == BACK_END_IGNORE)) {
        return;
    }
    Match match = {.request = request};
    VECTOR_EACH (filter, &request->filters) {
        if (!passes(request, filter, occurrence, &match)) {
            free(match.printed);
            free(match.failure);
            return;
        }
    }
    request->hits++;
    VECTOR_PUSH(matches, match);
}

void filters_match_all(SharedRequests *requests, JdwpEventKind kind, Occurrence *occurrence,
                       Matches *matches) {
    EACH_REQUEST(request, requests) {
        if (request->kind == kind) {
            filters_match(request, occurrence, matches);
        }
    }
}
