/* The library's classes as people know them, from their fields. A summariser that meets anything
   unexpected fails the evaluation, and what it has written is then dropped. */
#pragma once

#include "debugger/values/content.h"
#include "protocol/expression/access.h"

typedef struct Summary {
    Evaluation *evaluation;
    Debuggee *debuggee;
    HostValue object;
    HostClass *class; /* the library's class that the object is an instance of */
    size_t limit;
    const char *field; /* from the table's row */
    Buffer *text;
    Content *content; /* for parts and elements */
} Summary;

typedef void Summariser(Summary *summary);

/* Sets `class` and `field`. NULL if the object is of no class that has one. */
Summariser *summariser_for(Summary *summary);

Summariser summarise_date, summarise_time, summarise_date_time, summarise_offset_time,
    summarise_offset_date_time, summarise_zoned_date_time, summarise_year, summarise_year_month,
    summarise_month_day, summarise_instant, summarise_duration, summarise_period,
    summarise_legacy_date, summarise_timestamp, summarise_calendar;
Summariser summarise_lambda;

static inline HostValue summary_field(const Summary *summary, const char *name) {
    return access_field_in(summary->evaluation, summary->object, summary->class, name);
}

static inline int64_t summary_integer(const Summary *summary, const char *name) {
    return summary_field(summary, name).integer;
}

/* Without quotes. Null gives nothing. */
void summary_append_word(const Summary *summary, HostValue string);
void summary_give_up(const Summary *summary);
