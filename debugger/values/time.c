/* Dates, times and amounts of time in ISO 8601, as java.time's toString writes them. */
#include <inttypes.h>
#include <time.h>

#include "debugger/values/summary.h"

enum { NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000 };

/* The same summary, about the object in one of its fields. */
static Summary inner(const Summary *summary, const char *field) {
    Summary part = *summary;
    part.object = summary_field(summary, field);
    part.class = access_type(summary->evaluation, part.object).class;
    return part;
}

static int int_field(const Summary *summary, const char *name) {
    return (int)summary_integer(summary, name);
}

static void append_year(Buffer *out, int64_t year, bool marks_long_years) {
    const char *sign = year < 0 ? "-" : year > 9999 && marks_long_years ? "+" : "";
    buffer_format(out, "%s%04" PRId64, sign, year < 0 ? -year : year);
}

/* In threes of digits. */
static void append_fraction(Buffer *out, int nanos) {
    if (nanos % 1000) {
        buffer_format(out, ".%09d", nanos);
    } else if (nanos % NANOS_PER_MILLI) {
        buffer_format(out, ".%06d", nanos / 1000);
    } else if (nanos) {
        buffer_format(out, ".%03d", nanos / NANOS_PER_MILLI);
    }
}

void summarise_year(Summary *summary) {
    buffer_format(summary->text, "%d", int_field(summary, "year"));
}

void summarise_year_month(Summary *summary) {
    append_year(summary->text, int_field(summary, "year"), false);
    buffer_format(summary->text, "-%02d", int_field(summary, "month"));
}

void summarise_month_day(Summary *summary) {
    buffer_format(summary->text, "--%02d-%02d", int_field(summary, "month"),
                  int_field(summary, "day"));
}

void summarise_date(Summary *summary) {
    append_year(summary->text, int_field(summary, "year"), true);
    buffer_format(summary->text, "-%02d-%02d", int_field(summary, "month"),
                  int_field(summary, "day"));
}

void summarise_time(Summary *summary) {
    int second = int_field(summary, "second");
    int nanos = int_field(summary, "nano");
    buffer_format(summary->text, "%02d:%02d", int_field(summary, "hour"),
                  int_field(summary, "minute"));
    if (second || nanos) {
        buffer_format(summary->text, ":%02d", second);
        append_fraction(summary->text, nanos);
    }
}

void summarise_date_time(Summary *summary) {
    Summary date = inner(summary, "date");
    Summary time = inner(summary, "time");
    summarise_date(&date);
    buffer_append_byte(summary->text, 'T');
    summarise_time(&time);
}

static void append_zone(const Summary *summary, const char *field) {
    Summary zone = inner(summary, field);
    summary_append_word(summary, summary_field(&zone, "id"));
}

void summarise_offset_time(Summary *summary) {
    Summary time = inner(summary, "time");
    summarise_time(&time);
    append_zone(summary, "offset");
}

void summarise_offset_date_time(Summary *summary) {
    Summary local = inner(summary, "dateTime");
    summarise_date_time(&local);
    append_zone(summary, "offset");
}

void summarise_zoned_date_time(Summary *summary) {
    summarise_offset_date_time(summary);
    if (summary_field(summary, "zone").object != summary_field(summary, "offset").object) {
        buffer_append_byte(summary->text, '[');
        append_zone(summary, "zone");
        buffer_append_byte(summary->text, ']');
    }
}

static void append_instant(const Summary *summary, time_t seconds, int nanos) {
    struct tm parts;
    if (!gmtime_r(&seconds, &parts)) {
        summary_give_up(summary);
        return;
    }
    append_year(summary->text, (int64_t)parts.tm_year + 1900, true);
    buffer_format(summary->text, "-%02d-%02dT%02d:%02d:%02d", parts.tm_mon + 1, parts.tm_mday,
                  parts.tm_hour, parts.tm_min, parts.tm_sec);
    append_fraction(summary->text, nanos);
    buffer_append_byte(summary->text, 'Z');
}

void summarise_instant(Summary *summary) {
    append_instant(summary, summary_integer(summary, "seconds"), int_field(summary, "nanos"));
}

static void append_milliseconds(const Summary *summary, int64_t time, int more_nanos) {
    int millis = (int)(time % 1000);
    bool borrows = millis < 0;
    append_instant(summary, time / 1000 - borrows,
                   (millis + borrows * 1000) * NANOS_PER_MILLI + more_nanos % NANOS_PER_SECOND);
}

/* After a deprecated setter, the time is in `cdate` until something asks for it. */
static int64_t time_of_date(const Summary *summary) {
    Summary calendar_date = inner(summary, "cdate");
    if (is_object(calendar_date.object) && !summary_integer(&calendar_date, "normalized")) {
        summary_give_up(summary);
    }
    return summary_integer(summary, "fastTime");
}

/* In UTC, since the program's time zone is no part of it. */
void summarise_legacy_date(Summary *summary) {
    append_milliseconds(summary, time_of_date(summary), 0);
}

void summarise_timestamp(Summary *summary) {
    append_milliseconds(summary, time_of_date(summary), int_field(summary, "nanos"));
}

void summarise_calendar(Summary *summary) {
    if (!summary_integer(summary, "isTimeSet")) {
        summary_give_up(summary);
    }
    append_milliseconds(summary, summary_integer(summary, "time"), 0);
    Summary zone = inner(summary, "zone");
    buffer_append_text(summary->text, " in ");
    summary_append_word(summary, summary_field(&zone, "ID"));
}

static void append_amount(Buffer *out, const char *sign, uint64_t amount, char unit) {
    if (amount) {
        buffer_format(out, "%s%" PRIu64 "%c", sign, amount, unit);
    }
}

/* A negative one is kept as whole seconds below it, plus nanoseconds; each part gets the sign. */
void summarise_duration(Summary *summary) {
    int64_t stored = summary_integer(summary, "seconds");
    int nanos = int_field(summary, "nanos");
    const char *sign = stored < 0 ? "-" : "";
    uint64_t seconds = stored < 0 ? -(uint64_t)stored - (nanos != 0) : (uint64_t)stored;
    unsigned fraction = stored < 0 && nanos ? NANOS_PER_SECOND - (unsigned)nanos : (unsigned)nanos;
    buffer_append_text(summary->text, "PT");
    append_amount(summary->text, sign, seconds / 3600, 'H');
    append_amount(summary->text, sign, seconds / 60 % 60, 'M');
    if (seconds && seconds % 60 == 0 && !fraction) {
        return;
    }
    buffer_format(summary->text, "%s%" PRIu64, sign, seconds % 60);
    int digits = 9;
    for (; fraction && fraction % 10 == 0; fraction /= 10) {
        digits--;
    }
    if (fraction) {
        buffer_format(summary->text, ".%0*u", digits, fraction);
    }
    buffer_append_byte(summary->text, 'S');
}

void summarise_period(Summary *summary) {
    static const struct {
        const char *field;
        char unit;
    } units[] = {{"years", 'Y'}, {"months", 'M'}, {"days", 'D'}};
    buffer_append_byte(summary->text, 'P');
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        int64_t amount = int_field(summary, units[i].field);
        append_amount(summary->text, amount < 0 ? "-" : "", (uint64_t)llabs(amount), units[i].unit);
    }
    buffer_append_text(summary->text, summary->text->length == 1 ? "0D" : "");
}
