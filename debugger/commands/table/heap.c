/* The commands about the heap, and dumps. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"heap", do_heap, show_heap, "", .summary = "Draw how full each space is.",
     .result =
         "`spaces`: `{name, used, capacity}` for `eden`, `survivor0`, `survivor1`, `old` and "
         "`metaspace`; `collections`: for `minor` and `full`, `{count, total_ns, longest_ns}`."},
    {"heap histogram", do_heap_histogram, show_histogram, "[SPACE] [live] [limit N] [skip N]",
     .summary = "Count objects by class.", .examples = "heap histogram old live",
     .result = "`classes`: `{class, count, bytes}`, most bytes first; the total `count` and "
               "`bytes`; `space`; `live`; `more`: rows left out.",
     .completion = COMPLETE_SPACE},
    {"heap objects", do_heap_objects, show_objects, "SPACE [CLASS] [live] [limit N] [skip N]",
     .summary = "List objects.",
     .examples = "heap objects survivor Order\n"
                 "heap objects old byte[] live limit 5",
     .result =
         "`objects`: VALUEs with `space`, `age` and `size`; `total`; `space`; `live`; `more`.",
     .completion = COMPLETE_SPACE},
    {"heap ages", do_heap_ages, show_ages, "[live]", .summary = "Draw the young generation's ages.",
     .result = "`ages`: `{age, count, bytes}`; `live`."},
    {"heap referrers", do_heap_referrers, show_referrers, "[limit N] EXPR",
     .summary = "Show what refers to an object.", .examples = "heap referrers #12",
     .result = "`roots`: `{kind, text}`; `referrers`: `{via, type, id}`; `cut`.",
     .completion = COMPLETE_EXPRESSION},
    {"heap path", do_heap_path, show_path, "EXPR",
     .summary = "Show the shortest strong path that keeps an object alive.",
     .examples = "heap path #12",
     .result = "`root`: `{kind, text}`, with `thread`, `frame` and `slot` if it is on a stack; "
               "`path`: `{via, type, id}` from the root to the object, `via` being a field's name "
               "or an index. An unreachable object has the kind `none`.",
     .completion = COMPLETE_EXPRESSION},
    {"heap mark", do_heap_mark, show_mark, "",
     .summary = "Remember what is reachable, for `heap diff`.", .result = "nothing."},
    {"heap diff", do_heap_diff, show_diff, "[limit N] [skip N]",
     .summary = "Show what has grown since the mark, by class and generation.",
     .result = "`classes`: `{class, count, bytes}`, with the same for `young` and `old`; the total "
               "`count` and `bytes`; `more`."},
    {"heap export", do_heap_export, show_file, "FILE",
     .summary = "Write the heap in HPROF format, for heap analysers.",
     .examples = "heap export leak.hprof", .result = "`file`, `objects`, `bytes`.",
     .completion = COMPLETE_FILE},
    {"info object", do_info_object, show_object, "EXPR",
     .summary = "Show an object's space, age, size, header, lock and fields.",
     .examples = "info object this",
     .result = "a VALUE with `space` (`eden`, `survivor` or `old`), `age`, `size`, `address`, "
               "`header`, `hash`, `lock`: `{inflated, owner, entries, waiters}`, and `fields`: "
               "named VALUEs, or `length`.",
     .completion = COMPLETE_EXPRESSION},
    {"info memory", do_info_memory, show_memory, "",
     .summary = "Draw all of the VM's memory, with each thread's stack.",
     .result = "`areas`: `{name, used, capacity}`; `stacks`: THREADs with `used`, `capacity` and "
               "`frames`."},
    {"gc minor", do_gc_minor, show_collection, "[N]", .summary = "Collect the young generation.",
     .details = "N repeats it, until an object of `catch promote` moves.",
     .examples = "gc minor 15",
     .result = "`kind`, `count`, `used_before`, `used_after`; and the keys of a STOP if `catch "
               "promote` was hit.",
     .flags = REPEATS},
    {"gc full", do_gc_full, show_collection, "[N]", .summary = "Collect the whole heap.",
     .result = "`kind`, `count`, `used_before`, `used_after`; and the keys of a STOP if `catch "
               "promote` was hit."},
    {"dump", do_dump, show_file, "[/full] FILE",
     .summary = "Write a dump of this stop, for `vdb --core`.",
     .details = "It holds every frame and the objects that they reach; with `/full`, the whole "
                "heap. No file is replaced.",
     .examples = "dump before.vdump", .result = "`file`: the name that it got.",
     .completion = COMPLETE_FILE},
    {0},
};

const CommandGroup heap_commands = {
    "Memory",
    "These need Vitro. A SPACE is `eden`, `survivor`, `young`, `old` or `all`. Unreachable objects "
    "count unless you add `live`. Looking never collects, moves, ages or retains anything. At a "
    "terminal, long lists come a page at a time; Enter shows the next.",
    commands};
