/* Commands about the heap as a whole. */
#include <unistd.h>

#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/commands/report.h"
#include "debugger/control/events.h"
#include "debugger/mirror/names.h"
#include "debugger/support/interrupt.h"

enum { ROWS_ON_A_SCREEN = 20, OBJECTS_IN_TEXT = 100 };

static const struct {
    const char *name;
    JdwpSpace bits;
} spaces[] = {
    {"all", JDWP_SPACE_ALL},     {"eden", JDWP_SPACE_EDEN}, {"survivor", JDWP_SPACE_SURVIVOR},
    {"young", JDWP_SPACE_YOUNG}, {"old", JDWP_SPACE_OLD},
};

typedef struct Query {
    size_t space; /* an index into `spaces` */
    bool live;
    const char *class; /* where it stands in the line, or NULL */
    int64_t skip;
    int64_t limit;
} Query;

WordList heap_space_names(void) {
    WordList names = {0};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        SCRATCH_PUSH(&names, spaces[i].name);
    }
    return names;
}

Debuggee *heap_debuggee(Shell *shell) {
    Debuggee *debuggee = session_debuggee(&shell->session);
    debuggee_require_vitro(debuggee, "Looking into the heap");
    return debuggee;
}

static bool take_space(const char **cursor, Query *query) {
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (take_keyword(cursor, spaces[i].name)) {
            query->space = i;
            return true;
        }
    }
    return false;
}

static Query take_query(const Shell *shell, const char *cursor, bool takes_class) {
    Query query = {.limit = shell->view.pages                  ? ROWS_ON_A_SCREEN
                            : takes_class && !shell->view.json ? OBJECTS_IN_TEXT
                                                               : INT64_MAX};
    while (*cursor) {
        const char *place = cursor;
        if (take_keyword(&cursor, "live")) {
            query.live = true;
        } else if (take_keyword(&cursor, "skip")) {
            query.skip = take_number(&cursor, "how many rows to skip", 0, INT32_MAX);
        } else if (take_keyword(&cursor, "limit") || (*cursor >= '0' && *cursor <= '9')) {
            query.limit = take_number(&cursor, "how many rows to show", 0, INT32_MAX);
        } else if (take_space(&cursor, &query)) {
            continue;
        } else if (takes_class && !query.class) {
            query.class = cursor;
            take_word(&cursor);
        } else {
            fail_at(place,
                    "Expected eden, survivor, young, old or all; \"live\"; \"limit N\" or \"skip "
                    "N\".%s",
                    suggestion(take_word(&cursor), heap_space_names()));
        }
    }
    return query;
}

static bool is_on_page(const Query *query, size_t row) {
    return (int64_t)row >= query->skip && (int64_t)row - query->skip < query->limit;
}

/* An empty line then shows the next page. */
static void finish_page(Shell *shell, const char *command, const Query *query, int64_t rows,
                        cJSON *result) {
    int64_t more = LARGER(rows - query->skip - SMALLER(query->limit, rows), 0);
    put_integer(result, "more", more);
    if (more > 0) {
        shell_set_repeat(
            shell,
            scratch_format("%s %s %s %s limit %lld skip %lld", command, spaces[query->space].name,
                           query->class ? take_word(&(const char *){query->class}) : "",
                           query->live ? "live" : "", (long long)query->limit,
                           (long long)(query->skip + query->limit)));
    }
}

static Buffer *begin_query(Debuggee *debuggee, JdwpCommand command, const Query *query,
                           cJSON *result) {
    put_string(result, "space", spaces[query->space].name);
    put_flag(result, "live", query->live);
    Buffer *body = request_begin(debuggee, command);
    jdwp_put_byte(body, spaces[query->space].bits);
    jdwp_put_byte(body, query->live);
    return body;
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

typedef struct Amount {
    int64_t count;
    int64_t bytes;
} Amount;

static Amount read_amount(JdwpReader *reply) {
    Amount amount = {.count = jdwp_read_long(reply)};
    amount.bytes = jdwp_read_long(reply);
    return amount;
}

static Amount sum(Amount a, Amount b) {
    return (Amount){a.count + b.count, a.bytes + b.bytes};
}

static void put_amount(cJSON *into, Amount amount) {
    put_integer(into, "count", amount.count);
    put_integer(into, "bytes", amount.bytes);
}

static const char *read_class_name(JdwpReader *reply) {
    jdwp_read_id(reply);
    return type_name(checked_field_descriptor(read_text(reply)));
}

void do_heap_histogram(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    Query query = take_query(shell, arguments, false);
    begin_query(debuggee, JDWP_VitroHeap_Histogram, &query, result);
    JdwpReader reply = request_send(debuggee);
    cJSON *list = put_list(result, "classes");
    Amount total = {0};
    size_t rows = jdwp_read_count(&reply);
    for (size_t row = 0; row < rows; row++) {
        const char *name = read_class_name(&reply);
        Amount amount = read_amount(&reply);
        total = sum(total, amount);
        if (is_on_page(&query, row)) {
            cJSON *entry = append_object(list);
            put_string(entry, "class", name);
            put_amount(entry, amount);
        }
    }
    put_amount(result, total);
    finish_page(shell, "heap histogram", &query, (int64_t)rows, result);
}

static JdwpId take_one_class(Session *session, const char *cursor) {
    const char *place = cursor;
    const char *typed = take_word(&(const char *){cursor});
    ClassList classes = ends_with(typed, "[]") ? classes_named(session->debuggee, typed)
                                               : take_classes(session, &cursor);
    if (classes.count == 0) {
        fail_at(place, "%s is not loaded, so it has no instances.", typed);
    }
    if (classes.count > 1 && !same_text(classes.items[0]->name, classes.items[1]->name)) {
        fail_at(place, "That may mean %s or %s.", classes.items[0]->name, classes.items[1]->name);
    }
    if (!classes.items[0]->debuggee) {
        fail_at(place, "%s is not loaded, so it has no instances.", classes.items[0]->name);
    }
    return classes.items[0]->id;
}

static void describe_listed_object(cJSON *into, Debuggee *debuggee, JdwpReader *reply) {
    ObjectHandle object = jdwp_read_value(reply).bits;
    object_note_class(debuggee, object,
                      class_by_id(debuggee, CLASS_KIND_CLASS, jdwp_read_id(reply)));
    describe_object(into, debuggee, object);
    unsigned space = jdwp_read_byte(reply);
    ObjectPlace place = place_from_wire(space, jdwp_read_byte(reply));
    put_string(into, "space", place.space_name);
    put_integer(into, "age", place.age);
    put_integer(into, "size", jdwp_read_long(reply));
}

void do_heap_objects(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    Query query = take_query(shell, arguments, true);
    JdwpId class = query.class ? take_one_class(&shell->session, query.class) : 0;
    Buffer *body = begin_query(debuggee, JDWP_VitroHeap_Objects, &query, result);
    jdwp_put_id(body, class);
    jdwp_put_long(body, query.skip);
    jdwp_put_long(body, SMALLER(query.limit, INT32_MAX));
    JdwpReader reply = request_send(debuggee);
    int64_t total = jdwp_read_long(&reply);
    put_integer(result, "total", total);
    cJSON *list = put_list(result, "objects");
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        interrupt_check();
        ScratchScope scope = scratch_open();
        describe_listed_object(append_object(list), debuggee, &reply);
        scratch_close(scope);
    }
    finish_page(shell, "heap objects", &query, total, result);
}

void do_heap_ages(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    bool live = take_keyword(&arguments, "live");
    expect_end(arguments);
    jdwp_put_byte(request_begin(debuggee, JDWP_VitroHeap_Ages), live);
    JdwpReader reply = request_send(debuggee);
    put_flag(result, "live", live);
    cJSON *list = put_list(result, "ages");
    for (size_t age = 0, count = jdwp_read_count(&reply); age < count; age++) {
        cJSON *entry = append_object(list);
        put_integer(entry, "age", (int64_t)age);
        put_amount(entry, read_amount(&reply));
    }
}

void do_heap_mark(Shell *shell, UNUSED const char *arguments, UNUSED cJSON *result) {
    request_plain(heap_debuggee(shell), JDWP_VitroHeap_Mark);
}

typedef struct Growth {
    const char *class;
    Amount young;
    Amount old;
    Amount both;
} Growth;

static int compare_growths(const void *a, const void *b) {
    const Growth *first = a;
    const Growth *second = b;
    int64_t difference = second->both.bytes - first->both.bytes;
    return difference ? (difference > 0) - (difference < 0) : strcmp(first->class, second->class);
}

static const Growth *read_growths(JdwpReader *reply, size_t count) {
    Growth *growths = SCRATCH_ARRAY(Growth, count + 1);
    for (Growth *growth = growths; growth < growths + count; growth++) {
        growth->class = read_class_name(reply);
        growth->young = read_amount(reply);
        growth->old = read_amount(reply);
        growth->both = sum(growth->young, growth->old);
    }
    qsort(growths, count, sizeof *growths, compare_growths);
    return growths;
}

void do_heap_diff(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    Query query = take_query(shell, arguments, false);
    request_begin(debuggee, JDWP_VitroHeap_Diff);
    JdwpPacket packet = request_await(debuggee, request_post(debuggee));
    if (packet.error == JDWP_ERROR_NOT_FOUND) {
        fail("There is nothing to compare with. Use \"heap mark\" first.");
    }
    JdwpReader reply = reply_body(packet);
    size_t rows = jdwp_read_count(&reply);
    const Growth *growths = read_growths(&reply, rows);
    cJSON *list = put_list(result, "classes");
    Amount total = {0};
    for (size_t row = 0; row < rows; row++) {
        const Growth *growth = &growths[row];
        total = sum(total, growth->both);
        if (is_on_page(&query, row)) {
            cJSON *entry = append_object(list);
            put_string(entry, "class", growth->class);
            put_amount(entry, growth->both);
            put_amount(put_object(entry, "young"), growth->young);
            put_amount(put_object(entry, "old"), growth->old);
        }
    }
    put_amount(result, total);
    finish_page(shell, "heap diff", &query, (int64_t)rows, result);
}

/* The VM writes the file, and its working directory may be another. */
static const char *take_absolute_path(const char *cursor) {
    const char *path = take_path(&cursor);
    const char *here = scratch_own(getcwd(NULL, 0), free);
    return *path == '/' || !here ? path : scratch_format("%s/%s", here, path);
}

void do_heap_export(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    const char *path = take_absolute_path(arguments);
    jdwp_put_string(request_begin(debuggee, JDWP_VitroHeap_Export), path);
    JdwpReader reply = request_send(debuggee);
    put_string(result, "file", path);
    put_integer(result, "objects", jdwp_read_long(&reply));
    put_integer(result, "bytes", jdwp_read_long(&reply));
}

void do_dump(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = session_live_debuggee(&shell->session);
    debuggee_require_vitro(debuggee, "A dump");
    bool whole_heap = take_keyword(&arguments, "/full");
    const char *path = take_absolute_path(arguments);
    Buffer *body = request_begin(debuggee, JDWP_Vitro_Dump);
    jdwp_put_string(body, path);
    jdwp_put_id(body, shell->session.thread);
    jdwp_put_byte(body, whole_heap);
    JdwpReader reply = request_send(debuggee);
    put_string(result, "file", read_text(&reply));
}

void do_info_memory(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    JdwpReader reply = request_plain(heap_debuggee(shell), JDWP_Vitro_Memory);
    ThreadList threads = session_threads(&shell->session);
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
