#include "debugger/commands/values.h"

#include <inttypes.h>

#include "debugger/commands/describe.h"
#include "debugger/support/interrupt.h"
#include "debugger/values/children.h"
#include "debugger/values/formats.h"

enum { CHILDREN_ON_A_PAGE = 20, MOST_CHILDREN = 1 << 20 };

void do_format(UNUSED Shell *shell, const char *arguments, UNUSED cJSON *result) {
    const char *class = take_word(&arguments);
    if (!*class || !*arguments) {
        fail_at(arguments, "Expected a class and a template, as in: format Money {amount} {unit}");
    }
    size_t length = strlen(arguments);
    if (length > 2 && *arguments == '"' && strchr(arguments + 1, '"') == arguments + length - 1) {
        arguments = scratch_copy(arguments + 1, length - 2);
    }
    formats_set(class, arguments);
}

void do_unformat(UNUSED Shell *shell, const char *arguments, UNUSED cJSON *result) {
    const char *place = arguments;
    const char *class = *arguments ? take_word(&arguments) : NULL;
    expect_end(arguments);
    if (!formats_remove(class) && class) {
        fail_at(place, "There is no format for %s. \"info formats\" lists them.", class);
    }
}

void do_info_formats(UNUSED Shell *shell, UNUSED const char *arguments, cJSON *result) {
    cJSON *list = put_list(result, "formats");
    VECTOR_EACH (format, formats_all()) {
        cJSON *entry = append_object(list);
        put_string(entry, "class", format->class);
        put_string(entry, "template", format->template);
    }
}

/* The word may also start an expression, so a number must follow it. */
static bool take_count(const char **cursor, const char *keyword, int64_t most, int64_t *count) {
    const char *rest = *cursor;
    if (!take_keyword(&rest, keyword) || *rest < '0' || *rest > '9') {
        return false;
    }
    *count = take_number(&rest, "a number of children", 0, most);
    *cursor = rest;
    return true;
}

static void list_children(cJSON *list, const Shell *shell, const ValueChild *children,
                          size_t count) {
    Debuggee *debuggee = shell->session.debuggee;
    ValueStyle style = full_style(shell);
    style.lists_children = shell->view.json;
    for (const ValueChild *child = children; count > 0; child++, count--) {
        interrupt_check();
        cJSON *entry = append_object(list);
        put_string(entry, "name", child->name);
        value_describe(entry, debuggee, child->value, child->declared, style);
        if (child->key.type) {
            value_describe(put_object(entry, "key"), debuggee, child->key, NULL, BRIEF);
        }
    }
}

void do_info_children(Shell *shell, const char *arguments, cJSON *result) {
    int64_t skip = 0;
    int64_t limit = CHILDREN_ON_A_PAGE;
    while (take_count(&arguments, "skip", INT32_MAX, &skip) ||
           take_count(&arguments, "limit", MOST_CHILDREN, &limit)) {
    }
    Debuggee *debuggee = session_debuggee(&shell->session);
    Datum parent = datum_object(take_object(&shell->session, arguments));
    ChildCounts counts = value_count_children(debuggee, parent, false, (size_t)(skip + limit));
    cJSON *list = put_list(result, "children");
    int64_t named = SMALLER(LARGER(counts.named - skip, 0), limit);
    if (named) {
        list_children(list, shell, value_named_children(debuggee, parent, false).items + skip,
                      (size_t)named);
    }
    ValueChildren indexed = value_indexed_children(
        debuggee, parent, false, LARGER(skip - counts.named, 0), (size_t)(limit - named));
    list_children(list, shell, indexed.items, indexed.count);
    int64_t total = counts.named + counts.indexed;
    put_optional(result, "total", counts.is_larger ? -1 : total);
    bool has_more = counts.is_larger || skip + limit < total;
    put_flag(result, "cut", has_more);
    if (has_more) {
        shell_set_repeat(shell, scratch_format("info children skip %" PRId64 " limit %" PRId64
                                               " #%" PRIu64,
                                               skip + limit, limit, parent.object));
    }
}
