/* Commands that count and list the objects in the heap. */
#include "debugger/commands/describe.h"
#include "debugger/commands/heap.h"
#include "debugger/mirror/names.h"
#include "debugger/support/interrupt.h"

enum { ROWS_ON_A_SCREEN = 20, OBJECTS_IN_TEXT = 100, OBJECTS_AT_ONCE = 512 };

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
    bool is_new;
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
        } else if (take_keyword(&cursor, "new")) {
            query.is_new = true;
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
                    "Expected eden, survivor, young, old or all; \"live\"; \"new\"; \"limit N\" or "
                    "\"skip "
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
            shell, scratch_format(
                       "%s %s %s %s %s limit %lld skip %lld", command, spaces[query->space].name,
                       query->class ? take_word(&(const char *){query->class}) : "",
                       query->live ? "live" : "", query->is_new ? "new" : "",
                       (long long)query->limit, (long long)(query->skip + query->limit)));
    }
}

static Buffer *begin_query(Debuggee *debuggee, JdwpCommand command, const Query *query,
                           cJSON *result) {
    put_string(result, "space", spaces[query->space].name);
    put_flag(result, "live", query->live);
    put_flag(result, "new", query->is_new);
    Buffer *body = request_begin(debuggee, command);
    jdwp_put_byte(body, spaces[query->space].bits | (query->is_new ? JDWP_SINCE_MARK : 0));
    jdwp_put_byte(body, query->live);
    return body;
}

JdwpReader request_since_mark(Debuggee *debuggee) {
    JdwpPacket packet = request_exchange(debuggee);
    if (packet.error == JDWP_ERROR_NOT_FOUND) {
        fail("There is nothing to compare with. Use \"heap mark\" first.");
    }
    return reply_body(packet);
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
    JdwpReader reply = request_since_mark(debuggee);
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

JdwpId take_one_class(Session *session, const char *cursor) {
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

typedef struct ListedObject {
    ObjectPlace place;
    int64_t size;
} ListedObject;

static void list_objects(cJSON *list, Debuggee *debuggee, JdwpReader *reply, size_t count) {
    ObjectList objects = {0};
    ListedObject *listed = SCRATCH_ARRAY(ListedObject, count);
    for (size_t i = 0; i < count; i++) {
        SCRATCH_PUSH(&objects, jdwp_read_value(reply).bits);
        object_note_class(debuggee, objects.items[i],
                          class_by_id(debuggee, CLASS_KIND_CLASS, jdwp_read_id(reply)));
        unsigned space = jdwp_read_byte(reply);
        listed[i].place = place_from_wire(space, jdwp_read_byte(reply));
        listed[i].size = jdwp_read_long(reply);
    }
    objects_prefetch(debuggee, objects, 0);
    for (size_t i = 0; i < count; i++) {
        cJSON *entry = append_object(list);
        describe_object(entry, debuggee, objects.items[i]);
        put_string(entry, "space", listed[i].place.space_name);
        put_integer(entry, "age", listed[i].place.age);
        put_integer(entry, "size", listed[i].size);
    }
}

void do_heap_objects(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    Query query = take_query(shell, arguments, true);
    JdwpId class = query.class ? take_one_class(&shell->session, query.class) : 0;
    Buffer *body = begin_query(debuggee, JDWP_VitroHeap_Objects, &query, result);
    jdwp_put_id(body, class);
    jdwp_put_long(body, query.skip);
    jdwp_put_long(body, SMALLER(query.limit, INT32_MAX));
    JdwpReader reply = request_since_mark(debuggee);
    int64_t total = jdwp_read_long(&reply);
    put_integer(result, "total", total);
    cJSON *list = put_list(result, "objects");
    for (size_t done = 0, count = jdwp_read_count(&reply); done < count; done += OBJECTS_AT_ONCE) {
        interrupt_check();
        ScratchScope scope = scratch_open();
        list_objects(list, debuggee, &reply, SMALLER(count - done, OBJECTS_AT_ONCE));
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
    JdwpReader reply = request_since_mark(debuggee);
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
