#include "debugger/mirror/outline.h"

#include "debugger/mirror/debuggee.h"
#include "debugger/support/interrupt.h"

/* Fewer are read as whole frames, which leaves their ids cached for the values that follow. */
enum { FEWEST_OUTLINED = 1024, FRAMES_AT_ONCE = 32 * 1024 };

static void read_sites(StackOutline *outline, uint32_t done, uint32_t count) {
    Debuggee *debuggee = outline->debuggee;
    Buffer *body = request_begin(debuggee, JDWP_Vitro_FrameSites);
    jdwp_put_id(body, outline->thread);
    jdwp_put_int(body, (int32_t)(outline->first + done));
    jdwp_put_int(body, (int32_t)count);
    JdwpReader reply = request_send(debuggee);
    size_t earlier_sites = outline->sites.count;
    size_t site_count = jdwp_read_count(&reply);
    bool is_sound = true;
    for (size_t i = 0; i < site_count; i++) {
        SCRATCH_PUSH(&outline->sites, location_from_wire(debuggee, jdwp_read_location(&reply)));
        is_sound &= VECTOR_LAST(&outline->sites).method != NULL;
    }
    is_sound &= (uint32_t)jdwp_read_int(&reply) == count;
    size_t period = jdwp_read_count(&reply);
    uint32_t *site_of = outline->site_of + done;
    for (size_t i = 0; i < SMALLER(period, count); i++) {
        uint32_t site = (uint32_t)jdwp_read_int(&reply);
        is_sound &= site < site_count;
        site_of[i] = (uint32_t)earlier_sites + site;
    }
    if (!is_sound || !period) {
        fail("The VM did not give the frames from %u on.", outline->first + done);
    }
    for (size_t i = period; i < count; i++) {
        site_of[i] = site_of[i - period];
    }
}

static void read_frames(StackOutline *outline) {
    const StackFrame *frames =
        thread_frames(outline->debuggee, outline->thread, outline->first, outline->count);
    for (uint32_t i = 0; i < outline->count; i++) {
        SCRATCH_PUSH(&outline->sites, frames[i].location);
        outline->site_of[i] = i;
    }
}

StackOutline thread_outline(Debuggee *debuggee, ObjectHandle thread, uint32_t first,
                            uint32_t count) {
    StackOutline outline = {debuggee, thread, first, count,
                            .site_of = SCRATCH_ARRAY(uint32_t, count)};
    if (count < FEWEST_OUTLINED || !debuggee->is_vitro) {
        read_frames(&outline);
        return outline;
    }
    for (uint32_t done = 0; done < count; done += FRAMES_AT_ONCE) {
        interrupt_check();
        read_sites(&outline, done, SMALLER(count - done, FRAMES_AT_ONCE));
    }
    return outline;
}
