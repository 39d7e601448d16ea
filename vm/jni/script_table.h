/* The actions of a script: ACTION(name, number, arguments, result). A row binds for ever once
   released; docs/recording-format.md says what each does. The letters are

     I  a number                     L  any reference         F  a field
     T  a text, or NULL              O  one that is not null  M  a method
     B  bytes: an address, a count   C  a class               V  the arguments of the method before,
     -  no result                    A  an array of objects      as an array of jvalue
                                     P  one of primitives     W  a value of the field before

   To use the table, define ACTION and include this file, which undefines it again. */
// clang-format off

/* ---- References ---- */
ACTION(new_reference,         1, "L",      'L')
ACTION(delete_global,         2, "I",      '-')

/* ---- Classes and members ---- */
ACTION(find_class,           10, "T",      'L')
ACTION(define_class,         11, "TLB",    'L')
ACTION(superclass,           12, "C",      'L')
ACTION(module_of,            13, "L",      'L')
ACTION(find_method,          14, "CTTI",   'M')
ACTION(find_field,           15, "CTTI",   'F')
ACTION(from_reflected_method,16, "O",      'M')
ACTION(from_reflected_field, 17, "O",      'F')
ACTION(to_reflected_method,  18, "M",      'L')
ACTION(to_reflected_field,   19, "F",      'L')
ACTION(register_native,      20, "CTTI",   '-')
ACTION(unregister_natives,   21, "C",      '-')
ACTION(find_boot_class,      22, "T",      'L')

/* ---- Exceptions ---- */
ACTION(throw_object,         30, "L",      '-')
ACTION(throw_class,          31, "CT",     '-')
ACTION(pending_exception,    32, "",       'L')
ACTION(clear_exception,      33, "",       '-')
ACTION(describe_exception,   34, "",       '-')

/* ---- Objects, fields and calls ---- */
ACTION(allocate_object,      40, "C",      'L')
ACTION(class_of,             41, "O",      'L')
ACTION(enter_monitor,        42, "L",      '-')
ACTION(exit_monitor,         43, "L",      '-')
ACTION(new_direct_buffer,    44, "II",     'L')
ACTION(get_field,            45, "LF",     'L')
ACTION(set_field,            46, "LFW",    '-')
ACTION(call,                 47, "ILMV",   'L')

/* ---- Strings and arrays ---- */
ACTION(string_from_units,    50, "B",      'L')
ACTION(string_from_utf8,     51, "T",      'L')
ACTION(miss_string_region,   52, "",       '-')
ACTION(new_object_array,     53, "ICL",    'L')
ACTION(new_primitive_array,  54, "II",     'L')
ACTION(get_element,          55, "AI",     'L')
ACTION(set_element,          56, "AIL",    '-')
ACTION(write_array,          57, "PIB",    '-')
ACTION(miss_array_region,    58, "PII",    '-')

/* ---- Standard output and error ---- */
ACTION(print_array,          60, "IPIII",  '-')

/* ---- Threads that attach ---- */
ACTION(attach_thread,        70, "TLI",    '-')
ACTION(detach_thread,        71, "",       '-')
ACTION(destroy_vm,           72, "",       '-')

/* ---- The foreign linker ---- */
ACTION(upcall,               80, "IB",     '-')

/* ---- Agents ---- */
ACTION(enable_transformers,  90, "",       '-')
ACTION(current_thread,       91, "",       'L')
ACTION(add_prefix,           92, "T",      '-')
ACTION(stage_class,          93, "CB",     '-')
ACTION(swap_staged,          94, "I",      '-')
ACTION(list_classes,         95, "",       '-')
ACTION(listed_class,         96, "TII",    'L')
ACTION(find_named_module,    97, "LT",     'L')
ACTION(extend_class_path,    98, "T",      '-')

/* ---- Management and tools ---- */
ACTION(list_pools,          100, "L",      'L')
ACTION(list_managers,       101, "L",      'L')
ACTION(new_usage,           102, "IIII",   'L')
ACTION(describe_threads,    103, "LLIII",  'L')
ACTION(find_deadlocks,      104, "I",      'L')
ACTION(start_notifications, 105, "",       '-')
ACTION(set_sensor,          106, "IIO",    '-')
ACTION(signal_sensor,       107, "IIL",    '-')
ACTION(announce_collection, 108, "IIT",    '-')
ACTION(run_command,         109, "T",      '-')
ACTION(serve_tool,          110, "TTTT",   '-')

#undef ACTION
// clang-format on
