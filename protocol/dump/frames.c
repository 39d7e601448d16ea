/* A dump's frames. They stay packed in memory, a stretch for each record, and the stretch that was
   last looked into is kept unpacked. */
#include "protocol/dump/entries.h"

static const char *read_tags(Loading *loading, const cJSON *item, DumpSite *site) {
    const char *tags = as_text(loading, item);
    expect(loading, strlen(tags) <= UINT16_MAX);
    for (const char *tag = tags; *tag; tag++) {
        Type type = dump_stored_type((unsigned char)*tag);
        if (expect(loading, type) && type != TYPE_VOID) {
            VECTOR_PUSH_IN(loading->arena, &site->types, type);
        }
    }
    return tags;
}

static DumpSite read_site(Loading *loading, const cJSON *entry) {
    DumpSite site = {0};
    const TargetMethod *method =
        as_known(loading, member(entry, "method"), &loading->dump->methods);
    if (!method) {
        return site;
    }
    const DumpClass *class = dump_find(&loading->dump->classes, method->member.class_id);
    bool is_obsolete = cJSON_IsTrue(member(entry, "obsolete"));
    int64_t bci = as_number(loading, member(entry, "bci"), -1,
                            is_obsolete ? UINT16_MAX : (int64_t)method->code.length - 1);
    site.frame = (TargetFrame){
        {class->about.tag, class->id, method->member.id, bci},
        (JdwpTier)as_number(loading, member(entry, "tier"), 0, JDWP_TIER_NATIVE),
        (uint32_t)as_int(loading, member(entry, "size")),
        (uint64_t)as_number(loading, member(entry, "step"), INT64_MIN / 2, INT64_MAX / 2),
        is_obsolete};
    site.slot_tags = read_tags(loading, member(entry, "slots"), &site);
    site.operand_tags = read_tags(loading, member(entry, "operands"), &site);
    return site;
}

static void read_sites(Loading *loading, const cJSON *list, DumpStretch *stretch) {
    stretch->sites = ARENA_ARRAY(loading->arena, DumpSite, cJSON_GetArraySize(list));
    EACH_ITEM(entry, loading, list) {
        DumpSite *site = &stretch->sites[stretch->site_count++];
        *site = read_site(loading, entry);
        site->first_column = stretch->column_count;
        stretch->column_count += site->types.count;
    }
}

static void pack(Buffer *text, Column *column, uint64_t number) {
    char digits[PACKED_LONGEST];
    buffer_append(text, digits, (size_t)(column_pack(column, number, digits) - digits));
}

/* Packs plain frames, so that all are kept alike. */
static const char *pack_frames(Entries *entries, const DumpStretch *stretch) {
    AUTO_BUFFER Buffer text = {0};
    AUTO_FREE Column *columns = allocate_zeroed((stretch->column_count + 1) * sizeof *columns);
    while (entries_next(entries) && expect(entries->loading, stretch->site_count)) {
        int64_t index = entry_number(entries, NULL, 0, (int64_t)stretch->site_count - 1);
        const DumpSite *site = &stretch->sites[index];
        pack(&text, entries->leading, (uint64_t)index);
        for (size_t i = 0; i < site->types.count && !entries->loading->problem; i++) {
            pack(&text, &columns[site->first_column + i],
                 entry_value(entries, NULL, site->types.items[i]));
        }
    }
    return arena_string(entries->loading->arena, buffer_text(&text), text.length);
}

/* Moves past a frame without working out its values. NULL if the stretch has no such site. */
static const DumpSite *skip_frame(const DumpStretch *stretch, Column *indexes, const char **text) {
    uint64_t index = column_unpack(indexes, text);
    if (index >= stretch->site_count) {
        return NULL;
    }
    const DumpSite *site = &stretch->sites[index];
    const char *next = *text;
    size_t left = site->types.count;
    for (; left && *next; next++) {
        left -= *next < PACKED_LEADING_ZERO;
    }
    *text = next;
    return left ? NULL : site;
}

/* Counts the frames and checks that each is whole. Returns the address of the last. */
static uint64_t survey(Loading *loading, DumpStretch *stretch) {
    uint64_t address = stretch->address_before;
    Column indexes = {0};
    for (const char *text = stretch->packed; *text; stretch->count++) {
        const DumpSite *site = skip_frame(stretch, &indexes, &text);
        if (!expect(loading, site)) {
            break;
        }
        address += site->frame.address;
    }
    return address;
}

void load_frames(Loading *loading, const cJSON *record) {
    DumpThread *thread = as_known(loading, member(record, "thread"), &loading->dump->threads);
    DumpStretch stretch = {0};
    read_sites(loading, member(record, "sites"), &stretch);
    Entries entries = entries_open(loading, record, "frames");
    stretch.packed = entries.packed
                         ? arena_string(loading->arena, entries.packed, strlen(entries.packed))
                         : pack_frames(&entries, &stretch);
    if (loading->problem) {
        return;
    }
    stretch.first = thread->depth;
    stretch.address_before = thread->last_address;
    uint64_t last_address = survey(loading, &stretch);
    /* A debugger's outline of the stack takes this much. */
    entry_reserve(&entries, stretch.count * sizeof(uint32_t));
    if (expect(loading, stretch.count < INT32_MAX - thread->depth) && stretch.count) {
        VECTOR_PUSH_IN(loading->arena, &thread->stretches, stretch);
        thread->depth += stretch.count;
        thread->last_address = last_address;
    }
}

static const DumpStretch *stretch_at(const DumpThread *thread, uint32_t depth) {
    const DumpStretch *stretch = thread->stretches.items;
    for (size_t count = thread->stretches.count; count > 1; count -= count / 2) {
        stretch += stretch[count / 2].first <= depth ? count / 2 : 0;
    }
    return stretch;
}

static void unpack(const DumpStretch *stretch, UnpackedFrames *unpacked) {
    arena_release(&unpacked->arena);
    unpacked->stretch = stretch;
    unpacked->frames = ARENA_ARRAY(&unpacked->arena, DumpFrame, stretch->count);
    Column *columns = ARENA_ARRAY(&unpacked->arena, Column, stretch->column_count);
    Column indexes = {0};
    const char *text = stretch->packed;
    uint64_t *values =
        ARENA_ARRAY(&unpacked->arena, uint64_t, packed_count(text, strlen(text)) - stretch->count);
    uint64_t address = stretch->address_before;
    for (uint32_t i = 0; i < stretch->count; i++) {
        const DumpSite *site = &stretch->sites[column_unpack(&indexes, &text)];
        address += site->frame.address;
        unpacked->frames[i] = (DumpFrame){site, address, values};
        for (size_t k = 0; k < site->types.count; k++) {
            *values++ = column_unpack(&columns[site->first_column + k], &text);
        }
    }
}

const DumpFrame *dump_frame(Dump *dump, const DumpThread *thread, uint32_t depth) {
    const DumpStretch *stretch = stretch_at(thread, depth);
    if (dump->unpacked.stretch != stretch) {
        unpack(stretch, &dump->unpacked);
    }
    return &dump->unpacked.frames[depth - stretch->first];
}

/* Frames that stand at one place get one number, whatever their tiers and records. */
static uint32_t *number_sites(const DumpStretch *stretch, Arena *arena, Table *numbers,
                              TargetSites *sites) {
    uint32_t *numbered = ARENA_ARRAY(arena, uint32_t, stretch->site_count);
    for (size_t i = 0; i < stretch->site_count; i++) {
        TargetFrame frame = stretch->sites[i].frame;
        uint64_t key[] = {frame.location.method, frame.location.offset, frame.is_obsolete};
        uint64_t hash = hash_bytes(key, sizeof key) | 1;
        if (!table_get(numbers, hash)) {
            VECTOR_PUSH_IN(arena, sites, frame);
            table_put(numbers, hash, (void *)sites->count);
        }
        numbered[i] = (uint32_t)(uintptr_t)table_get(numbers, hash) - 1;
    }
    return numbered;
}

void dump_frame_sites(const DumpThread *thread, uint32_t first, uint32_t count, Arena *arena,
                      TargetSites *sites, uint32_t *site_of) {
    Table numbers = {0};
    uint32_t end = first + count;
    const DumpStretch *stretch = stretch_at(thread, first);
    for (uint32_t depth = stretch->first; depth < end; stretch++) {
        const uint32_t *numbered = number_sites(stretch, arena, &numbers, sites);
        Column indexes = {0};
        for (const char *text = stretch->packed; *text && depth < end; depth++) {
            const DumpSite *site = skip_frame(stretch, &indexes, &text);
            if (depth >= first) {
                site_of[depth - first] = numbered[site - stretch->sites];
            }
        }
    }
    table_free(&numbers);
}
