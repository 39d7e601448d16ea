#include "vm/debug/live.h"

#include <unistd.h>

#include "vm/debug/agent.h"
#include "vm/debug/connection.h"
#include "vm/debug/debug.h"
#include "vm/debug/events.h"
#include "vm/debug/hooks.h"
#include "vm/debug/ids.h"
#include "vm/debug/invoke.h"
#include "vm/debug/operations.h"
#include "vm/debug/placed.h"
#include "vm/debug/step.h"
#include "vm/debug/values.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/options/options.h"

enum { WHILE_CONNECTED = DEBUG_CLASSES | DEBUG_COLLECTIONS };

static const char *java_version(TargetCall *call) {
    const Object *version = library_version_string();
    return version ? values_string_text(call->arena, version).bytes
                   : options_property("java.vm.specification.version");
}

static JdwpError describe_vm(TargetCall *call, TargetInfo *out) {
    AUTO_FREE char *directory = get_current_dir_name();
    const char *class_path = options_property("java.class.path");
    *out = (TargetInfo){.java_version = java_version(call),
                        .directory = arena_format(call->arena, "%s", directory ? directory : ""),
                        .class_path = class_path ? class_path : "",
                        .pid = getpid(),
                        .lists_virtual_threads = agent_lists_virtual_threads()};
    return JDWP_OK;
}

static void enter(UNUSED Target *target) {
    thread_enter(current_thread);
    debug_lock(current_thread);
}

static void leave(UNUSED Target *target) {
    debug_unlock(current_thread);
    threads_finish_resuming();
    thread_leave(current_thread, THREAD_BLOCKED);
}

static void connect(UNUSED TargetCall *call, TargetListener *listener) {
    debug_interests |= WHILE_CONNECTED;
    debug_set_listener(listener);
    while (events_first_is_due) {
        debug_wait(current_thread);
    }
}

static void disconnect(UNUSED TargetCall *call) {
    debug_drop_listener();
    requests_clear_all_but(0);
    debug_interests &= ~(unsigned)WHILE_CONNECTED;
    step_stratum = NULL;
    ids_release_all();
    threads_resume_for_good();
}

static void set_stratum(UNUSED TargetCall *call, const char *stratum) {
    step_stratum = *stratum ? symbol_of(stratum) : NULL;
}

static void exit_vm(UNUSED Target *target, int32_t status) {
    thread_enter(current_thread);
    vm_exit(current_thread, status);
}

#define X(name) .name = live_##name,

static const TargetOperations operations = {.info = describe_vm, LIVE_OPERATIONS(X)};

static const TargetControl control = {.enter = enter,
                                      .leave = leave,
                                      .connect = connect,
                                      .disconnect = disconnect,
                                      .exit = exit_vm,
                                      .invoke = invoke_start,
                                      .add_request = requests_add,
                                      .clear_request = requests_clear,
                                      .set_stratum = set_stratum,
                                      .request_hits = requests_hits,
                                      .place_condition = placed_add,
                                      .dump = dump_on_request,
                                      LIVE_CONTROLS(X)};

#undef X

Target live_target = {&operations, &control};

/* A debugger then shows the nearest objects under the ids that they have in the dump. Keeping
   millions would slow every later collection. */
enum { LASTING_SNAPSHOT_IDS = 100000 };

Target *live_snapshot_begin(UNUSED Thread *self) {
    threads_begin_snapshot();
    ids_begin_transient(debug_listener ? LASTING_SNAPSHOT_IDS : 0);
    return &live_target;
}

void live_snapshot_end(void) {
    ids_end_transient();
    threads_end_snapshot();
}
