/* HotSpot's options that only tune or observe HotSpot, and so are accepted and ignored. */
#include <fnmatch.h>
#include <stdio.h>

#include "vm/options/log.h"
#include "vm/options/option_table.h"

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
    "Epsilon*|*Tenure|*GenerationSize*|*Padding|Heap*Compaction*|HeapSearchSteps|"
    "HeapSizePerGCThread|"
    "MinHeapDeltaBytes|ErgoHeapSizeLimit|NewSizeThreadIncrease|Par@(GC|allel)*|PSChunkLargeArrays|"
    "PreTouch*|Metaspace*|WorkStealing*|ThresholdTolerance|BaseFootPrintEstimate|"
    "RefDiscoveryPolicy|"
    "ReferencesPerThread|DeferInitialCardMark|SymbolTableSize|THPStackMitigation|UseSHM|"
    "UseLargePages*|"
    /* Threads and locks. */
    "*Deflation*|MonitorUnlinkBatch|AvgMonitorsPerThreadEstimate|UseHeavyMonitors|*RTM*|Handshake*|"
    "JavaPriority*|AdjustStackSizeForTLS|DisablePrimordialThreadGuardPages|DontYieldALot|"
    "TimerSlack|"
    "UseNotificationThread|UseLinuxPosixThreadCPUClocks|EnableThreadSMRStatistics|"
    "LockingMode|UseObjectMonitorTable|UseCompactObjectHeaders|"
    /* Compilers. */
    "AVX3Threshold|AggressiveUnboxing|AliasLevel|*BCEA*|*Escape*|BlockLayout*|*Intrinsics|"
    "ControlIntrinsic|ConditionalMoveLimit|*JumpTable*|*SuperWord*|PartialPeel*|*Profil*|*Sweep*|"
    "MethodFlushing|*CodeAging|UseCounterDecay|OnStackReplacePercentage|RangeCheck*|Reduce*|"
    "ReassociateInvariants|Rewrite@(Bytecodes|FrequentPairs)|Special*|SplitIfBlocks|Stress*|"
    "*NullChecks|FoldStableValues|TrustFinalNonStaticFields|IntelJccErratumMitigation|Use@(XMM|Xmm)"
    "*|"
    "UseFast*|UseUnaligned*|UseCLMUL|UseCMoveUnconditionally|UseDivMod|UseFPUForSpilling|"
    "UseVtableBasedCHA|UseEmptySlotsInSupers|MultiArrayExpandLimit|"
    "IncreaseFirstTierCompileThresholdAt|"
    "Tier*|CICompilerCount*|Compil*|BackgroundCompilation|*CodeCache*|*Inline*|DoEscapeAnalysis|"
    "Eliminate*|Optimize*|Use*Intrinsic*|DisableIntrinsic|UseAVX|UseSSE|UseSuperWord|*JVMCI*|"
    "UseCountedLoopSafepoints|*BiasedLocking*|DebugNonSafepoints|UseOnStackReplacement|*Contended*|"
    "DontCompileHugeMethods|PreserveFramePointer|OmitStackTraceInFastThrow|TypeProfile*|"
    "*CodeHeapSize|*Loop*|*Inlining*|C1*|Opto*|*Vector*|*NodeLimit*|Per*Cutoff|Per*TrapLimit|"
    "Use*Instruction*|UseAES|UseSHA|UseTypeSpeculation|UseDynamicNumberOf*|MaxTrivialSize|CITime|"
    "UseFMA|ScavengeRootsInCode|UseBootstrapCallInfo|"
    /* Diagnostics and sharing. */
    "Unlock*VMOptions|IgnoreUnrecognizedVMOptions|Print*|Log*|Trace*|Display*|Verify*|"
    "HeapDumpGzipLevel|AsyncLogBufferSize|ErrorLog*|*ReplayData*|DumpPerfMapAtExit|Archive*|"
    "AllowArchivingWithJavaAgent|RecordDynamicDumpInfo|*MappingsInCore|ExtendedDTraceProbes|"
    "MaxJNILocalCapacity|RestoreMXCSROnJNICalls|AllowUserSignalHandlers|UseSignalChaining|"
    "PreferContainerQuotaForCPUCount|"
    "ErrorFileTo*|SuppressFatalErrorMessage|NativeMemoryTracking|"
    "*Shared*|FlightRecorder|"
    "CheckJNICalls|*ThreadPriorit*|MaxFDLimit|"
    "AOT*|DumpLoadedClassList|ExtensiveErrorReports|"
    "Perf*|*Safepoint*|DTrace*|UseContainerCpuShares|AllowRedefinitionToAddDeleteMethods)";

/* These would change what a program or its operator sees, so ignoring one is worth a line. */
static const char missed_flags[] =
    "@(AbortVMOn*|AllocateHeapAt|AllowParallelDefineClass|AlwaysLockClassLoader|CriticalJNINatives|"
    "DiagnoseSyncOnValueBasedClasses|HeapDump@(Before|After)FullGC|IgnoreEmptyClassPaths|"
    "JavaMonitorsInStackTrace|ManagementServer|PreserveAllAnnotations|RestrictReservedStack|"
    "Show@(Hidden|Carrier)Frames|ShowMessageBoxOnError|StackTraceInThrowable|hashCode)";

bool option_pass_over(const char *text) {
    if (!starts_with(text, "-XX:")) {
        return fnmatch(harmless_options, text, FNM_EXTMATCH) == 0;
    }
    const char *flag = text + 4 + strspn(text + 4, "+-");
    AUTO_FREE char *name = strndup(flag, strcspn(flag, "="));
    if (fnmatch(missed_flags, name, FNM_EXTMATCH) == 0) {
        print_notice(stderr,
                     "Vitro has no flag %s: it ignores it, and runs as HotSpot does by default\n",
                     name);
        return true;
    }
    return fnmatch(harmless_flags, name, FNM_EXTMATCH) == 0;
}
