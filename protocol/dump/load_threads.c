/* The records of threads, their groups and their monitors. */
#include "protocol/dump/entries.h"

static void list_if_alive(Loading *loading, JdwpId id, const TargetThread *thread,
                          const cJSON *unlisted) {
    if (thread->status <= JDWP_THREAD_ZOMBIE) {
        return;
    }
    if (!thread->is_virtual) {
        VECTOR_PUSH_IN(loading->arena, &loading->dump->thread_ids, id);
    } else if (unlisted) {
        uint32_t count = (uint32_t)as_number(loading, unlisted, 0, INT32_MAX);
        VECTOR_PUSH_IN(loading->arena, &loading->dump->virtual_threads,
                       (TargetVirtualThread){id, count});
    }
}

void load_thread(Loading *loading, const cJSON *record) {
    Dump *dump = loading->dump;
    JdwpId id = as_new_id(loading, member(record, "id"), &dump->threads);
    DumpThread *thread = ARENA_NEW(loading->arena, DumpThread);
    thread->about = (TargetThread){
        .name = as_name(loading, member(record, "name")),
        .group = as_count(loading, member(record, "group")),
        .status = (JdwpThreadStatus)as_number(loading, member(record, "status"),
                                              JDWP_THREAD_NOT_STARTED, JDWP_THREAD_WAIT),
        .suspend_count = 1};
    thread->monitors.contended.bits = as_count(loading, member(record, "contended"));
    if (member(record, "awaited_class")) {
        thread->monitors.awaited_class = as_count(loading, member(record, "awaited_class"));
        thread->monitors.initializer = as_count(loading, member(record, "initializer"));
    }
    if (member(record, "serial")) {
        thread->about.serial = (int64_t)as_count(loading, member(record, "serial"));
    }
    thread->about.is_virtual = cJSON_IsTrue(member(record, "virtual"));
    if (expect(loading, dump_reference(dump, id).tag == JDWP_TAG_THREAD)) {
        table_put(&dump->threads, id, thread);
        list_if_alive(loading, id, &thread->about, member(record, "unlisted"));
    }
}

/* The throwing thread was written first; this restores the order that the live VM gave. */
void load_threads(Loading *loading, const cJSON *record) {
    TargetIds ids = as_ids(loading, member(record, "ids"));
    VECTOR_EACH (id, &ids) {
        expect(loading, dump_find(&loading->dump->threads, *id));
    }
    if (!loading->problem) {
        loading->dump->thread_ids = ids;
    }
}

void load_group(Loading *loading, const cJSON *record) {
    Dump *dump = loading->dump;
    JdwpId id = as_count(loading, member(record, "id"));
    TargetGroup group = {
        as_name(loading, member(record, "name")), as_count(loading, member(record, "parent")),
        as_ids(loading, member(record, "threads")), as_ids(loading, member(record, "groups"))};
    if (!loading->problem && id) {
        table_put(&dump->groups, id, arena_copy(loading->arena, &group, sizeof group));
    } else if (!loading->problem) {
        dump->top_groups = group;
    }
}

void load_monitor(Loading *loading, const cJSON *record) {
    JdwpId id = as_new_id(loading, member(record, "object"), &loading->dump->monitors);
    TargetMonitor monitor = {as_count(loading, member(record, "owner")),
                             as_int(loading, member(record, "entries")),
                             as_ids(loading, member(record, "waiters"))};
    if (!loading->problem) {
        table_put(&loading->dump->monitors, id,
                  arena_copy(loading->arena, &monitor, sizeof monitor));
    }
}

void load_locks(Loading *loading, const cJSON *record) {
    DumpThread *thread = as_known(loading, member(record, "thread"), &loading->dump->threads);
    Entries entries = entries_open(loading, record, "held");
    while (entries_next(&entries) && entry_reserve(&entries, sizeof(TargetHeldMonitor))) {
        TargetHeldMonitor held = {.object.bits =
                                      entry_value(&entries, &entries.leading[0], TYPE_REFERENCE)};
        held.depth = (int32_t)entry_number(&entries, &entries.leading[1], -1, INT32_MAX);
        if (expect(loading, held.object.bits)) {
            VECTOR_PUSH(&thread->monitors.held, held);
        }
    }
}
