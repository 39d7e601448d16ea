/* The records of threads, their groups, their frames and their monitors. */
#include <string.h>

#include "protocol/dump/loading.h"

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
    if (expect(loading, dump_reference(dump, id).tag == JDWP_TAG_THREAD)) {
        table_put(&dump->threads, id, thread);
        if (thread->about.status > JDWP_THREAD_ZOMBIE) {
            VECTOR_PUSH_IN(loading->arena, &dump->thread_ids, id);
        }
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
    EACH_ITEM(entry, loading, member(record, "held")) {
        const cJSON *cursor = first_of(loading, entry);
        TargetHeldMonitor held = {.object.bits = as_count(loading, take(&cursor))};
        held.depth = (int32_t)as_number(loading, cursor, -1, INT32_MAX);
        if (expect(loading, held.object.bits)) {
            VECTOR_PUSH_IN(loading->arena, &thread->monitors.held, held);
        }
    }
}

/* A site, with the types of the values that each of its frames stores. */
typedef struct SiteReading {
    const DumpSite *site;
    VECTOR(Type) types;
} SiteReading;

static const char *read_tags(Loading *loading, const cJSON *item, Arena *passing,
                             SiteReading *reading) {
    const char *tags = as_text(loading, item);
    expect(loading, strlen(tags) <= UINT16_MAX);
    for (const char *tag = tags; *tag; tag++) {
        Type type = dump_stored_type((unsigned char)*tag);
        if (expect(loading, type) && type != TYPE_VOID) {
            VECTOR_PUSH_IN(passing, &reading->types, type);
        }
    }
    return tags;
}

static SiteReading read_site(Loading *loading, const cJSON *entry, Arena *passing) {
    DumpSite *site = ARENA_NEW(loading->arena, DumpSite);
    SiteReading reading = {.site = site};
    const TargetMethod *method =
        as_known(loading, member(entry, "method"), &loading->dump->methods);
    if (!method) {
        return reading;
    }
    const DumpClass *class = dump_find(&loading->dump->classes, method->member.class_id);
    bool is_obsolete = cJSON_IsTrue(member(entry, "obsolete"));
    int64_t bci = as_number(loading, member(entry, "bci"), -1,
                            is_obsolete ? UINT16_MAX : (int64_t)method->code.length - 1);
    site->frame = (TargetFrame){
        {class->about.tag, class->id, method->member.id, bci},
        (JdwpTier)as_number(loading, member(entry, "tier"), 0, JDWP_TIER_NATIVE),
        (uint32_t)as_int(loading, member(entry, "size")),
        (uint64_t)as_number(loading, member(entry, "step"), INT64_MIN / 2, INT64_MAX / 2),
        is_obsolete};
    site->slot_tags = read_tags(loading, member(entry, "slots"), passing, &reading);
    site->operand_tags = read_tags(loading, member(entry, "operands"), passing, &reading);
    return reading;
}

void load_frames(Loading *loading, const cJSON *record) {
    DumpThread *thread = as_known(loading, member(record, "thread"), &loading->dump->threads);
    AUTO_RELEASE Arena passing = {0};
    VECTOR(SiteReading) sites = {0};
    EACH_ITEM(entry, loading, member(record, "sites")) {
        VECTOR_PUSH_IN(&passing, &sites, read_site(loading, entry, &passing));
    }
    EACH_ITEM(entry, loading, member(record, "frames")) {
        const cJSON *cursor = first_of(loading, entry);
        int64_t index = as_number(loading, take(&cursor), 0, (int64_t)sites.count - 1);
        if (loading->problem) {
            return;
        }
        const SiteReading *reading = &sites.items[index];
        uint64_t *values = ARENA_ARRAY(loading->arena, uint64_t, reading->types.count);
        for (size_t i = 0; i < reading->types.count; i++) {
            values[i] = as_value(loading, take(&cursor), reading->types.items[i]);
        }
        uint64_t previous = thread->frames.count ? VECTOR_LAST(&thread->frames).address : 0;
        if (expect(loading, !cursor && thread->frames.count < INT32_MAX)) {
            VECTOR_PUSH(
                &thread->frames,
                (DumpFrame){reading->site, previous + reading->site->frame.address, values});
        }
    }
}
