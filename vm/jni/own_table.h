/* The rows of own_natives.h, for every release. Each is one of

     ENTRY(CLASS, method, X)                JVM_X takes the arguments as JNI passes them
     ENTRY_WITHOUT_CLASS(CLASS, method, X)  the same, less a static method's class
     ADAPTER(CLASS, method, x)              adapt_x, in own_adapters.c, does libjava's part
     STAND_IN(CLASS, method, X)             it has a script; JVM_X runs only off the record

   To use the table, define those four and include this file, which undefines them again. */
// clang-format off

#define CLASS "java/lang/Class"
ENTRY(CLASS, desiredAssertionStatus0, DesiredAssertionStatus)
ADAPTER(CLASS, forName0, class_for_name)
ENTRY(CLASS, getClassAccessFlagsRaw0, GetClassAccessFlags)
ENTRY(CLASS, getClassFileVersion0, GetClassFileVersion)
ENTRY(CLASS, getConstantPool, GetClassConstantPool)
ENTRY(CLASS, getDeclaredClasses0, GetDeclaredClasses)
ENTRY(CLASS, getDeclaredConstructors0, GetClassDeclaredConstructors)
ENTRY(CLASS, getDeclaredFields0, GetClassDeclaredFields)
ENTRY(CLASS, getDeclaredMethods0, GetClassDeclaredMethods)
ENTRY(CLASS, getDeclaringClass0, GetDeclaringClass)
ENTRY(CLASS, getEnclosingMethod0, GetEnclosingMethodInfo)
ENTRY(CLASS, getGenericSignature0, GetClassSignature)
ENTRY(CLASS, getInterfaces0, GetClassInterfaces)
ENTRY(CLASS, getNestHost0, GetNestHost)
ENTRY(CLASS, getNestMembers0, GetNestMembers)
ENTRY(CLASS, getPermittedSubclasses0, GetPermittedSubclasses)
ADAPTER(CLASS, getPrimitiveClass, primitive_class)
ENTRY(CLASS, getProtectionDomain0, GetProtectionDomain)
ENTRY(CLASS, getRawAnnotations, GetClassAnnotations)
ENTRY(CLASS, getRawTypeAnnotations, GetClassTypeAnnotations)
ENTRY(CLASS, getRecordComponents0, GetRecordComponents)
ENTRY(CLASS, getSigners, GetClassSigners)
ENTRY(CLASS, getSimpleBinaryName0, GetSimpleBinaryName)
ENTRY(CLASS, initClassName, InitClassName)
ENTRY(CLASS, setSigners, SetClassSigners)
#undef CLASS

#define CLASS "java/lang/ClassLoader"
ADAPTER(CLASS, defineClass0, define_in_lookup)
ADAPTER(CLASS, defineClass1, define_from_array)
ADAPTER(CLASS, defineClass2, define_from_buffer)
ADAPTER(CLASS, findBootstrapClass, find_boot_class)
ENTRY(CLASS, findLoadedClass0, FindLoadedClass)
ENTRY(CLASS, retrieveDirectives, AssertionStatusDirectives)
#undef CLASS

#define CLASS "java/lang/Module"
ENTRY_WITHOUT_CLASS(CLASS, addExports0, AddModuleExports)
ENTRY_WITHOUT_CLASS(CLASS, addExportsToAll0, AddModuleExportsToAll)
ENTRY_WITHOUT_CLASS(CLASS, addExportsToAllUnnamed0, AddModuleExportsToAllUnnamed)
ENTRY_WITHOUT_CLASS(CLASS, addReads0, AddReadsModule)
ENTRY_WITHOUT_CLASS(CLASS, defineModule0, DefineModule)
#undef CLASS

#define CLASS "java/lang/NullPointerException"
ENTRY(CLASS, getExtendedNPEMessage, GetExtendedNPEMessage)
#undef CLASS

#define CLASS "java/lang/Runtime"
ENTRY(CLASS, gc, GC)
STAND_IN(CLASS, availableProcessors, ActiveProcessorCount)
STAND_IN(CLASS, freeMemory, FreeMemory)
STAND_IN(CLASS, maxMemory, MaxMemory)
STAND_IN(CLASS, totalMemory, TotalMemory)
#undef CLASS

#define CLASS "java/lang/SecurityManager"
ENTRY(CLASS, getClassContext, GetClassContext)
#undef CLASS

#define CLASS "java/lang/Shutdown"
ENTRY(CLASS, beforeHalt, BeforeHalt)
ADAPTER(CLASS, halt0, halt)
#undef CLASS

#define CLASS "java/lang/StackFrameInfo"
ENTRY(CLASS, expandStackFrameInfo, ExpandStackFrameInfo)
#undef CLASS

#define CLASS "java/lang/StackStreamFactory"
ADAPTER(CLASS, checkStackWalkModes, agree)
#undef CLASS

#define CLASS "java/lang/StackStreamFactory$AbstractStackWalker"
ENTRY(CLASS, callStackWalk, CallStackWalk)
ENTRY(CLASS, fetchStackFrames, MoreStackWalk)
ENTRY(CLASS, setContinuation, SetStackWalkContinuation)
#undef CLASS

#define CLASS "java/lang/StackTraceElement"
ENTRY_WITHOUT_CLASS(CLASS, initStackTraceElement, InitStackTraceElement)
ENTRY_WITHOUT_CLASS(CLASS, initStackTraceElements, InitStackTraceElementArray)
#undef CLASS

#define CLASS "java/lang/StringUTF16"
ADAPTER(CLASS, isBigEndian, zero)
#undef CLASS

#define CLASS "java/lang/Thread"
ADAPTER(CLASS, clearInterruptEvent, do_nothing)
ENTRY(CLASS, dumpThreads, DumpThreads)
ENTRY(CLASS, findScopedValueBindings, FindScopedValueBindings)
ENTRY(CLASS, getAllThreads, GetAllThreads)
ENTRY(CLASS, getStackTrace0, GetStackTrace)
ENTRY(CLASS, getThreads, GetAllThreads)
ENTRY(CLASS, holdsLock, HoldsLock)
ENTRY(CLASS, interrupt0, Interrupt)
ENTRY(CLASS, isAlive, IsThreadAlive)
ENTRY(CLASS, isAlive0, IsThreadAlive)
ENTRY(CLASS, resume0, ResumeThread)
ENTRY(CLASS, setNativeName, SetNativeThreadName)
ENTRY(CLASS, setPriority0, SetThreadPriority)
ENTRY(CLASS, sleep, Sleep)
ENTRY(CLASS, sleep0, Sleep)
ENTRY(CLASS, sleepNanos0, SleepNanos)
ENTRY(CLASS, start0, StartThread)
ENTRY(CLASS, stop0, StopThread)
ENTRY(CLASS, suspend0, SuspendThread)
ENTRY(CLASS, yield, Yield)
ENTRY(CLASS, yield0, Yield)
#undef CLASS

#define CLASS "java/lang/VirtualThread"
ENTRY(CLASS, takeVirtualThreadListToUnblock, TakeVirtualThreadListToUnblock)
#undef CLASS

#define CLASS "java/lang/ref/Finalizer"
ADAPTER(CLASS, reportComplete, do_nothing)
#undef CLASS

#define CLASS "java/lang/ref/Reference"
ENTRY(CLASS, getAndClearReferencePendingList, GetAndClearReferencePendingList)
ENTRY(CLASS, hasReferencePendingList, HasReferencePendingList)
ENTRY(CLASS, waitForReferencePendingList, WaitForReferencePendingList)
#undef CLASS

#define CLASS "java/lang/reflect/Array"
ENTRY_WITHOUT_CLASS(CLASS, get, GetArrayElement)
ENTRY_WITHOUT_CLASS(CLASS, multiNewArray, NewMultiArray)
ENTRY_WITHOUT_CLASS(CLASS, set, SetArrayElement)
#define X(Name, ...) ADAPTER(CLASS, get##Name, get_##Name) ADAPTER(CLASS, set##Name, set_##Name)
JNI_PRIMITIVES(X)
#undef X
#undef CLASS

#define CLASS "java/lang/reflect/Executable"
ENTRY(CLASS, getParameters0, GetMethodParameters)
ENTRY(CLASS, getTypeAnnotationBytes0, GetMethodTypeAnnotations)
#undef CLASS

#define CLASS "java/lang/reflect/Field"
ENTRY(CLASS, getTypeAnnotationBytes0, GetFieldTypeAnnotations)
#undef CLASS

#define CLASS "java/security/AccessController"
ENTRY(CLASS, getInheritedAccessControlContext, GetInheritedAccessControlContext)
ENTRY_WITHOUT_CLASS(CLASS, getProtectionDomain, GetProtectionDomain)
ENTRY(CLASS, getStackAccessControlContext, GetStackAccessControlContext)
#undef CLASS

#define CLASS "java/util/concurrent/atomic/AtomicLong"
ADAPTER(CLASS, VMSupportsCS8, agree)
#undef CLASS

#define CLASS "jdk/internal/loader/BootLoader"
ENTRY_WITHOUT_CLASS(CLASS, getSystemPackageLocation, GetSystemPackage)
ENTRY(CLASS, getSystemPackageNames, GetSystemPackages)
ENTRY_WITHOUT_CLASS(CLASS, setBootLoaderUnnamedModule0, SetBootLoaderUnnamedModule)
#undef CLASS

#define CLASS "jdk/internal/misc/CDS"
ADAPTER(CLASS, initializeFromArchive, do_nothing)
ADAPTER(CLASS, getCDSConfigStatus, zero)
ADAPTER(CLASS, isDumpingArchive0, zero)
ADAPTER(CLASS, isDumpingClassList0, zero)
ADAPTER(CLASS, isSharingEnabled0, zero)
ADAPTER(CLASS, needsClassInitBarrier0, zero)
#undef CLASS

#define CLASS "jdk/internal/misc/PreviewFeatures"
STAND_IN(CLASS, isPreviewEnabled, IsPreviewEnabled)
#undef CLASS

#define CLASS "jdk/internal/misc/VM"
STAND_IN(CLASS, getNanoTimeAdjustment, GetNanoTimeAdjustment)
ENTRY(CLASS, latestUserDefinedLoader0, LatestUserDefinedLoader)
#undef CLASS

#define CLASS "jdk/internal/reflect/ConstantPool"
ENTRY(CLASS, getClassAt0, ConstantPoolGetClassAt)
ENTRY(CLASS, getClassAtIfLoaded0, ConstantPoolGetClassAtIfLoaded)
ENTRY(CLASS, getClassRefIndexAt0, ConstantPoolGetClassRefIndexAt)
ENTRY(CLASS, getDoubleAt0, ConstantPoolGetDoubleAt)
ENTRY(CLASS, getFieldAt0, ConstantPoolGetFieldAt)
ENTRY(CLASS, getFieldAtIfLoaded0, ConstantPoolGetFieldAtIfLoaded)
ENTRY(CLASS, getFloatAt0, ConstantPoolGetFloatAt)
ENTRY(CLASS, getIntAt0, ConstantPoolGetIntAt)
ENTRY(CLASS, getLongAt0, ConstantPoolGetLongAt)
ENTRY(CLASS, getMemberRefInfoAt0, ConstantPoolGetMemberRefInfoAt)
ENTRY(CLASS, getMethodAt0, ConstantPoolGetMethodAt)
ENTRY(CLASS, getMethodAtIfLoaded0, ConstantPoolGetMethodAtIfLoaded)
ENTRY(CLASS, getNameAndTypeRefIndexAt0, ConstantPoolGetNameAndTypeRefIndexAt)
ENTRY(CLASS, getNameAndTypeRefInfoAt0, ConstantPoolGetNameAndTypeRefInfoAt)
ENTRY(CLASS, getSize0, ConstantPoolGetSize)
ENTRY(CLASS, getStringAt0, ConstantPoolGetStringAt)
ENTRY(CLASS, getTagAt0, ConstantPoolGetTagAt)
ENTRY(CLASS, getUTF8At0, ConstantPoolGetUTF8At)
#undef CLASS

#define CLASS "jdk/internal/reflect/Reflection"
ENTRY_WITHOUT_CLASS(CLASS, areNestMates, AreNestMates)
#undef CLASS

#define CLASS "jdk/internal/vm/Continuation"
ENTRY(CLASS, registerNatives, RegisterContinuationMethods)
#undef CLASS

#define CLASS "jdk/internal/vm/ContinuationSupport"
STAND_IN(CLASS, isSupported0, IsContinuationsSupported)
#undef CLASS

#define CLASS "jdk/internal/vm/ThreadSnapshot"
ENTRY_WITHOUT_CLASS(CLASS, create, CreateThreadSnapshot)
#undef CLASS

#define CLASS "sun/management/ThreadImpl"
ENTRY(CLASS, getThreads, GetAllThreads)
#undef CLASS

#undef STAND_IN
#undef ADAPTER
#undef ENTRY_WITHOUT_CLASS
#undef ENTRY
// clang-format on
