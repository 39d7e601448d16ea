/* Strings as the evaluator makes and compares them, outside the program's heap. */
#pragma once

#include "protocol/expression/host.h"
#include "protocol/support/vector.h"

/* In the evaluation's arena. */
typedef VECTOR(uint16_t) TextBuilder;

void text_append(Evaluation *evaluation, TextBuilder *out, const HostText *text);
void text_append_ascii(Evaluation *evaluation, TextBuilder *out, const char *ascii);
/* Java's string conversion. It calls toString on all but strings, boxes and enums without one. */
bool text_append_value(Evaluation *evaluation, TextBuilder *out, HostValue value);
HostValue text_finish(Evaluation *evaluation, const TextBuilder *built);

/* Whether `part` stands in `whole` at this offset, which may be out of range. */
bool text_matches_at(const HostText *whole, int64_t offset, const HostText *part);
/* As String.compareTo and String.hashCode. */
int32_t text_compare(const HostText *left, const HostText *right);
int32_t text_hash(const HostText *text);

/* printf, with the conversions d i u x X o c s b f e E g G n and %. */
bool text_format(Evaluation *evaluation, const HostText *format, const HostValue *arguments,
                 size_t count, HostValue *result);

/* How values are shown to a person, by the debugger and in the VM's overflow report. */
void text_show_primitive(Buffer *out, HostValue value);
/* Quoted. `length` is that of the whole string, of which the units may be only the start. */
void text_show_string(Buffer *out, const uint16_t *units, size_t count, size_t length);
/* Such as Entry#12, from a binary name. */
void text_show_object(Buffer *out, const char *class_name, uint64_t id);
