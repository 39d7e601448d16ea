/* The formats of dprintf and printf, which take both C's habits and Java's. */
#include <locale.h>
#include <pthread.h>
#include <string.h>

#include "protocol/expression/access.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/text.h"

enum { WIDEST_FIELD = 9999 };

typedef struct Conversion {
    char flags[6];
    int width;
    int precision; /* -1 if none is given */
    char letter;
} Conversion;

typedef struct Cursor {
    const HostText *format;
    size_t next;
} Cursor;

/* Takes the next unit if it is one of `choices`, and otherwise gives 0. */
static char take_one_of(Cursor *cursor, const char *choices) {
    uint16_t unit =
        cursor->next < cursor->format->length ? text_unit(cursor->format, cursor->next) : 0;
    if (!unit || unit >= 0x80 || !strchr(choices, unit)) {
        return 0;
    }
    cursor->next++;
    return (char)unit;
}

static int take_count(Cursor *cursor) {
    int count = 0;
    for (char digit; count <= WIDEST_FIELD && (digit = take_one_of(cursor, "0123456789"));) {
        count = count * 10 + digit - '0';
    }
    return count;
}

static bool take_conversion(Evaluation *evaluation, Cursor *cursor, Conversion *conversion) {
    *conversion = (Conversion){0};
    for (char flag; (flag = take_one_of(cursor, "-+ #0"));) {
        if (!strchr(conversion->flags, flag)) {
            conversion->flags[strlen(conversion->flags)] = flag;
        }
    }
    conversion->width = take_count(cursor);
    conversion->precision = take_one_of(cursor, ".") ? take_count(cursor) : -1;
    if (conversion->width > WIDEST_FIELD || conversion->precision > WIDEST_FIELD) {
        return evaluation_fail(evaluation, "A width or precision is over %d.", WIDEST_FIELD);
    }
    while (take_one_of(cursor, "lh")) {
        /* The argument's own type gives its size. */
    }
    conversion->letter = take_one_of(cursor, "diuxXocsbfeEgGn%");
    return conversion->letter ||
           evaluation_fail(evaluation, "The format has a %% that starts no known conversion.");
}

static locale_t plain_locale;

static void make_plain_locale(void) {
    plain_locale = newlocale(LC_ALL_MASK, "C", NULL);
}

/* The class library sets the process's locale, which must not change the decimal point. */
static const char *print_floating(Arena *arena, const Conversion *conversion, double number) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain_locale);
    locale_t previous = uselocale(plain_locale);
    const char *pattern = arena_format(arena, "%%%s*.*%c", conversion->flags, conversion->letter);
    const char *text =
        arena_format(arena, pattern, conversion->width, conversion->precision, number);
    uselocale(previous);
    return text;
}

static const char *print_integer(Arena *arena, const Conversion *conversion, HostValue value) {
    unsigned spare_bits =
        strchr("di", conversion->letter) ? 0 : 64 - type_info[value.type].size * 8;
    const char *pattern = arena_format(arena, "%%%s*.*ll%c", conversion->flags, conversion->letter);
    return arena_format(arena, pattern, conversion->width, conversion->precision,
                        (long long)(value.bits << spare_bits >> spare_bits));
}

static bool append_padded(Evaluation *evaluation, TextBuilder *out, const Conversion *conversion,
                          HostValue value) {
    TextBuilder built = {0};
    text_append_value(evaluation, &built, value);
    size_t length = conversion->precision < 0 ? built.count
                                              : SMALLER(built.count, (size_t)conversion->precision);
    int missing = LARGER(conversion->width - (int)length, 0);
    const char *padding = arena_format(&evaluation->arena, "%*s", missing, "");
    bool to_the_left = strchr(conversion->flags, '-');
    text_append_ascii(evaluation, out, to_the_left ? "" : padding);
    text_append(evaluation, out, &(HostText){built.items, (uint32_t)length, true});
    text_append_ascii(evaluation, out, to_the_left ? padding : "");
    return !evaluation->error;
}

static bool append_argument(Evaluation *evaluation, TextBuilder *out, const Conversion *conversion,
                            HostValue argument) {
    HostValue value = access_unbox(evaluation, argument);
    char letter = conversion->letter;
    if (letter == 's' || is_null(value) || (letter == 'b' && value.type == TYPE_BOOLEAN)) {
        return append_padded(evaluation, out, conversion, value);
    }
    if (letter == 'c' && is_integral(value.type)) {
        return append_padded(evaluation, out, conversion, arithmetic_convert(value, TYPE_CHAR));
    }
    if (strchr("diuxXo", letter) && is_integral(value.type)) {
        text_append_ascii(evaluation, out, print_integer(&evaluation->arena, conversion, value));
    } else if (strchr("feEgG", letter) && is_numeric(value.type)) {
        double number = arithmetic_convert(value, TYPE_DOUBLE).as_double;
        text_append_ascii(evaluation, out, print_floating(&evaluation->arena, conversion, number));
    } else {
        evaluation_fail(evaluation, "%%%c cannot print a value of type %s.", letter,
                        access_type_name(evaluation, argument));
    }
    return !evaluation->error;
}

bool text_format(Evaluation *evaluation, const HostText *format, const HostValue *arguments,
                 size_t count, HostValue *result) {
    TextBuilder out = {0};
    size_t used = 0;
    for (Cursor cursor = {format, 0}; cursor.next < format->length && !evaluation->error;) {
        Conversion conversion;
        if (!take_one_of(&cursor, "%")) {
            VECTOR_PUSH_IN(&evaluation->arena, &out, text_unit(format, cursor.next++));
        } else if (!take_conversion(evaluation, &cursor, &conversion)) {
            return false;
        } else if (strchr("n%", conversion.letter)) {
            text_append_ascii(evaluation, &out, conversion.letter == 'n' ? "\n" : "%");
        } else if (used++ < count) {
            append_argument(evaluation, &out, &conversion, arguments[used - 1]);
        }
    }
    if (used != count) {
        evaluation_fail(evaluation, "The format takes %zu argument%s, but has %zu.", used,
                        used == 1 ? "" : "s", count);
    }
    *result = text_finish(evaluation, &out);
    return !evaluation->error;
}
