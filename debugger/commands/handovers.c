#include "debugger/commands/handovers.h"

#include "debugger/commands/describe.h"
#include "debugger/commands/framework_folds.h"
#include "debugger/control/own_code.h"
#include "debugger/mirror/stacks.h"

static bool is_machinery(CodeLocation frame) {
    return starts_with(frame.method->owner->name, "java.util.concurrent.");
}

/* Of the library's frames at either end, only the one that was called from outside tells anything.
 */
static StackOutline outline_of(Session *session, LocationList frames) {
    size_t first = 0;
    while (first + 1 < frames.count && is_machinery(frames.items[first + 1])) {
        first++;
    }
    while (frames.count > first + 1 && is_machinery(VECTOR_LAST(&frames))) {
        frames.count--;
    }
    StackOutline outline = {.debuggee = session->debuggee,
                            .site_of = SCRATCH_ARRAY(uint32_t, frames.count + 1)};
    for (size_t i = first; i < frames.count; i++, outline.count++) {
        outline.site_of[outline.count] = outline.count;
        SCRATCH_PUSH(&outline.sites, frames.items[i]);
    }
    return outline;
}

/* Returns whether any frame is the program's own. */
static bool describe_handover(cJSON *entry, Session *session, JdwpReader *reply, bool folds) {
    static const char *const kinds[] = {
        [JDWP_HANDOVER_STARTED] = "started",     [JDWP_HANDOVER_SUBMITTED] = "submitted",
        [JDWP_HANDOVER_SCHEDULED] = "scheduled", [JDWP_HANDOVER_FORKED] = "forked",
        [JDWP_HANDOVER_CHAINED] = "chained",
    };
    put_string(entry, "kind", kinds[jdwp_read_byte(reply) % COUNT_OF(kinds)]);
    put_flag(entry, "shared", jdwp_read_byte(reply));
    put_flag(entry, "cut", jdwp_read_byte(reply));
    StackOutline stack = outline_of(session, read_locations(session->debuggee, reply));
    cJSON *list = put_list(entry, "frames");
    bool has_own = false;
    for (uint32_t i = 0; i < stack.count; i++) {
        StackFrame frame = outline_frame(&stack, i);
        cJSON *described = append_object(list);
        describe_frame(described, &frame);
        if (!(frame.location.method->modifiers & ACC_NATIVE)) {
            cJSON_DeleteItemFromObjectCaseSensitive(described,
                                                    "native"); /* its code was replaced */
        }
        has_own |= session_origin(session, frame.location.method->owner) == ORIGIN_PROGRAM;
    }
    FrameworkFolder folder = framework_folder(session, &stack, entry, folds);
    folder.selected = 0;
    framework_fold(&folder, 0, stack.count);
    return has_own;
}

void describe_handovers(cJSON *result, Session *session, bool folds_frameworks) {
    if (!session->handovers.id || !session->thread) {
        return;
    }
    JdwpReader reply = request_about(session->debuggee, JDWP_Vitro_Handovers, session->thread);
    size_t count = jdwp_read_count(&reply);
    cJSON *list = count > 0 ? put_list(result, "handovers") : NULL;
    for (; count > 0; count--) {
        cJSON *entry = append_object(list);
        bool has_own = describe_handover(entry, session, &reply, folds_frameworks);
        put_flag(entry, "folded", folds_frameworks && !has_own);
    }
}
