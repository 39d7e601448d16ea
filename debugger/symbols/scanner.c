#include "debugger/symbols/scanner.h"

static bool next_line(Scanner *scanner) {
    bool has_more = scanner->line < scanner->lines.count;
    scanner->next = has_more ? scanner->lines.items[scanner->line++] : "";
    return has_more;
}

static void skip_past(Scanner *scanner, const char *closer, bool spans_lines) {
    bool has_escapes = *closer != '*';
    while (!starts_with(scanner->next, closer)) {
        if (*scanner->next) {
            scanner->next += 1 + (has_escapes && *scanner->next == '\\' && scanner->next[1]);
        } else if (!spans_lines || !next_line(scanner)) {
            return;
        }
    }
    scanner->next += strlen(closer);
}

static bool skip_if_at(Scanner *scanner, const char *opener, const char *closer, bool spans_lines) {
    bool is_there = starts_with(scanner->next, opener);
    if (is_there) {
        scanner->next += strlen(opener);
        skip_past(scanner, closer, spans_lines);
    }
    return is_there;
}

const char *scanner_next(Scanner *scanner) {
    const char *end_of_last = scanner->next;
    for (;;) {
        scanner->next += strspn(scanner->next, " \t\f");
        if (!*scanner->next || starts_with(scanner->next, "//")) {
            if (!next_line(scanner)) {
                return "";
            }
        } else if (!skip_if_at(scanner, "/*", "*/", true)) {
            break;
        }
    }
    const char *start = scanner->next;
    scanner->follows_blank = start != end_of_last;
    if (skip_if_at(scanner, "\"\"\"", "\"\"\"", true) || skip_if_at(scanner, "\"", "\"", false)) {
        return "\"\"";
    }
    if (skip_if_at(scanner, "'", "'", false)) {
        return "' '";
    }
    do {
        scanner->next++;
    } while (is_identifier_byte(*start) && is_identifier_byte(*scanner->next));
    return scratch_copy(start, (size_t)(scanner->next - start));
}
