/* The protocol, written once. docs/protocol.md explains the parts that are Vitro's own.

   A layout spells a packet's body, one letter a field:
     b byte   z boolean   i int   l long   s string   x counted bytes
     o object   t thread   c class   m method   f field   F frame   (ids, 8 bytes each)
     C type tag and class   T tag and object   v tagged value   L location
     [...] an int, then that many repeats
     E events   M modifiers   R array region   * the rest, which only the handler can parse */
#pragma once

/* X(name, number) */
#define JDWP_COMMAND_SETS(X)    \
    X(VirtualMachine, 1)        \
    X(ReferenceType, 2)         \
    X(ClassType, 3)             \
    X(ArrayType, 4)             \
    X(Method, 6)                \
    X(InterfaceType, 5)         \
    X(ObjectReference, 9)       \
    X(StringReference, 10)      \
    X(ThreadReference, 11)      \
    X(ThreadGroupReference, 12) \
    X(ArrayReference, 13)       \
    X(ClassLoaderReference, 14) \
    X(EventRequest, 15)         \
    X(StackFrame, 16)           \
    X(ClassObjectReference, 17) \
    X(ModuleReference, 18)      \
    X(Vitro, 200)               \
    X(VitroCode, 201)           \
    X(VitroHeap, 202)           \
    X(VitroHistory, 203)

/* X(set, name, number, ANY target or only a LIVE one, request layout, reply layout) */
#define JDWP_COMMANDS(X)                                                  \
    X(VirtualMachine, Version, 1, ANY, "", "siiss")                       \
    X(VirtualMachine, ClassesBySignature, 2, ANY, "s", "[Ci]")            \
    X(VirtualMachine, AllClasses, 3, ANY, "", "[Csi]")                    \
    X(VirtualMachine, AllThreads, 4, ANY, "", "[t]")                      \
    X(VirtualMachine, TopLevelThreadGroups, 5, ANY, "", "[o]")            \
    X(VirtualMachine, Dispose, 6, ANY, "", "")                            \
    X(VirtualMachine, IDSizes, 7, ANY, "", "iiiii")                       \
    X(VirtualMachine, Suspend, 8, ANY, "", "")                            \
    X(VirtualMachine, Resume, 9, LIVE, "", "")                            \
    X(VirtualMachine, Exit, 10, ANY, "i", "")                             \
    X(VirtualMachine, CreateString, 11, LIVE, "s", "o")                   \
    X(VirtualMachine, Capabilities, 12, ANY, "", "*")                     \
    X(VirtualMachine, ClassPaths, 13, ANY, "", "s[s][s]")                 \
    X(VirtualMachine, DisposeObjects, 14, ANY, "[oi]", "")                \
    X(VirtualMachine, HoldEvents, 15, ANY, "", "")                        \
    X(VirtualMachine, ReleaseEvents, 16, ANY, "", "")                     \
    X(VirtualMachine, CapabilitiesNew, 17, ANY, "", "*")                  \
    X(VirtualMachine, RedefineClasses, 18, LIVE, "[cx]", "")              \
    X(VirtualMachine, SetDefaultStratum, 19, ANY, "s", "")                \
    X(VirtualMachine, AllClassesWithGeneric, 20, ANY, "", "[Cssi]")       \
    X(VirtualMachine, InstanceCounts, 21, ANY, "[c]", "[l]")              \
    X(VirtualMachine, AllModules, 22, ANY, "", "[o]")                     \
    X(ReferenceType, Signature, 1, ANY, "c", "s")                         \
    X(ReferenceType, ClassLoader, 2, ANY, "c", "o")                       \
    X(ReferenceType, Modifiers, 3, ANY, "c", "i")                         \
    X(ReferenceType, Fields, 4, ANY, "c", "[fssi]")                       \
    X(ReferenceType, Methods, 5, ANY, "c", "[mssi]")                      \
    X(ReferenceType, GetValues, 6, ANY, "c[f]", "[v]")                    \
    X(ReferenceType, SourceFile, 7, ANY, "c", "s")                        \
    X(ReferenceType, NestedTypes, 8, ANY, "c", "[C]")                     \
    X(ReferenceType, Status, 9, ANY, "c", "i")                            \
    X(ReferenceType, Interfaces, 10, ANY, "c", "[c]")                     \
    X(ReferenceType, ClassObject, 11, ANY, "c", "o")                      \
    X(ReferenceType, SourceDebugExtension, 12, ANY, "c", "s")             \
    X(ReferenceType, SignatureWithGeneric, 13, ANY, "c", "ss")            \
    X(ReferenceType, FieldsWithGeneric, 14, ANY, "c", "[fsssi]")          \
    X(ReferenceType, MethodsWithGeneric, 15, ANY, "c", "[msssi]")         \
    X(ReferenceType, Instances, 16, ANY, "ci", "[T]")                     \
    X(ReferenceType, ClassFileVersion, 17, ANY, "c", "ii")                \
    X(ReferenceType, ConstantPool, 18, ANY, "c", "ix")                    \
    X(ReferenceType, Module, 19, ANY, "c", "o")                           \
    X(ClassType, Superclass, 1, ANY, "c", "c")                            \
    X(ClassType, SetValues, 2, LIVE, "ci*", "")                           \
    X(ClassType, InvokeMethod, 3, LIVE, "ctm[v]i", "vT")                  \
    X(ClassType, NewInstance, 4, LIVE, "ctm[v]i", "TT")                   \
    X(ArrayType, NewInstance, 1, LIVE, "ci", "T")                         \
    X(InterfaceType, InvokeMethod, 1, LIVE, "ctm[v]i", "vT")              \
    X(Method, LineTable, 1, ANY, "cm", "ll[li]")                          \
    X(Method, VariableTable, 2, ANY, "cm", "i[lssii]")                    \
    X(Method, Bytecodes, 3, ANY, "cm", "x")                               \
    X(Method, IsObsolete, 4, ANY, "cm", "z")                              \
    X(Method, VariableTableWithGeneric, 5, ANY, "cm", "i[lsssii]")        \
    X(ObjectReference, ReferenceType, 1, ANY, "o", "C")                   \
    X(ObjectReference, GetValues, 2, ANY, "o[f]", "[v]")                  \
    X(ObjectReference, SetValues, 3, LIVE, "oi*", "")                     \
    X(ObjectReference, MonitorInfo, 5, ANY, "o", "ti[t]")                 \
    X(ObjectReference, InvokeMethod, 6, LIVE, "otcm[v]i", "vT")           \
    X(ObjectReference, DisableCollection, 7, ANY, "o", "")                \
    X(ObjectReference, EnableCollection, 8, ANY, "o", "")                 \
    X(ObjectReference, IsCollected, 9, ANY, "o", "z")                     \
    X(ObjectReference, ReferringObjects, 10, ANY, "oi", "[T]")            \
    X(StringReference, Value, 1, ANY, "o", "s")                           \
    X(ThreadReference, Name, 1, ANY, "t", "s")                            \
    X(ThreadReference, Suspend, 2, ANY, "t", "")                          \
    X(ThreadReference, Resume, 3, LIVE, "t", "")                          \
    X(ThreadReference, Status, 4, ANY, "t", "ii")                         \
    X(ThreadReference, ThreadGroup, 5, ANY, "t", "o")                     \
    X(ThreadReference, Frames, 6, ANY, "tii", "[FL]")                     \
    X(ThreadReference, FrameCount, 7, ANY, "t", "i")                      \
    X(ThreadReference, OwnedMonitors, 8, ANY, "t", "[T]")                 \
    X(ThreadReference, CurrentContendedMonitor, 9, ANY, "t", "T")         \
    X(ThreadReference, Stop, 10, LIVE, "to", "")                          \
    X(ThreadReference, Interrupt, 11, LIVE, "t", "")                      \
    X(ThreadReference, SuspendCount, 12, ANY, "t", "i")                   \
    X(ThreadReference, OwnedMonitorsStackDepthInfo, 13, ANY, "t", "[Ti]") \
    X(ThreadReference, ForceEarlyReturn, 14, LIVE, "tv", "")              \
    X(ThreadReference, IsVirtual, 15, ANY, "t", "z")                      \
    X(ThreadGroupReference, Name, 1, ANY, "o", "s")                       \
    X(ThreadGroupReference, Parent, 2, ANY, "o", "o")                     \
    X(ThreadGroupReference, Children, 3, ANY, "o", "[t][o]")              \
    X(ArrayReference, Length, 1, ANY, "o", "i")                           \
    X(ArrayReference, GetValues, 2, ANY, "oii", "R")                      \
    X(ArrayReference, SetValues, 3, LIVE, "oii*", "")                     \
    X(ClassLoaderReference, VisibleClasses, 1, ANY, "o", "[C]")           \
    X(EventRequest, Set, 1, ANY, "bbM", "i")                              \
    X(EventRequest, Clear, 2, ANY, "bi", "")                              \
    X(EventRequest, ClearAllBreakpoints, 3, ANY, "", "")                  \
    X(StackFrame, GetValues, 1, ANY, "tF[ib]", "[v]")                     \
    X(StackFrame, SetValues, 2, LIVE, "tF[iv]", "")                       \
    X(StackFrame, ThisObject, 3, ANY, "tF", "T")                          \
    X(StackFrame, PopFrames, 4, LIVE, "tF", "")                           \
    X(ClassObjectReference, ReflectedType, 1, ANY, "o", "C")              \
    X(ModuleReference, Name, 1, ANY, "o", "s")                            \
    X(ModuleReference, ClassLoader, 2, ANY, "o", "o")                     \
    X(Vitro, Hello, 1, ANY, "", "iizztTs")                                \
    X(Vitro, Cancel, 2, ANY, "", "")                                      \
    X(Vitro, FrameValues, 3, ANY, "tii", "[FL[v][v]]")                    \
    X(Vitro, FrameInfo, 4, ANY, "ti", "biLl[T]")                          \
    X(Vitro, SetFrameValue, 5, LIVE, "tiziv", "")                         \
    X(Vitro, Memory, 6, ANY, "", "[sll][tlli]")                           \
    X(Vitro, Dump, 7, LIVE, "stz", "s")                                   \
    X(Vitro, RequestHits, 8, LIVE, "i", "l")                              \
    X(Vitro, PlaceCondition, 9, LIVE, "itix", "")                         \
    X(Vitro, FrameSites, 10, ANY, "tii", "[L]i[i]")                       \
    X(Vitro, AwaitedClass, 11, ANY, "t", "ct")                            \
    X(Vitro, AllStacks, 20, ANY, "ii", "[tslziii][i[L]]")                 \
    X(Vitro, Handovers, 21, LIVE, "t", "[bzz[L]]")                        \
    X(Vitro, Jump, 22, LIVE, "tii", "")                                   \
    X(VitroCode, MethodInfo, 1, ANY, "cm", "iib[iiii]")                   \
    X(VitroCode, MachineCode, 2, LIVE, "cm", "[lis]")                     \
    X(VitroCode, ResolvedConstants, 3, ANY, "c", "[is]")                  \
    X(VitroCode, ClassInfo, 4, ANY, "c", "is[cm]")                        \
    X(VitroCode, OldMethod, 5, LIVE, "cm", "sssiix")                      \
    X(VitroHeap, Spaces, 1, ANY, "", "[sll]llllll")                       \
    X(VitroHeap, Ages, 2, ANY, "z", "[ll]")                               \
    X(VitroHeap, Histogram, 3, ANY, "bz", "[csll]")                       \
    X(VitroHeap, Objects, 4, ANY, "bzcll", "l[Tcbbl]")                    \
    X(VitroHeap, ObjectInfo, 5, ANY, "o", "cbbllliztii")                  \
    X(VitroHeap, Referrers, 6, ANY, "oi", "[bstii][Tcs]")                 \
    X(VitroHeap, Path, 7, ANY, "o", "bstii[Tcs]")                         \
    X(VitroHeap, Mark, 8, LIVE, "", "")                                   \
    X(VitroHeap, Diff, 9, LIVE, "", "[csllll]")                           \
    X(VitroHeap, Export, 10, ANY, "s", "ll")                              \
    X(VitroHeap, Collect, 11, LIVE, "z", "")                              \
    X(VitroHeap, Holders, 12, ANY, "oi", "lll[iTcsbstiill]")              \
    X(VitroHeap, Routes, 13, ANY, "czi", "zlll[sllbstii[Tcssll]]")        \
    X(VitroHeap, Leaks, 14, ANY, "i", "zlll[sllbstii[Tcssll]]")

/* The same, for the commands that only a history's front (vm/replay) answers. */
#define JDWP_HISTORY_COMMANDS(X)                   \
    X(VitroHistory, Now, 1, ANY, "", "stb")        \
    X(VitroHistory, Direction, 2, ANY, "z", "")    \
    X(VitroHistory, Goto, 3, ANY, "s", "")         \
    X(VitroHistory, Origin, 4, ANY, "o", "")       \
    X(VitroHistory, Survey, 5, ANY, "ii", "l[sE]") \
    X(VitroHistory, Output, 6, ANY, "", "[sbx]")

/* X(name, number, layout after the kind and the request id). Here a letter also names the member
   of JdwpEvent that holds it; K is the catch location, w the old value and k the second long. */
#define JDWP_EVENT_KINDS(X)                     \
    X(SINGLE_STEP, 1, "tL")                     \
    X(BREAKPOINT, 2, "tL")                      \
    X(EXCEPTION, 4, "tLTK")                     \
    X(THREAD_START, 6, "t")                     \
    X(THREAD_DEATH, 7, "t")                     \
    X(CLASS_PREPARE, 8, "tCsi")                 \
    X(CLASS_UNLOAD, 9, "s")                     \
    X(FIELD_ACCESS, 20, "tLCfT")                \
    X(FIELD_MODIFICATION, 21, "tLCfTv")         \
    X(METHOD_ENTRY, 40, "tL")                   \
    X(METHOD_EXIT, 41, "tL")                    \
    X(METHOD_EXIT_WITH_RETURN_VALUE, 42, "tLv") \
    X(MONITOR_CONTENDED_ENTER, 43, "tTL")       \
    X(MONITOR_CONTENDED_ENTERED, 44, "tTL")     \
    X(MONITOR_WAIT, 45, "tTLl")                 \
    X(MONITOR_WAITED, 46, "tTLb")               \
    X(VM_START, 90, "t")                        \
    X(VM_DEATH, 99, "")                         \
    X(COLLECTION, 200, "tLblk")                 \
    X(PROMOTION, 201, "tLTi")                   \
    X(WATCH, 202, "tLbTwv")                     \
    X(PROGRESS, 203, "lk")                      \
    X(MESSAGE, 204, "tLbs")                     \
    X(HANDOVER, 205, "")                        \
    X(REDEFINITION, 206, "tCs")                 \
    X(HISTORY_EDGE, 207, "tLbis")

/* X(name, number, layout after the kind). A letter also names the member of JdwpModifier that
   holds it; j is the second int and y the second byte. */
#define JDWP_MODIFIER_KINDS(X)       \
    X(COUNT, 1, "i")                 \
    X(CONDITIONAL, 2, "i")           \
    X(THREAD_ONLY, 3, "t")           \
    X(CLASS_ONLY, 4, "c")            \
    X(CLASS_MATCH, 5, "s")           \
    X(CLASS_EXCLUDE, 6, "s")         \
    X(LOCATION_ONLY, 7, "L")         \
    X(EXCEPTION_ONLY, 8, "cby")      \
    X(FIELD_ONLY, 9, "cf")           \
    X(STEP, 10, "tij")               \
    X(INSTANCE_ONLY, 11, "o")        \
    X(SOURCE_NAME_MATCH, 12, "s")    \
    X(PLATFORM_THREADS_ONLY, 13, "") \
    X(CONDITION, 200, "x")           \
    X(PRINT, 201, "x")               \
    X(SKIP, 202, "i")                \
    X(ACCESS, 203, "b")              \
    X(ELEMENT_ONLY, 204, "oi")       \
    X(LOCAL_ONLY, 205, "tij")        \
    X(PLACED_CONDITIONS, 206, "tiL")

/* X(name, letter, bytes that follow it). The last four occur only in Vitro's own commands. */
#define JDWP_TAGS(X)          \
    X(BOOLEAN, 'Z', 1)        \
    X(BYTE, 'B', 1)           \
    X(CHAR, 'C', 2)           \
    X(SHORT, 'S', 2)          \
    X(INT, 'I', 4)            \
    X(FLOAT, 'F', 4)          \
    X(LONG, 'J', 8)           \
    X(DOUBLE, 'D', 8)         \
    X(VOID, 'V', 0)           \
    X(OBJECT, 'L', 8)         \
    X(ARRAY, '[', 8)          \
    X(STRING, 's', 8)         \
    X(THREAD, 't', 8)         \
    X(THREAD_GROUP, 'g', 8)   \
    X(CLASS_LOADER, 'l', 8)   \
    X(CLASS_OBJECT, 'c', 8)   \
    X(UNINITIALIZED, 'u', 8)  \
    X(RETURN_ADDRESS, 'r', 4) \
    X(UNSET, '-', 0)          \
    X(RELEASED, 'x', 0)       \
    X(UPPER, '^', 0)

/* X(name, number, meaning) */
#define JDWP_ERRORS(X)                                                                            \
    X(NONE, 0, "no error")                                                                        \
    X(INVALID_THREAD, 10, "no such thread, or it has exited")                                     \
    X(INVALID_THREAD_GROUP, 11, "no such thread group")                                           \
    X(THREAD_NOT_SUSPENDED, 13, "the thread is running")                                          \
    X(THREAD_NOT_ALIVE, 15, "the thread has not started, or has exited")                          \
    X(INVALID_OBJECT, 20, "no such object")                                                       \
    X(INVALID_CLASS, 21, "no such class")                                                         \
    X(CLASS_NOT_PREPARED, 22, "the class is loaded but not yet prepared")                         \
    X(INVALID_METHODID, 23, "no such method")                                                     \
    X(INVALID_LOCATION, 24, "no instruction starts there")                                        \
    X(INVALID_FIELDID, 25, "no such field")                                                       \
    X(INVALID_FRAMEID, 30, "no such frame")                                                       \
    X(NO_MORE_FRAMES, 31, "there is no frame to return to")                                       \
    X(OPAQUE_FRAME, 32, "a native frame is in the way")                                           \
    X(TYPE_MISMATCH, 34, "the value has the wrong type")                                          \
    X(INVALID_SLOT, 35, "the slot holds no value here")                                           \
    X(DUPLICATE, 40, "that is already set")                                                       \
    X(NOT_FOUND, 41, "not found")                                                                 \
    X(INVALID_MODULE, 42, "no such module")                                                       \
    X(INVALID_CLASS_FORMAT, 60, "the class file is malformed")                                    \
    X(CIRCULAR_CLASS_DEFINITION, 61, "the class would inherit from itself")                       \
    X(FAILS_VERIFICATION, 62, "the class fails verification")                                     \
    X(ADD_METHOD_NOT_IMPLEMENTED, 63, "that kind of method cannot be added")                      \
    X(SCHEMA_CHANGE_NOT_IMPLEMENTED, 64, "fields cannot be changed")                              \
    X(INVALID_TYPESTATE, 65, "a thread's state does not suit the new class")                      \
    X(HIERARCHY_CHANGE_NOT_IMPLEMENTED, 66, "supertypes cannot be changed")                       \
    X(DELETE_METHOD_NOT_IMPLEMENTED, 67, "that kind of method cannot be removed")                 \
    X(UNSUPPORTED_VERSION, 68, "the class file's version is not supported")                       \
    X(NAMES_DONT_MATCH, 69, "the class file defines another class")                               \
    X(CLASS_MODIFIERS_CHANGE_NOT_IMPLEMENTED, 70, "a class's modifiers cannot be changed")        \
    X(METHOD_MODIFIERS_CHANGE_NOT_IMPLEMENTED, 71, "a method's modifiers cannot be changed")      \
    X(CLASS_ATTRIBUTE_CHANGE_NOT_IMPLEMENTED, 72, "nests, records and permits cannot be changed") \
    X(NOT_IMPLEMENTED, 99, "this target cannot do that")                                          \
    X(NULL_POINTER, 100, "a null was given")                                                      \
    X(ABSENT_INFORMATION, 101, "the class file does not record that")                             \
    X(INVALID_EVENT_TYPE, 102, "no such kind of event")                                           \
    X(ILLEGAL_ARGUMENT, 103, "an argument is not valid")                                          \
    X(OUT_OF_MEMORY, 110, "the target is out of memory")                                          \
    X(ACCESS_DENIED, 111, "access is denied")                                                     \
    X(VM_DEAD, 112, "the VM is gone")                                                             \
    X(INTERNAL, 113, "the target failed")                                                         \
    X(INVALID_TAG, 500, "no such tag")                                                            \
    X(ALREADY_INVOKING, 502, "the thread is already running a call")                              \
    X(INVALID_INDEX, 503, "the index is out of range")                                            \
    X(INVALID_LENGTH, 504, "the length is out of range")                                          \
    X(INVALID_STRING, 506, "the object is not a string")                                          \
    X(INVALID_CLASS_LOADER, 507, "the object is not a class loader")                              \
    X(INVALID_ARRAY, 508, "the object is not an array")                                           \
    X(NATIVE_METHOD, 511, "the method is native")                                                 \
    X(INVALID_COUNT, 512, "the count is not valid")                                               \
    X(NOT_CAPTURED, 900, "that was left out of the dump")                                         \
    X(NEEDS_FULL_HEAP, 901, "the dump lacks the whole heap; write it with -XX:+DumpFullHeap")     \
    X(NOT_LIVE, 902, "a dump cannot run or be changed")                                           \
    X(CANCELLED, 903, "interrupted")                                                              \
    X(FILE_FAILED, 904, "the file could not be written")
