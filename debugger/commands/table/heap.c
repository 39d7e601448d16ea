/* The commands about the heap, and dumps. */
#include "debugger/commands/heap.h"
#include "debugger/views/show_leak.h"

static const Command commands[] = {
    {"heap", do_heap, show_heap, "", .summary = "Draw how full each space is.",
     .result =
         "`spaces`: `{name, used, capacity}` for `eden`, `survivor0`, `survivor1`, `old` and "
         "`metaspace`; `collections`: for `minor` and `full`, `{count, total_ns, longest_ns}`."},
    {"heap histogram", do_heap_histogram, show_histogram, "[SPACE] [live] [new] [limit N] [skip N]",
     .summary = "Count objects by class.", .examples = "heap histogram old live",
     .result = "`classes`: `{class, count, bytes}`, most bytes first; the total `count` and "
               "`bytes`; `space`; `live`; `new`; `more`: rows left out.",
     .completion = COMPLETE_SPACE},
    {"heap objects", do_heap_objects, show_objects, "SPACE [CLASS] [live] [new] [limit N] [skip N]",
     .summary = "List objects.",
     .examples = "heap objects survivor Order\n"
                 "heap objects old byte[] live limit 5",
     .result = "`objects`: VALUEs with `space`, `age` and `size`; `total`; `space`; `live`; `new`; "
               "`more`.",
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
     .summary = "Remember the heap, for `heap leak`, `heap diff` and `new`.", .result = "nothing."},
    {"heap diff", do_heap_diff, show_diff, "[limit N] [skip N]",
     .summary = "Show what has grown since the mark, by class and generation.",
     .result = "`classes`: `{class, count, bytes}`, with the same for `young` and `old`; the total "
               "`count` and `bytes`; `more`."},
    {"heap leak", do_heap_leak, show_leak, "[limit N]",
     .summary = "Name the fields that hold the growth since the mark.",
     .details = "Each comes with the path to most of that growth. A dump has the mark that was set "
                "before `dump /full`. Without a mark, the whole heap counts as growth. The largest "
                "three are shown, unless they are minor beside the first.",
     .result = "`fields`: `{field, count, bytes, root, path}`, with `root` and `path` as in `heap "
               "paths`; the whole heap's growth as `count` and `bytes`; `marked`; `more`."},
    {"heap paths", do_heap_paths, show_paths, "[CLASS] [new] [limit N]",
     .summary = "Group objects by their path from the roots.",
     .details = "Paths that differ only in indexes, or in how far they follow a linked structure, "
                "count as one. The five with the most bytes are shown.",
     .examples = "heap paths byte[] new",
     .result =
         "`paths`: `{count, bytes, root, path}`; the total `count` and `bytes`; `new`; `marked`; "
         "`more`. `root` is as in `heap path`. A step of `path` is `{via, type, count, new, id, "
         "repeated}`: `via` is `*` for any index, `new` counts those made since the mark, `id` is "
         "one of them, and `repeated` is null or a field that links them.",
     .completion = COMPLETE_CLASS},
    {"heap holders", do_heap_holders, show_holders, "[limit N]",
     .summary = "List the objects that retain the most memory.",
     .details = "An object retains itself and all that would be collected with it. The ten largest "
                "are shown, each followed down to where its memory spreads out.",
     .result =
         "`holders`: `{type, id, via, root, count, bytes, largest}`, where `largest` lists its "
         "largest holding, then that one's, and so on; the total `count` and `bytes`; `more`."},
    {"heap retained", do_heap_retained, show_retained, "[limit N] EXPR",
     .summary = "Show how much an object retains, and its largest holdings.",
     .examples = "heap retained this.cache",
     .result = "`type`, `id`, and the keys of `heap holders`.", .completion = COMPLETE_EXPRESSION},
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
    "count unless you add `live`, and `new` leaves out those that existed at `heap mark`. Looking "
    "never collects, moves, ages or retains anything. At a "
    "terminal, long lists come a page at a time; Enter shows the next.",
    commands};
