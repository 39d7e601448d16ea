/* The table of summarised classes, and the summarisers that are not about time or lambdas. */
#include <inttypes.h>

#include "debugger/values/summary.h"
#include "protocol/expression/text.h"
#include "protocol/support/escape.h"
#include "protocol/support/unicode.h"

/* Longer texts that have to be put together from parts are left as fields. */
enum { LONGEST_PIECE = 1 << 16 };

void summary_give_up(const Summary *summary) {
    evaluation_fail(summary->evaluation, "The object's layout is not understood.");
}

static HostValue field_of(const Summary *summary, HostValue object, const char *name) {
    return access_field(summary->evaluation, object, name);
}

/* The first `limit` units of a String; none of null. */
static JavaText text_of(const Summary *summary, HostValue string, size_t limit, size_t *length) {
    *length = 0;
    if (is_object(string) && !access_is_string(summary->evaluation, string)) {
        summary_give_up(summary);
    }
    return is_object(string) && !summary->evaluation->error
               ? string_read(summary->debuggee, string.object, limit, length)
               : (JavaText){0};
}

static JavaText whole_text_of(const Summary *summary, HostValue string) {
    size_t length;
    JavaText text = text_of(summary, string, LONGEST_PIECE, &length);
    if (text.count < length) {
        summary_give_up(summary);
    }
    return text;
}

void summary_append_word(const Summary *summary, HostValue string) {
    JavaText text = whole_text_of(summary, string);
    escape_literal(summary->text, text.units, text.count, '"');
}

static void append_quoted(const Summary *summary, JavaText text) {
    text_show_string(summary->text, text.units, SMALLER(text.count, summary->limit), text.count);
}

static void add_part(const Summary *summary, const char *name, HostValue value) {
    SCRATCH_PUSH(&summary->content->parts, (Part){name, .value = datum_from_value(value)});
}

/* ---- Classes that are best known by one field ---- */

static void summarise_quoted(Summary *summary) {
    HostValue string = summary_field(summary, summary->field);
    size_t length;
    JavaText text = text_of(summary, string, summary->limit, &length);
    if (is_object(string)) {
        text_show_string(summary->text, text.units, text.count, length);
    }
}

static void summarise_word(Summary *summary) {
    summary_append_word(summary, summary_field(summary, summary->field));
}

static void summarise_number(Summary *summary) {
    buffer_format(summary->text, "%" PRId64, summary_integer(summary, summary->field));
}

static void summarise_flag(Summary *summary) {
    buffer_append_text(summary->text, summary_integer(summary, summary->field) ? "true" : "false");
}

static void summarise_class(Summary *summary) {
    ClassMirror *reflected = NULL;
    if (TRY(reflected = class_reflected_by(summary->debuggee, summary->object.object)) &&
        reflected) {
        const char *text = scratch_format("(%s)", reflected->name);
        escape_text(summary->text, text, strlen(text), "");
    }
}

static void summarise_builder(Summary *summary) {
    size_t length = (uint32_t)summary_integer(summary, "count");
    JavaText text = string_read(summary->debuggee, summary->object.object,
                                SMALLER(length, summary->limit), NULL);
    text_show_string(summary->text, text.units, text.count, length);
}

/* ---- Names and addresses ---- */

static void summarise_uuid(Summary *summary) {
    uint64_t high = (uint64_t)summary_integer(summary, "mostSigBits");
    uint64_t low = (uint64_t)summary_integer(summary, "leastSigBits");
    buffer_format(summary->text,
                  "%08" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%012" PRIx64, high >> 32,
                  high >> 16 & 0xffff, high & 0xffff, low >> 48, low & 0xffffffffffff);
}

/* A path that is kept as UTF-8. Under another locale, a Path that was made from a String has that.
 */
static void summarise_path(Summary *summary) {
    if (summary->field && is_object(summary_field(summary, summary->field))) {
        summarise_quoted(summary);
        return;
    }
    HostValue array = summary_field(summary, "path");
    uint32_t length = (uint32_t)access_length(summary->evaluation, array);
    if (summary->evaluation->error || length > LONGEST_PIECE) {
        summary_give_up(summary);
        return;
    }
    JavaText text = array_read_text(summary->debuggee, array.object, 0, length);
    char *bytes = SCRATCH_ARRAY(char, length + 1);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (char)text.units[i];
    }
    uint16_t *units = SCRATCH_ARRAY(uint16_t, length + 1);
    append_quoted(summary, (JavaText){units, utf8_decode(bytes, length, units)});
}

/* Adds a field's text between two marks, unless it is null. */
static void add_component(const Summary *summary, TextBuilder *address, const char *before,
                          const char *name, const char *after) {
    HostValue string = summary_field(summary, name);
    JavaText text = whole_text_of(summary, string);
    if (is_object(string)) {
        text_append_ascii(summary->evaluation, address, before);
        text_append(summary->evaluation, address,
                    &(HostText){text.units, (uint32_t)text.count, true});
        text_append_ascii(summary->evaluation, address, after);
    }
}

static void summarise_uri(Summary *summary) {
    if (is_object(summary_field(summary, summary->field))) {
        summarise_quoted(summary);
        return;
    }
    TextBuilder address = {0};
    add_component(summary, &address, "", "scheme", ":");
    if (is_null(summary_field(summary, "path"))) {
        add_component(summary, &address, "", "schemeSpecificPart", "");
    } else {
        add_component(summary, &address, "//", "authority", "");
        add_component(summary, &address, "", "path", "");
        add_component(summary, &address, "?", "query", "");
    }
    add_component(summary, &address, "#", "fragment", "");
    append_quoted(summary, (JavaText){address.items, address.count});
}

static void summarise_url(Summary *summary) {
    TextBuilder address = {0};
    add_component(summary, &address, "", "protocol", ":");
    if (whole_text_of(summary, summary_field(summary, "authority")).count) {
        add_component(summary, &address, "//", "authority", "");
    }
    add_component(summary, &address, "", "path", "");
    add_component(summary, &address, "?", "query", "");
    add_component(summary, &address, "#", "ref", "");
    append_quoted(summary, (JavaText){address.items, address.count});
}

/* Just the usual ones: a language, and perhaps a region. */
static void summarise_locale(Summary *summary) {
    HostValue base = summary_field(summary, "baseLocale");
    if (whole_text_of(summary, field_of(summary, base, "script")).count ||
        whole_text_of(summary, field_of(summary, base, "variant")).count ||
        !is_null(summary_field(summary, "localeExtensions"))) {
        summary_give_up(summary);
    }
    HostValue region = field_of(summary, base, "region");
    summary_append_word(summary, field_of(summary, base, "language"));
    buffer_append_text(summary->text, whole_text_of(summary, region).count ? "_" : "");
    summary_append_word(summary, region);
}

/* ---- Holders of other values ---- */

static void summarise_optional(Summary *summary) {
    HostValue value = summary_field(summary, "value");
    if (summary->field ? summary_integer(summary, summary->field) : !is_null(value)) {
        add_part(summary, "value", value);
    } else {
        buffer_append_text(summary->text, "empty");
    }
}

static void summarise_entry(Summary *summary) {
    add_part(summary, "key", summary_field(summary, "key"));
    add_part(summary, "value", summary_field(summary, summary->field));
}

static void summarise_tagged_reference(Summary *summary) {
    HostValue pair = summary_field(summary, "pair");
    add_part(summary, "reference", field_of(summary, pair, "reference"));
    add_part(summary, summary->field, field_of(summary, pair, summary->field));
}

/* The state of a synchroniser's queue, under the name that its class gives it. */
static void summarise_count(Summary *summary) {
    add_part(summary, summary->field, field_of(summary, summary_field(summary, "sync"), "state"));
}

/* Under contention an adder spreads its sum over cells. */
static void summarise_adder(Summary *summary) {
    bool is_double =
        same_text(mirror_class(summary->class)->name, "java.util.concurrent.atomic.DoubleAdder");
    HostValue sum = summary_field(summary, "base");
    HostValue cells = summary_field(summary, "cells");
    int32_t count = is_null(cells) ? 0 : access_length(summary->evaluation, cells);
    for (int32_t i = 0; i < count && !summary->evaluation->error; i++) {
        HostValue cell = access_element(summary->evaluation, cells, i);
        HostValue share = is_null(cell) ? cell : field_of(summary, cell, "value");
        if (is_double) {
            sum.as_double += share.as_double;
        } else {
            sum.bits += share.bits;
        }
    }
    text_show_primitive(summary->text, host_value(is_double ? TYPE_DOUBLE : TYPE_LONG, sum.bits));
}

static void summarise_long_accumulator(Summary *summary) {
    if (!is_null(summary_field(summary, "cells"))) {
        summary_give_up(summary); /* only its function can combine them */
    }
    summarise_number(summary);
}

static void summarise_throwable(Summary *summary) {
    summarise_quoted(summary);
    HostValue cause = summary_field(summary, "cause");
    HostClass *wrapper = lookup_ancestor(summary->evaluation,
                                         access_type(summary->evaluation, summary->object).class,
                                         "Ljava/lang/reflect/InvocationTargetException;");
    if (wrapper) {
        cause = access_field_in(summary->evaluation, summary->object, wrapper, "target");
    }
    HostValue suppressed = summary_field(summary, "suppressedExceptions");
    if (collection_glance(summary->evaluation, suppressed, 0).size) {
        add_part(summary, "suppressed", suppressed);
    }
    if (is_object(cause) && cause.object != summary->object.object) {
        add_part(summary, "cause", cause);
        VECTOR_LAST(&summary->content->parts).is_cause = true;
    }
}

/* ---- Bits and buffers ---- */

/* The first index from `start` on whose bit has this value, or `end`. */
static int64_t find_bit(const Summary *summary, HostValue words, bool value, int64_t start,
                        int64_t end) {
    for (; start < end && !summary->evaluation->error; start = (start | 63) + 1) {
        uint64_t word = access_element(summary->evaluation, words, start / 64).bits;
        uint64_t rest = (value ? word : ~word) >> start % 64;
        if (rest) {
            return start + __builtin_ctzll(rest);
        }
    }
    return end;
}

/* As [1, 4, 7-12], in about `limit` characters. */
static void summarise_bits(Summary *summary) {
    enum { SHORTEST_RANGE = 3 };
    HostValue words = summary_field(summary, "words");
    int64_t end = (int64_t)(int32_t)summary_integer(summary, "wordsInUse") * 64;
    buffer_append_byte(summary->text, '[');
    for (int64_t at = find_bit(summary, words, true, 0, end); at < end;) {
        buffer_append_text(summary->text, summary->text->length > 1 ? ", " : "");
        if (summary->text->length > summary->limit) {
            buffer_append_text(summary->text, "...");
            break;
        }
        buffer_format(summary->text, "%" PRId64, at);
        int64_t after = find_bit(summary, words, false, at, end);
        if (after - at >= SHORTEST_RANGE) {
            buffer_format(summary->text, "-%" PRId64, after - 1);
            at = after - 1;
        }
        at = find_bit(summary, words, true, at + 1, end);
    }
    buffer_append_byte(summary->text, ']');
}

/* Its elements are those that remain, if they lie in an array of its own type. */
static void summarise_buffer(Summary *summary) {
    Evaluation *evaluation = summary->evaluation;
    int64_t position = summary_integer(summary, "position");
    int64_t limit = summary_integer(summary, "limit");
    buffer_format(summary->text, "(position %" PRId64 ", limit %" PRId64 ", capacity %" PRId64 ")",
                  position, limit, summary_integer(summary, "capacity"));
    HostValue array = field_of(summary, summary->object, "hb");
    int64_t offset = field_of(summary, summary->object, "offset").integer;
    if (is_object(array) && position >= 0 && offset >= 0 && position <= limit &&
        offset + limit <= access_length(evaluation, array)) {
        summary->content->range =
            (ArrayRange){array.object, (uint32_t)(offset + position), (uint32_t)(limit - position)};
    }
}

/* ---- Futures ---- */

static void show_outcome(const Summary *summary, const char *state, const char *name,
                         HostValue value) {
    buffer_append_text(summary->text, state);
    if (name) {
        add_part(summary, name, value);
    }
}

static bool is_instance(const Summary *summary, HostValue value, const char *descriptor) {
    return lookup_ancestor(summary->evaluation, access_type(summary->evaluation, value).class,
                           descriptor);
}

static void summarise_completable_future(Summary *summary) {
    HostValue result = summary_field(summary, "result");
    if (is_null(result)) {
        buffer_append_text(summary->text, "pending");
        return;
    }
    bool is_boxed =
        is_instance(summary, result, "Ljava/util/concurrent/CompletableFuture$AltResult;");
    HostValue thrown = is_boxed ? field_of(summary, result, "ex") : host_reference(0);
    if (is_null(thrown)) {
        show_outcome(summary, "done", "result", is_boxed ? thrown : result);
    } else if (is_instance(summary, thrown, "Ljava/util/concurrent/CancellationException;")) {
        buffer_append_text(summary->text, "cancelled");
    } else {
        show_outcome(summary, "failed", "exception", thrown);
    }
}

/* The states' numbers are read from the class's constants. */
static void summarise_future_task(Summary *summary) {
    int64_t state = summary_integer(summary, "state");
    HostValue runner = summary_field(summary, "runner");
    if (state == summary_integer(summary, "NORMAL")) {
        show_outcome(summary, "done", "result", summary_field(summary, "outcome"));
    } else if (state == summary_integer(summary, "EXCEPTIONAL")) {
        show_outcome(summary, "failed", "exception", summary_field(summary, "outcome"));
    } else if (state >= summary_integer(summary, "CANCELLED")) {
        buffer_append_text(summary->text, "cancelled");
    } else {
        show_outcome(summary, is_null(runner) ? "pending" : "running", "task",
                     summary_field(summary, "callable"));
    }
}

static void summarise_fork_join_task(Summary *summary) {
    int64_t status = summary_integer(summary, "status");
    if (status >= 0) {
        buffer_append_text(summary->text, "pending");
    } else if (status & summary_integer(summary, "THROWN")) {
        show_outcome(summary, "failed", "exception",
                     field_of(summary, summary_field(summary, "aux"), "ex"));
    } else if (status & summary_integer(summary, "ABNORMAL")) {
        buffer_append_text(summary->text, "cancelled");
    } else {
        HostClass *class = access_type(summary->evaluation, summary->object).class;
        HostMember result;
        bool has_result = lookup_field(summary->evaluation, class, "result", &result) &&
                          mirror_class(result.owner)->is_library;
        show_outcome(summary, "done", has_result ? "result" : NULL,
                     has_result ? field_of(summary, summary->object, "result") : host_reference(0));
    }
}

/* ---- The table. An object has the row of its nearest class. ---- */

static const struct {
    const char *class;
    Summariser *summarise;
    const char *field;
} summarisers[] = {
    {"java.lang.Class", summarise_class, NULL},
    {"java.lang.AbstractStringBuilder", summarise_builder, NULL},
    {"java.lang.Throwable", summarise_throwable, "detailMessage"},
    {"java.lang.Thread", summarise_quoted, "name"},
    {"java.lang.Module", summarise_quoted, "name"},
    {"java.io.File", summarise_quoted, "path"},
    {"sun.nio.fs.UnixPath", summarise_path, "stringValue"},
    {"jdk.nio.zipfs.ZipPath", summarise_path, NULL},
    {"jdk.internal.jrtfs.JrtPath", summarise_quoted, "path"},
    {"java.net.URI", summarise_uri, "string"},
    {"java.net.URL", summarise_url, NULL},
    {"java.nio.Buffer", summarise_buffer, NULL},
    {"java.nio.charset.Charset", summarise_word, "name"},
    {"java.time.LocalDate", summarise_date, NULL},
    {"java.time.LocalTime", summarise_time, NULL},
    {"java.time.LocalDateTime", summarise_date_time, NULL},
    {"java.time.OffsetTime", summarise_offset_time, NULL},
    {"java.time.OffsetDateTime", summarise_offset_date_time, NULL},
    {"java.time.ZonedDateTime", summarise_zoned_date_time, NULL},
    {"java.time.Year", summarise_year, NULL},
    {"java.time.YearMonth", summarise_year_month, NULL},
    {"java.time.MonthDay", summarise_month_day, NULL},
    {"java.time.Instant", summarise_instant, NULL},
    {"java.time.Duration", summarise_duration, NULL},
    {"java.time.Period", summarise_period, NULL},
    {"java.time.ZoneOffset", summarise_word, "id"},
    {"java.time.ZoneRegion", summarise_word, "id"},
    {"java.sql.Timestamp", summarise_timestamp, NULL},
    {"java.util.Date", summarise_legacy_date, NULL},
    {"java.util.Calendar", summarise_calendar, NULL},
    {"java.util.TimeZone", summarise_word, "ID"},
    {"java.util.UUID", summarise_uuid, NULL},
    {"java.util.Locale", summarise_locale, NULL},
    {"java.util.Currency", summarise_word, "currencyCode"},
    {"java.util.BitSet", summarise_bits, NULL},
    {"java.util.regex.Pattern", summarise_quoted, "pattern"},
    {"java.util.Optional", summarise_optional, NULL},
    {"java.util.OptionalInt", summarise_optional, "isPresent"},
    {"java.util.OptionalLong", summarise_optional, "isPresent"},
    {"java.util.OptionalDouble", summarise_optional, "isPresent"},
    {"java.util.HashMap$Node", summarise_entry, "value"},
    {"java.util.TreeMap$Entry", summarise_entry, "value"},
    {"java.util.Hashtable$Entry", summarise_entry, "value"},
    {"java.util.concurrent.ConcurrentHashMap$MapEntry", summarise_entry, "val"},
    {"java.util.concurrent.CompletableFuture", summarise_completable_future, NULL},
    {"java.util.concurrent.FutureTask", summarise_future_task, NULL},
    {"java.util.concurrent.ForkJoinTask", summarise_fork_join_task, NULL},
    {"java.util.concurrent.CountDownLatch", summarise_count, "count"},
    {"java.util.concurrent.Semaphore", summarise_count, "permits"},
    {"java.util.concurrent.atomic.AtomicBoolean", summarise_flag, "value"},
    {"java.util.concurrent.atomic.AtomicInteger", summarise_number, "value"},
    {"java.util.concurrent.atomic.AtomicLong", summarise_number, "value"},
    {"java.util.concurrent.atomic.LongAdder", summarise_adder, NULL},
    {"java.util.concurrent.atomic.DoubleAdder", summarise_adder, NULL},
    {"java.util.concurrent.atomic.LongAccumulator", summarise_long_accumulator, "base"},
    {"java.util.concurrent.atomic.AtomicStampedReference", summarise_tagged_reference, "stamp"},
    {"java.util.concurrent.atomic.AtomicMarkableReference", summarise_tagged_reference, "mark"},
};

Summariser *summariser_for(Summary *summary) {
    ClassMirror *class = object_class(summary->debuggee, summary->object.object);
    summary->class = host_class(class);
    if (strstr(class->name, "$$Lambda")) {
        return summarise_lambda;
    }
    for (; class; class = class_super(class)) {
        for (size_t i = 0; class->is_library && i < COUNT_OF(summarisers); i++) {
            if (same_text(class->name, summarisers[i].class)) {
                summary->class = host_class(class);
                summary->field = summarisers[i].field;
                return summarisers[i].summarise;
            }
        }
    }
    return NULL;
}
