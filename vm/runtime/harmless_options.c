/* HotSpot's options that only tune or observe HotSpot, and so are accepted and ignored. */
#include <fnmatch.h>

#include "vm/runtime/option_table.h"

/* Patterns for fnmatch. */
static const char harmless_options[] =
    "@(-server|-client|-Xshare:*|-Xdebug|-Xnoagent|-Xcheck:jni|-Xnoclassgc|-Xlog|"
    "-Xfuture|-Xmaxf*|-Xminf*|-Xoss*|-verbose:jni|-verbose:module|--illegal-access=*|"
    "vfprintf|exit|abort)";

/* For the name in -XX:+Name, -XX:-Name and -XX:Name=value. */
static const char harmless_flags[] =
    /* Collectors and their tuning. */
    "@(Use*GC|*GCThreads|G1*|Shenandoah*|Z[A-Z]*|GC[A-Z]*|UseGC*|*GCPause*|ExplicitGC*|*TLAB*|"
    "ParallelRefProc*|*HeapFreeRatio|*SurvivorRatio|NewSize|OldSize|MinHeapSize|SoftMaxHeapSize|"
    "MinRAMPercentage|*RAMFraction|AlwaysPreTouch|InitiatingHeapOccupancyPercent|*Adaptive*|"
    "InitialTenuringThreshold|PretenureSizeThreshold|SoftRefLRUPolicyMSPerMB|ScavengeBeforeFullGC|"
    "*MetaspaceSize|*MetaspaceFreeRatio|CompressedClassSpaceSize|*ClassUnloading*|StringTableSize|"
    "*StringDeduplication*|UseCompressed*|UseNUMA|Use*Pages|UseCondCardMark|CompactStrings|"
    "*ServerClassMachine|AggressiveHeap|LargePage*|UseNUMA*|NUMA*|UseHugeTLBFS|MarkSweep*|*PLAB*|"
    "*MetaspaceExpansion|MaxGCMinorPauseMillis|ShrinkHeapInSteps|TrimNativeHeapInterval|MarkStack*|"
    "*Prefetch*|ObjectAlignmentInBytes|HeapBaseMinAddress|*ThreadStackSize|Stack*Pages|"
    /* Compilers. */
    "Tier*|CICompilerCount*|Compil*|BackgroundCompilation|*CodeCache*|*Inline*|DoEscapeAnalysis|"
    "Eliminate*|Optimize*|Use*Intrinsic*|DisableIntrinsic|UseAVX|UseSSE|UseSuperWord|*JVMCI*|"
    "UseCountedLoopSafepoints|*BiasedLocking*|DebugNonSafepoints|UseOnStackReplacement|*Contended*|"
    "DontCompileHugeMethods|PreserveFramePointer|OmitStackTraceInFastThrow|TypeProfile*|"
    "*CodeHeapSize|*Loop*|*Inlining*|C1*|Opto*|*Vector*|*NodeLimit*|Per*Cutoff|Per*TrapLimit|"
    "Use*Instruction*|UseAES|UseSHA|UseTypeSpeculation|UseDynamicNumberOf*|MaxTrivialSize|CITime|"
    "UseFMA|ScavengeRootsInCode|UseBootstrapCallInfo|VerifyDependencies|VerifyMethodHandles|"
    /* Diagnostics and sharing. */
    "Unlock*VMOptions|IgnoreUnrecognizedVMOptions|Print*|Log*|Trace*|Display*|Verify*GC|"
    "HeapDumpGzipLevel|"
    "ErrorFileTo*|SuppressFatalErrorMessage|NativeMemoryTracking|"
    "*Shared*|ArchiveClassesAtExit|FlightRecorder|"
    "CheckJNICalls|*ThreadPriorit*|MaxFDLimit|"
    "DumpLoadedClassList|ExtensiveErrorReports|"
    "Perf*|*Safepoint*|DTrace*|UseContainerCpuShares|AllowRedefinitionToAddDeleteMethods)";

bool option_is_harmless(const char *text) {
    if (!starts_with(text, "-XX:")) {
        return fnmatch(harmless_options, text, FNM_EXTMATCH) == 0;
    }
    const char *flag = text + 4 + strspn(text + 4, "+-");
    AUTO_FREE char *name = strndup(flag, strcspn(flag, "="));
    return fnmatch(harmless_flags, name, FNM_EXTMATCH) == 0;
}
