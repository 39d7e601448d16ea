#include "debugger/symbols/declarations.h"

#include "debugger/symbols/scanner.h"

static bool accept(Scanner *scanner, const char *token) {
    Scanner ahead = *scanner;
    bool found = same_text(scanner_next(&ahead), token);
    *scanner = found ? ahead : *scanner;
    return found;
}

/* `module` is a keyword only before a name, since a package may be called so. */
static bool accept_module(Scanner *scanner) {
    Scanner ahead = *scanner;
    return accept(&ahead, "module") && !accept(&ahead, ".") && accept(scanner, "module");
}

/* Kotlin and Groovy may add "as NAME", and Scala writes _ for the star. */
static Import scan_import(Scanner *scanner) {
    Import import = {.is_static = accept(scanner, "static")};
    import.is_module = accept_module(scanner);
    import.path = import.name = scanner_next(scanner);
    while (accept(scanner, ".")) {
        if (accept(scanner, "*") || accept(scanner, "_") || accept(scanner, "{")) {
            import.name = NULL;
            return import;
        }
        import.name = scanner_next(scanner);
        import.path = scratch_format("%s.%s", import.path, import.name);
    }
    import.name = accept(scanner, "as") ? scanner_next(scanner) : import.name;
    import.name = import.is_module ? NULL : import.name;
    return import;
}

ImportList source_imports(const SourceFile *file) {
    ImportList imports = {0};
    Scanner scanner = scanner_of(file->lines);
    for (const char *token; *(token = scanner_next(&scanner)) && *token != '{';) {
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
    Scanner scanner = scanner_of(file->lines);
    const char *previous = "";
    for (const char *token; *(token = scanner_next(&scanner)) && (int64_t)scanner.line <= line;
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
