/* The EventRequest command set: checks a request's shape, and leaves matching to the target. */
#include "protocol/server/command.h"

static bool is_thread_event(JdwpEventKind kind) {
    return kind == JDWP_EVENT_THREAD_START || kind == JDWP_EVENT_THREAD_DEATH;
}

static bool is_field_event(JdwpEventKind kind) {
    return kind == JDWP_EVENT_FIELD_ACCESS || kind == JDWP_EVENT_FIELD_MODIFICATION ||
           kind == JDWP_EVENT_WATCH;
}

static bool modifier_suits(JdwpModifierKind modifier, JdwpEventKind kind) {
    if (kind == JDWP_EVENT_REDEFINITION) {
        return false;
    }
    switch (modifier) {
    case JDWP_MODIFIER_THREAD_ONLY:
        return kind != JDWP_EVENT_CLASS_UNLOAD;
    case JDWP_MODIFIER_CLASS_ONLY:
        return kind != JDWP_EVENT_CLASS_UNLOAD && !is_thread_event(kind);
    case JDWP_MODIFIER_CLASS_MATCH:
    case JDWP_MODIFIER_CLASS_EXCLUDE:
        return !is_thread_event(kind);
    case JDWP_MODIFIER_LOCATION_ONLY:
        return kind == JDWP_EVENT_BREAKPOINT || kind == JDWP_EVENT_SINGLE_STEP ||
               kind == JDWP_EVENT_EXCEPTION || is_field_event(kind);
    case JDWP_MODIFIER_INSTANCE_ONLY:
        return kind != JDWP_EVENT_CLASS_PREPARE && kind != JDWP_EVENT_CLASS_UNLOAD &&
               !is_thread_event(kind);
    case JDWP_MODIFIER_EXCEPTION_ONLY:
        return kind == JDWP_EVENT_EXCEPTION;
    case JDWP_MODIFIER_FIELD_ONLY:
        return is_field_event(kind);
    case JDWP_MODIFIER_STEP:
        return kind == JDWP_EVENT_SINGLE_STEP;
    case JDWP_MODIFIER_SOURCE_NAME_MATCH:
        return kind == JDWP_EVENT_CLASS_PREPARE;
    case JDWP_MODIFIER_PLATFORM_THREADS_ONLY:
        return is_thread_event(kind);
    case JDWP_MODIFIER_ACCESS:
    case JDWP_MODIFIER_ELEMENT_ONLY:
    case JDWP_MODIFIER_LOCAL_ONLY:
        return kind == JDWP_EVENT_WATCH;
    case JDWP_MODIFIER_PLACED_CONDITIONS:
        return kind == JDWP_EVENT_WATCH || kind == JDWP_EVENT_EXCEPTION;
    case JDWP_MODIFIER_CONDITION:
    case JDWP_MODIFIER_PRINT:
        return kind != JDWP_EVENT_CLASS_UNLOAD && kind != JDWP_EVENT_VM_DEATH &&
               kind != JDWP_EVENT_VM_START;
    default:
        return true;
    }
}

static JdwpError check_modifier(const JdwpModifier *modifier, JdwpEventKind kind) {
    if (!modifier_suits(modifier->kind, kind)) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    if ((modifier->kind == JDWP_MODIFIER_COUNT && modifier->number <= 0) ||
        (modifier->kind == JDWP_MODIFIER_SKIP && modifier->number < 0)) {
        return JDWP_ERROR_INVALID_COUNT;
    }
    if (modifier->kind == JDWP_MODIFIER_STEP &&
        ((uint32_t)modifier->number > JDWP_STEP_LINE ||
         (uint32_t)modifier->second_number > JDWP_STEP_OUT)) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    return JDWP_OK;
}

static JdwpError read_kind(Command *command, JdwpEventKind *kind) {
    *kind = jdwp_read_byte(&command->in);
    bool is_offered = *kind < JDWP_EVENT_COLLECTION ||
                      (command->session->knows_vitro && *kind != JDWP_EVENT_MESSAGE &&
                       *kind != JDWP_EVENT_HISTORY_EDGE);
    return jdwp_event_info(*kind).name && is_offered ? JDWP_OK : JDWP_ERROR_INVALID_EVENT_TYPE;
}

JdwpError command_read_request(Command *command, TargetRequest *request) {
    JDWP_TRY(read_kind(command, &request->kind));
    request->policy = jdwp_read_byte(&command->in);
    if (request->policy > JDWP_SUSPEND_ALL) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    size_t left;
    JDWP_TRY(command_count(command, &left));
    for (; left; left--) {
        JdwpModifier modifier = jdwp_read_modifier(&command->in);
        JDWP_TRY(check_modifier(&modifier, request->kind));
        VECTOR_PUSH_IN(command->call.arena, &request->modifiers, modifier);
    }
    return JDWP_OK;
}

JdwpError serve_EventRequest_Set(Command *command) {
    Session *session = command->session;
    TargetRequest request = {.id = session->last_request % INT32_MAX + 1};
    JDWP_TRY(command_read_request(command, &request));
    /* In a dump nothing more will happen, so there any request holds trivially. */
    if (request.kind == JDWP_EVENT_PROGRESS) {
        session->progress_request = request.id;
    } else if (command->control) {
        TELL(add_request, &request);
    }
    session->last_request = request.id;
    jdwp_put_int(command->out, request.id);
    return JDWP_OK;
}

/* JDWP names these kinds but gives them no layout, so they cannot be requested, only cleared. */
static bool is_obsolete_kind(unsigned kind) {
    enum { FRAME_POP = 3, CLASS_LOAD = 10, EXCEPTION_CATCH = 30 };
    return kind == FRAME_POP || kind == CLASS_LOAD || kind == EXCEPTION_CATCH;
}

JdwpError serve_EventRequest_Clear(Command *command) {
    JdwpEventKind kind;
    JdwpError error = read_kind(command, &kind);
    if (error != JDWP_OK) {
        return is_obsolete_kind(kind) ? JDWP_OK : error;
    }
    int32_t id = jdwp_read_int(&command->in);
    if (kind == JDWP_EVENT_PROGRESS && id == command->session->progress_request) {
        command->session->progress_request = 0;
    } else if (command->control && id) {
        command->control->clear_request(&command->call, kind, id);
    }
    return JDWP_OK;
}

JdwpError serve_EventRequest_ClearAllBreakpoints(Command *command) {
    if (command->control) {
        command->control->clear_request(&command->call, JDWP_EVENT_BREAKPOINT, 0);
    }
    return JDWP_OK;
}

JdwpError serve_Vitro_RequestHits(Command *command) {
    uint64_t hits = 0;
    TELL(request_hits, jdwp_read_int(&command->in), &hits);
    jdwp_put_long(command->out, (int64_t)hits);
    return JDWP_OK;
}

JdwpError serve_Vitro_PlaceCondition(Command *command) {
    int32_t request = jdwp_read_int(&command->in);
    JdwpId thread;
    JDWP_TRY(command_object(command, JDWP_TAG_THREAD, &thread, &(TargetObject){0}));
    uint32_t depth = (uint32_t)jdwp_read_int(&command->in);
    TELL(place_condition, request, thread, depth, jdwp_read_bytes(&command->in));
    return JDWP_OK;
}
