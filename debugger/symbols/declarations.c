#include "debugger/symbols/declarations.h"

/* Gives words and single symbols, passing over comments and literals. */
typedef struct Scanner {
    WordList lines;
    size_t line; /* counted from 1 */
    const char *next;
} Scanner;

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

/* Empty at the end of the file. */
static const char *scan(Scanner *scanner) {
    for (;;) {
        scanner->next += strspn(scanner->next, " \t\f");
        if (!*scanner->next || starts_with(scanner->next, "//")) {
            if (!next_line(scanner)) {
                return "";
            }
        } else if (!skip_if_at(scanner, "/*", "*/", true) &&
                   !skip_if_at(scanner, "\"\"\"", "\"\"\"", true) &&
                   !skip_if_at(scanner, "\"", "\"", false) &&
                   !skip_if_at(scanner, "'", "'", false)) {
            break;
        }
    }
    const char *start = scanner->next++;
    while (is_identifier_byte(*start) && is_identifier_byte(*scanner->next)) {
        scanner->next++;
    }
    return scratch_copy(start, (size_t)(scanner->next - start));
}

static bool accept(Scanner *scanner, const char *token) {
    Scanner ahead = *scanner;
    bool found = same_text(scan(&ahead), token);
    *scanner = found ? ahead : *scanner;
    return found;
}

/* Kotlin and Groovy may add "as NAME", and Scala writes _ for the star. */
static Import scan_import(Scanner *scanner) {
    Import import = {.is_static = accept(scanner, "static")};
    import.path = import.name = scan(scanner);
    while (accept(scanner, ".")) {
        if (accept(scanner, "*") || accept(scanner, "_") || accept(scanner, "{")) {
            import.name = NULL;
            return import;
        }
        import.name = scan(scanner);
        import.path = scratch_format("%s.%s", import.path, import.name);
    }
    import.name = accept(scanner, "as") ? scan(scanner) : import.name;
    return import;
}

ImportList source_imports(const SourceFile *file) {
    ImportList imports = {0};
    Scanner scanner = {file->lines, 0, ""};
    for (const char *token; *(token = scan(&scanner)) && *token != '{';) {
        if (same_text(token, "import")) {
            SCRATCH_PUSH(&imports, scan_import(&scanner));
        }
    }
    return imports;
}

static bool declares_class(const char *keyword) {
    return same_text(keyword, "class") || same_text(keyword, "record") ||
           same_text(keyword, "enum") || same_text(keyword, "interface");
}

int32_t source_class_declared_around(const SourceFile *file, const char *name, int32_t line) {
    VECTOR(int32_t) blocks = {0}; /* for each that is open, the answer so far */
    SCRATCH_PUSH(&blocks, 0);
    Scanner scanner = {file->lines, 0, ""};
    const char *previous = "";
    for (const char *token; *(token = scan(&scanner)) && (int64_t)scanner.line <= line;
         previous = token) {
        if (*token == '{') {
            SCRATCH_PUSH(&blocks, VECTOR_LAST(&blocks));
        } else if (*token == '}' && blocks.count > 1 && (int64_t)scanner.line < line) {
            blocks.count--;
        } else if (same_text(token, name) && declares_class(previous)) {
            VECTOR_LAST(&blocks) = (int32_t)scanner.line;
        }
    }
    return VECTOR_LAST(&blocks);
}
