/* Commands about the VM's spaces and its collector. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/commands/report.h"
#include "debugger/control/events.h"
#include "debugger/support/interrupt.h"

Debuggee *heap_debuggee(Shell *shell) {
    Debuggee *debuggee = session_debuggee(&shell->session);
    debuggee_require_vitro(debuggee, "Looking into the heap");
    return debuggee;
}

static void list_areas(cJSON *list, JdwpReader *reply) {
    for (size_t count = jdwp_read_count(reply); count > 0; count--) {
        cJSON *entry = append_object(list);
        put_string(entry, "name", read_text(reply));
        put_integer(entry, "used", jdwp_read_long(reply));
        put_integer(entry, "capacity", jdwp_read_long(reply));
    }
}

static void describe_collections(cJSON *into, JdwpReader *reply) {
    put_integer(into, "count", jdwp_read_long(reply));
    put_integer(into, "total_ns", jdwp_read_long(reply));
    put_integer(into, "longest_ns", jdwp_read_long(reply));
}

void do_heap(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    JdwpReader reply = request_plain(heap_debuggee(shell), JDWP_VitroHeap_Spaces);
    list_areas(put_list(result, "spaces"), &reply);
    cJSON *collections = put_object(result, "collections");
    describe_collections(put_object(collections, "minor"), &reply);
    describe_collections(put_object(collections, "full"), &reply);
}

void do_info_memory(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    JdwpReader reply = request_plain(heap_debuggee(shell), JDWP_Vitro_Memory);
    ThreadList threads = session_threads(&shell->session);
    threads_ask_ahead(shell->session.debuggee, threads, JDWP_ThreadReference_Name);
    list_areas(put_list(result, "areas"), &reply);
    cJSON *list = put_list(result, "stacks");
    cJSON **by_number = SCRATCH_ARRAY(cJSON *, shell->session.threads.count + 1);
    VECTOR_EACH (thread, &threads) {
        cJSON *entry = by_number[session_thread_number(&shell->session, *thread)] =
            append_object(list);
        describe_thread(entry, &shell->session, *thread);
    }
    for (size_t count = jdwp_read_count(&reply), known = shell->session.threads.count; count > 0;
         count--) {
        size_t number = session_thread_number(&shell->session, jdwp_read_id(&reply));
        cJSON *entry = number <= known ? by_number[number] : NULL;
        entry = entry ? entry : result_new();
        put_integer(entry, "used", jdwp_read_long(&reply));
        put_integer(entry, "capacity", jdwp_read_long(&reply));
        put_integer(entry, "frames", jdwp_read_int(&reply));
    }
}

static int64_t heap_in_use(Shell *shell) {
    cJSON *heap = result_new();
    do_heap(shell, "", heap);
    int64_t used = 0;
    JSON_EACH (space, item_at(heap, "spaces")) {
        used += same_text(text_of(space, "name"), "metaspace") ? 0 : number_of(space, "used");
    }
    return used;
}

static void collect(Shell *shell, const char *arguments, bool full, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    int64_t wanted =
        *arguments ? take_number(&arguments, "a number of collections", 1, INT32_MAX) : 1;
    expect_end(arguments);
    put_string(result, "kind", full ? "full" : "minor");
    put_integer(result, "used_before", heap_in_use(shell));
    Stop stop = {0};
    int64_t done = 0;
    for (; done < wanted && !stop.reason && !interrupt_pending(); done++) {
        debuggee_release_objects(debuggee);
        jdwp_put_byte(request_begin(debuggee, JDWP_VitroHeap_Collect), full);
        debuggee_forget_stop(debuggee);
        request_send(debuggee);
        stop = events_take_promotions(&shell->session);
    }
    put_integer(result, "count", done);
    put_integer(result, "used_after", heap_in_use(shell));
    if (stop.reason) {
        report_stop(shell, &stop, (StopDetail){0}, result);
    }
}

void do_gc_minor(Shell *shell, const char *arguments, cJSON *result) {
    collect(shell, arguments, false, result);
}

void do_gc_full(Shell *shell, const char *arguments, cJSON *result) {
    collect(shell, arguments, true, result);
}
