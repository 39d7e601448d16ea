/* The library's methods that the VM calls, other than public API that no release changes:

     UPCALL(name, first release, last release, class, method, descriptor)

   call_library runs one. To use the table, define the macro and include this file. */
// clang-format off

#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"
#define LOADER "Ljava/lang/ClassLoader;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"
#define BEAN(kind) "Ljava/lang/management/" #kind "MXBean;"

/* ---- Start and end ---- */

UPCALL(INIT_PHASE_1, 17, 25, "java/lang/System", "initPhase1", "()V")
UPCALL(INIT_PHASE_2, 17, 25, "java/lang/System", "initPhase2", "(ZZ)I")
UPCALL(INIT_PHASE_3, 17, 25, "java/lang/System", "initPhase3", "()V")
UPCALL(SYSTEM_LOADER, 17, 25, "java/lang/ClassLoader", "getSystemClassLoader", "()" LOADER)
UPCALL(PLATFORM_LOADER, 17, 25, "java/lang/ClassLoader", "getPlatformClassLoader", "()" LOADER)
UPCALL(DISPATCH_SIGNAL, 17, 25, "jdk/internal/misc/Signal", "dispatch", "(I)V")
UPCALL(SHUT_DOWN, 17, 25, "java/lang/Shutdown", "shutdown", "()V")

/* ---- Threads ---- */

UPCALL(NEW_SYSTEM_GROUP, 17, 25, "java/lang/ThreadGroup", "<init>", "()V")
UPCALL(JOIN_GROUP, 17, 17, "java/lang/ThreadGroup", "add", "(Ljava/lang/Thread;)V")
UPCALL(DISPATCH_UNCAUGHT, 17, 25, "java/lang/Thread", "dispatchUncaughtException",
       "(Ljava/lang/Throwable;)V")
UPCALL(END_THREAD, 17, 25, "java/lang/Thread", "exit", "()V")
UPCALL(ENTER_CONTINUATION, 21, 25, "jdk/internal/vm/Continuation", "enter", "(Ljdk/internal/vm/Continuation;Z)V")
UPCALL(ENTER_SPECIAL, 21, 25, "jdk/internal/vm/Continuation", "enterSpecial", "(Ljdk/internal/vm/Continuation;ZZ)V")
UPCALL(SCHEDULE_VIRTUAL, 21, 25, "java/lang/VirtualThread", "submitRunContinuation", "()V")
UPCALL(CARRY_VIRTUAL, 21, 25, "java/lang/VirtualThread", "runContinuation", "()V")
UPCALL(INTERRUPT_VIRTUAL, 21, 25, "java/lang/VirtualThread", "interrupt", "()V")
UPCALL(FORMAT_TRACE, 21, 25, "java/lang/StackTraceElement", "of",
       "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;")
UPCALL(WALK_STACK, 17, 25, "java/lang/StackStreamFactory$AbstractStackWalker", "doStackWalk",
       "(JIIII)" OBJECT)
UPCALL(PRIMITIVE_SLOT, 17, 25, "java/lang/LiveStackFrameInfo", "asPrimitive",
       "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;")

/* ---- The exceptions that instructions throw most. These are public API, and are here because a
   row is looked up only once ---- */

UPCALL(NEW_NULL_POINTER, 17, 25, "java/lang/NullPointerException", "<init>", "()V")
UPCALL(NEW_ARITHMETIC, 17, 25, "java/lang/ArithmeticException", "<init>", "(" STRING ")V")
UPCALL(NEW_ARRAY_INDEX, 17, 25, "java/lang/ArrayIndexOutOfBoundsException", "<init>",
       "(" STRING ")V")

/* ---- Classes and native code ---- */

UPCALL(ADD_CLASS, 17, 25, "java/lang/ClassLoader", "addClass", "(" CLASS ")V")
UPCALL(CHECK_PACKAGE_ACCESS, 17, 21, "java/lang/ClassLoader", "checkPackageAccess",
       "(" CLASS "Ljava/security/ProtectionDomain;)V")
UPCALL(FIND_NATIVE, 17, 21, "java/lang/ClassLoader", "findNative", "(" LOADER STRING ")J")
UPCALL(FIND_NATIVE_CHECKED, 25, 25, "java/lang/ClassLoader", "findNative",
       "(" LOADER CLASS STRING STRING ")J")
UPCALL(LIBRARY_LOADING_CLASS, 17, 25, "jdk/internal/loader/NativeLibraries", "getFromClass",
       "()" CLASS)
UPCALL(LOAD_MODULE, 17, 25, "jdk/internal/module/Modules", "loadModule",
       "(" STRING ")Ljava/lang/Module;")
UPCALL(OPEN_TO_AGENT, 17, 25, "jdk/internal/module/Modules", "transformedByAgent",
       "(Ljava/lang/Module;)V")
UPCALL(NEW_PARAMETER, 17, 25, "java/lang/reflect/Parameter", "<init>",
       "(" STRING "ILjava/lang/reflect/Executable;I)V")
UPCALL(REGISTER_FINALIZER, 17, 25, "java/lang/ref/Finalizer", "register", "(" OBJECT ")V")
UPCALL(NEW_BUFFER_INT_SIZE, 17, 17, "java/nio/DirectByteBuffer", "<init>", "(JI)V")
UPCALL(NEW_BUFFER_LONG_SIZE, 21, 25, "java/nio/DirectByteBuffer", "<init>", "(JJ)V")

/* ---- Method handles ---- */

UPCALL(FIND_METHOD_TYPE, 17, 25, "java/lang/invoke/MethodHandleNatives", "findMethodHandleType",
       "(" CLASS "[" CLASS ")Ljava/lang/invoke/MethodType;")
UPCALL(LINK_METHOD_HANDLE, 17, 25, "java/lang/invoke/MethodHandleNatives",
       "linkMethodHandleConstant",
       "(" CLASS "I" CLASS STRING OBJECT ")Ljava/lang/invoke/MethodHandle;")
UPCALL(LINK_INDEXED_CONSTANT, 17, 17, "java/lang/invoke/MethodHandleNatives", "linkDynamicConstant",
       "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT ")" OBJECT)
UPCALL(LINK_CONSTANT, 21, 25, "java/lang/invoke/MethodHandleNatives", "linkDynamicConstant",
       "(" OBJECT OBJECT OBJECT OBJECT OBJECT ")" OBJECT)
UPCALL(LINK_INDEXED_CALL_SITE, 17, 17, "java/lang/invoke/MethodHandleNatives", "linkCallSite",
       "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER_NAME)
UPCALL(LINK_CALL_SITE, 21, 25, "java/lang/invoke/MethodHandleNatives", "linkCallSite",
       "(" OBJECT OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER_NAME)
UPCALL(LINK_METHOD, 17, 25, "java/lang/invoke/MethodHandleNatives", "linkMethod",
       "(" CLASS "I" CLASS STRING OBJECT "[" OBJECT ")" MEMBER_NAME)

/* ---- The JDK's tools ---- */

UPCALL(RUN_FINALIZERS, 17, 25, "java/lang/System", "runFinalization", "()V")
UPCALL(AGENT_PROPERTIES, 17, 25, "jdk/internal/vm/VMSupport", "getAgentProperties",
       "()Ljava/util/Properties;")
UPCALL(WRITE_PROPERTIES, 17, 25, "jdk/internal/vm/VMSupport", "serializePropertiesToByteArray",
       "()[B")
UPCALL(WRITE_AGENT_PROPERTIES, 17, 25, "jdk/internal/vm/VMSupport",
       "serializeAgentPropertiesToByteArray", "()[B")
UPCALL(DUMP_THREADS_AS_TEXT, 21, 25, "jdk/internal/vm/ThreadDumper", "dumpThreads",
       "(" STRING "Z)[B")
UPCALL(DUMP_THREADS_AS_JSON, 21, 25, "jdk/internal/vm/ThreadDumper", "dumpThreadsToJson",
       "(" STRING "Z)[B")
UPCALL(START_REMOTE_JMX, 17, 25, "jdk/internal/agent/Agent", "startRemoteManagementAgent",
       "(" STRING ")V")
UPCALL(START_LOCAL_JMX, 17, 25, "jdk/internal/agent/Agent", "startLocalManagementAgent", "()V")
UPCALL(JMX_STATUS, 17, 25, "jdk/internal/agent/Agent", "getManagementAgentStatus", "()" STRING)
UPCALL(STOP_REMOTE_JMX, 17, 25, "jdk/internal/agent/Agent", "stopRemoteManagementAgent", "()V")

/* ---- Management beans ---- */

UPCALL(NEW_POOL_BEAN, 17, 25, "sun/management/ManagementFactoryHelper", "createMemoryPool",
       "(" STRING "ZJJ)" BEAN(MemoryPool))
UPCALL(NEW_MANAGER_BEAN, 17, 25, "sun/management/ManagementFactoryHelper", "createMemoryManager",
       "(" STRING ")" BEAN(MemoryManager))
UPCALL(NEW_COLLECTOR_BEAN, 17, 25, "sun/management/ManagementFactoryHelper",
       "createGarbageCollector", "(" STRING STRING ")" BEAN(GarbageCollector))
UPCALL(NEW_EXTENDED_COLLECTOR_BEAN, 17, 25, "com/sun/management/internal/GarbageCollectorExtImpl",
       "createGarbageCollector", "(" STRING STRING ")" BEAN(GarbageCollector))
UPCALL(ANNOUNCE_COLLECTION, 17, 25, "com/sun/management/internal/GarbageCollectorExtImpl",
       "createGCNotification", "(J" STRING STRING STRING "Lcom/sun/management/GcInfo;)V")
UPCALL(TRIGGER_SENSOR, 17, 25, "sun/management/Sensor", "trigger",
       "(ILjava/lang/management/MemoryUsage;)V")
UPCALL(CLEAR_SENSOR, 17, 25, "sun/management/Sensor", "clear", "(I)V")
UPCALL(NEW_THREAD_INFO, 17, 25, "java/lang/management/ThreadInfo", "<init>",
       "(Ljava/lang/Thread;I" OBJECT "Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
       "[" OBJECT "[I[" OBJECT ")V")

#undef BEAN
#undef MEMBER_NAME
#undef LOADER
#undef STRING
#undef CLASS
#undef OBJECT
#undef UPCALL
// clang-format on
