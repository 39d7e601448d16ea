#include "vm/host/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct Search {
    const struct link_map *first;
    bool has_reached_first;
    Replacer *replacement_for;
} Search;

typedef struct dl_phdr_info Library;

/* glibc has already added the library's base to those that are addresses. 0 if it has none. */
static uintptr_t dynamic_entry(const Elf64_Dyn *dynamic, int64_t tag) {
    while (dynamic->d_tag != DT_NULL && dynamic->d_tag != tag) {
        dynamic++;
    }
    return dynamic->d_un.d_val;
}

static bool lies_in(const Library *library, uintptr_t offset, uint32_t type, uint32_t flags) {
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &library->dlpi_phdr[i];
        if (segment->p_type == type && (segment->p_flags & flags) == flags &&
            offset - segment->p_vaddr < segment->p_memsz) {
            return true;
        }
    }
    return false;
}

/* The loader makes whole pages of the RELRO segment read-only once it has filled them. */
static void overwrite(const Library *library, uintptr_t offset, void *function) {
    size_t page_size = (size_t)getpagesize();
    uintptr_t page_offset = offset & -page_size;
    void *page = (void *)(library->dlpi_addr + page_offset);
    if (!lies_in(library, offset, PT_LOAD, PF_W) ||
        mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) {
        return;
    }
    *(void **)(library->dlpi_addr + offset) = function;
    if (lies_in(library, page_offset + page_size - 1, PT_GNU_RELRO, 0)) {
        mprotect(page, page_size, PROT_READ);
    }
}

static void replace_in_table(const Library *library, const Elf64_Dyn *dynamic, int64_t table_tag,
                             int64_t size_tag, Replacer *replacement_for) {
    const Elf64_Sym *symbols = (const void *)dynamic_entry(dynamic, DT_SYMTAB);
    const char *names = (const void *)dynamic_entry(dynamic, DT_STRTAB);
    const Elf64_Rela *table = (const void *)dynamic_entry(dynamic, table_tag);
    for (size_t i = 0; i < dynamic_entry(dynamic, size_tag) / sizeof *table; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        bool is_import = symbol->st_shndx == SHN_UNDEF && !table[i].r_addend;
        void *function = is_import ? replacement_for(names + symbol->st_name) : NULL;
        if (function) {
            overwrite(library, table[i].r_offset, function);
        }
    }
}

static int visit(Library *library, UNUSED size_t size, void *argument) {
    Search *search = argument;
    search->has_reached_first |= library->dlpi_addr == search->first->l_addr;
    for (int i = 0; search->has_reached_first && i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type == PT_DYNAMIC) {
            const Elf64_Dyn *dynamic =
                (const void *)(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr);
            replace_in_table(library, dynamic, DT_JMPREL, DT_PLTRELSZ, search->replacement_for);
            replace_in_table(library, dynamic, DT_RELA, DT_RELASZ, search->replacement_for);
        }
    }
    return 0;
}

void *imports_open_library(const char *path, Replacer *replacement_for) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (library) {
        return library;
    }
    Search search = {.replacement_for = replacement_for};
    library = dlopen(path, RTLD_LAZY);
    if (library && dlinfo(library, RTLD_DI_LINKMAP, &search.first) == 0) {
        dl_iterate_phdr(visit, &search);
    }
    return library;
}
