/* The elements, entries or fields of a value, as many as its line has room for. */
#include "debugger/support/interrupt.h"
#include "debugger/support/result.h"
#include "debugger/values/printer.h"
#include "protocol/support/escape.h"

enum {
    NESTED_SHARE = 10, /* an inner collection gets this part of the limit */
    SHORTEST_RUN = 10,
    LONGEST_LINE = 256 << 20,
    BATCH = 128, /* items that are fetched together */
    FEWEST_PREFETCHED = 8,
    ARRAY_PIECE = 16 << 10, /* elements that are read at once */
};

static size_t element_limit(const Printer *printer) {
    size_t limit = printer->style.limit;
    return printer->depth > 1 ? LARGER(limit / NESTED_SHARE, 1) : limit;
}

/* Starts an item of a list, or ends the list with an ellipsis. The stop that Ctrl-C has caused is
   reported while that is pending, so only a long list heeds it. */
static bool begin_item(Printer *printer, size_t shown, size_t limit) {
    buffer_append_text(printer->out, shown ? ", " : "");
    if (shown >= limit || printer->budget == 0 || printer->out->length > LONGEST_LINE ||
        (shown > DEFAULT_LIMIT && interrupt_pending())) {
        buffer_append_text(printer->out, "...");
        if (printer->json) {
            cJSON_AddTrueToObject(printer->json, "cut");
        }
        return false;
    }
    printer->budget--;
    return true;
}

/* NULL if no children are wanted. */
static cJSON *add_child(const Printer *printer) {
    if (!printer->json) {
        return NULL;
    }
    cJSON *list = cJSON_GetObjectItemCaseSensitive(printer->json, "children");
    cJSON *child = cJSON_CreateObject();
    cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(printer->json, "children"), child);
    return child;
}

/* `json`, unless it is NULL, becomes the VALUE of just the text that is appended. */
static void append_item(Printer *printer, cJSON *json, Datum value, const char *declared) {
    cJSON *parent = printer->json;
    size_t start = printer->out->length;
    if (json) {
        describe_identity(json, printer->reader.debuggee, &(Result){value, .declared = declared},
                          (ValueStyle){.skips_long_strings = true});
    }
    printer->json = json;
    append_value(printer, value);
    printer->json = parent;
    if (json) {
        cJSON_AddStringToObject(json, "text", buffer_text(printer->out) + start);
    }
}

static void expect_printable(const Printer *printer, size_t count) {
    if (SMALLER(count, printer->style.limit) > MOST_VALUES_READ) {
        fail("It has %zu elements, and vdb shows no more than %d.", count, MOST_VALUES_READ);
    }
}

static void prefetch(const Printer *printer, const Datum *values, size_t count) {
    ObjectList objects = {0};
    for (size_t i = 0; i < count; i++) {
        if (values[i].type == TYPE_REFERENCE) {
            SCRATCH_PUSH(&objects, values[i].object);
        }
    }
    if (objects.count >= FEWEST_PREFETCHED) {
        objects_prefetch(printer->reader.debuggee, objects, DEEPEST_VALUE - printer->depth);
    }
}

/* A list that is being shown. Its items wait in a batch, so that they can be fetched together. */
typedef struct Listing {
    Printer *printer;
    size_t width;         /* values for each item: a map's have two */
    const char *declared; /* of the elements, or NULL */
    size_t shown;
    size_t position; /* of the next item, counting repeats */
    bool is_cut;
    size_t waiting;
    Datum values[2 * BATCH];
    size_t repeats[BATCH];
} Listing;

static Listing *listing_new(Printer *printer, size_t width) {
    Listing *listing = SCRATCH_NEW(Listing);
    listing->printer = printer;
    listing->width = width;
    return listing;
}

static void append_element(Listing *listing, const Datum *values, size_t repeats) {
    Printer *printer = listing->printer;
    cJSON *child = add_child(printer);
    cJSON *key = child && listing->width == 2 ? cJSON_AddObjectToObject(child, "key") : NULL;
    size_t start = printer->out->length;
    if (listing->width == 2) {
        append_item(printer, key, *values++, NULL);
    }
    if (child) {
        cJSON_AddStringToObject(child, "name",
                                key ? scratch_format("[%s]", buffer_text(printer->out) + start)
                                    : scratch_format("[%zu]", listing->position));
    }
    buffer_append_text(printer->out, listing->width == 2 ? " -> " : "");
    append_item(printer, child, *values, listing->declared);
    listing->position += repeats;
    if (repeats > 1) {
        buffer_format(printer->out, " <repeats %zu times>", repeats);
    }
    if (repeats > 1 && child) {
        cJSON_AddNumberToObject(child, "repeats", (double)repeats);
    }
}

static void listing_flush(Listing *listing) {
    Printer *printer = listing->printer;
    Reader reader = printer->reader;
    printer->reader.reads_ahead = false;
    ScratchScope scope = scratch_open();
    prefetch(printer, listing->values, listing->waiting * listing->width);
    for (size_t i = 0; i < listing->waiting && !listing->is_cut; i++) {
        listing->is_cut = !begin_item(printer, listing->shown++, element_limit(printer));
        if (!listing->is_cut) {
            append_element(listing, &listing->values[i * listing->width], listing->repeats[i]);
        }
    }
    listing->waiting = 0;
    scratch_close(scope);
    printer->reader = reader;
}

/* Returns whether more are wanted. The batch ends with the first item that cannot be shown. */
static bool listing_add(Listing *listing, const Datum *values, size_t repeats) {
    memcpy(&listing->values[listing->waiting * listing->width], values,
           listing->width * sizeof *values);
    listing->repeats[listing->waiting++] = repeats;
    if (listing->waiting == BATCH || listing->waiting > listing->printer->budget ||
        listing->shown + listing->waiting > element_limit(listing->printer)) {
        listing_flush(listing);
    }
    return !listing->is_cut;
}

static void add_run(Listing *listing, Datum value, size_t length) {
    size_t repeats = length >= SHORTEST_RUN ? length : 1;
    for (size_t done = 0; done < length && !listing->is_cut; done += repeats) {
        listing_add(listing, &value, repeats);
    }
}

void append_range(Printer *printer, ArrayRange range) {
    uint32_t length = range.count;
    expect_printable(printer, length);
    /* Runs of equal elements count once, so more are read than can be shown. */
    size_t limit = element_limit(printer);
    uint32_t count = length / SHORTEST_RUN <= limit ? length : (uint32_t)limit * SHORTEST_RUN;
    Listing *listing = listing_new(printer, 1);
    listing->declared = object_class(printer->reader.debuggee, range.array)->descriptor + 1;
    Datum last = {0};
    size_t run = 0;
    for (uint32_t first = 0; first < count && !listing->is_cut; first += ARRAY_PIECE) {
        ScratchScope scope = scratch_open();
        uint32_t size = SMALLER(count - first, ARRAY_PIECE);
        const Datum *piece =
            array_read(printer->reader.debuggee, range.array, range.first + first, size);
        for (const Datum *element = piece; element < piece + size; element++, run++) {
            if (value_from_datum(*element).bits != value_from_datum(last).bits) {
                add_run(listing, last, run);
                run = 0;
            }
            last = *element;
        }
        scratch_close(scope);
    }
    add_run(listing, last, run);
    listing_flush(listing);
    if (count < length && !listing->is_cut) {
        begin_item(printer, listing->shown, 0);
    }
}

static bool add_entry(void *listing, HostValue key, HostValue value) {
    return listing_add(listing, (Datum[]){datum_from_value(key), datum_from_value(value)}, 1);
}

void append_collection(Printer *printer, Evaluation *evaluation, const Collection *collection) {
    expect_printable(printer, collection->size);
    Listing *listing = listing_new(printer, collection->shape == SHAPE_MAP ? 2 : 1);
    printer->reader.reads_ahead = printer->depth == 1 && collection->size >= FEWEST_PREFETCHED;
    collection_walk(evaluation, collection, 0, add_entry, listing);
    listing_flush(listing);
    printer->reader.reads_ahead = false;
}

void append_parts(Printer *printer, Parts parts) {
    Datum *values = SCRATCH_ARRAY(Datum, parts.count);
    for (size_t i = 0; i < parts.count; i++) {
        values[i] = parts.items[i].value;
    }
    prefetch(printer, values, parts.count);
    for (size_t i = 0; i < parts.count && begin_item(printer, i, SIZE_MAX); i++) {
        const Part *part = &parts.items[i];
        escape_text(printer->out, part->name, strlen(part->name), "");
        buffer_append_text(printer->out, " = ");
        cJSON *child = add_child(printer);
        if (child) {
            put_string(child, "name", part->name);
        }
        printer->depth -= part->is_cause;
        append_item(printer, child, part->value, part->field ? part->field->descriptor : NULL);
        printer->depth += part->is_cause;
    }
}
