/* The library's classes and private fields that the VM knows by name, with the releases that they
   hold for. Its natives are in intrinsic_table.h, and the methods that the VM calls in
   upcall_table.h. */
#pragma once

/* X(name, what precedes it). A class that a release lacks is never loaded there. */
#define KNOWN_CLASSES(X)                                          \
    X(Object, "java/lang/")                                       \
    X(Class, "java/lang/")                                        \
    X(String, "java/lang/")                                       \
    X(Cloneable, "java/lang/")                                    \
    X(Serializable, "java/io/")                                   \
    X(FileDescriptor, "java/io/")                                 \
    X(FileOutputStream, "java/io/")                               \
    X(System, "java/lang/")                                       \
    X(Thread, "java/lang/")                                       \
    X(FieldHolder, "java/lang/Thread$")                           \
    X(BaseVirtualThread, "java/lang/")                            \
    X(VirtualThread, "java/lang/")                                \
    X(Continuation, "jdk/internal/vm/")                           \
    X(StackChunk, "jdk/internal/vm/")                             \
    X(ThreadSnapshot, "jdk/internal/vm/")                         \
    X(ThreadLock, "jdk/internal/vm/ThreadSnapshot$")              \
    X(ThreadGroup, "java/lang/")                                  \
    X(ClassLoader, "java/lang/")                                  \
    X(Module, "java/lang/")                                       \
    X(Throwable, "java/lang/")                                    \
    X(StackOverflowError, "java/lang/")                           \
    X(OutOfMemoryError, "java/lang/")                             \
    X(StackTraceElement, "java/lang/")                            \
    X(Boolean, "java/lang/")                                      \
    X(Character, "java/lang/")                                    \
    X(Float, "java/lang/")                                        \
    X(Double, "java/lang/")                                       \
    X(Byte, "java/lang/")                                         \
    X(Short, "java/lang/")                                        \
    X(Integer, "java/lang/")                                      \
    X(Long, "java/lang/")                                         \
    X(Buffer, "java/nio/")                                        \
    X(DirectBuffer, "sun/nio/ch/")                                \
    X(Reference, "java/lang/ref/")                                \
    X(SoftReference, "java/lang/ref/")                            \
    X(WeakReference, "java/lang/ref/")                            \
    X(FinalReference, "java/lang/ref/")                           \
    X(PhantomReference, "java/lang/ref/")                         \
    X(Finalizer, "java/lang/ref/")                                \
    X(MethodHandle, "java/lang/invoke/")                          \
    X(VarHandle, "java/lang/invoke/")                             \
    X(MethodHandleNatives, "java/lang/invoke/")                   \
    X(MemberName, "java/lang/invoke/")                            \
    X(ResolvedMethodName, "java/lang/invoke/")                    \
    X(LambdaForm, "java/lang/invoke/")                            \
    X(CallSite, "java/lang/invoke/")                              \
    X(MethodType, "java/lang/invoke/")                            \
    X(NativeEntryPoint, "jdk/internal/foreign/abi/")              \
    X(VMStorage, "jdk/internal/foreign/abi/")                     \
    X(CallRegs, "jdk/internal/foreign/abi/UpcallLinker$")         \
    X(Method, "java/lang/reflect/")                               \
    X(Constructor, "java/lang/reflect/")                          \
    X(Field, "java/lang/reflect/")                                \
    X(RecordComponent, "java/lang/reflect/")                      \
    X(InvocationTargetException, "java/lang/reflect/")            \
    X(ClassFrameInfo, "java/lang/")                               \
    X(StackFrameInfo, "java/lang/")                               \
    X(LiveStackFrameInfo, "java/lang/")                           \
    X(AssertionStatusDirectives, "java/lang/")                    \
    X(AbstractOwnableSynchronizer, "java/util/concurrent/locks/") \
    X(CountedCompleter, "java/util/concurrent/")                  \
    X(VersionProps, "java/lang/")                                 \
    X(UnsafeConstants, "jdk/internal/misc/")                      \
    X(PlatformClassLoader, "jdk/internal/loader/ClassLoaders$")   \
    X(DelegatingClassLoader, "jdk/internal/reflect/")             \
    X(ProtectionDomain, "java/security/")                         \
    X(AccessController, "java/security/")                         \
    X(AccessControlContext, "java/security/")                     \
    X(MD5, "sun/security/provider/")                              \
    X(SHA, "sun/security/provider/")                              \
    X(SHA2, "sun/security/provider/")                             \
    X(SHA5, "sun/security/provider/")                             \
    X(AESCrypt, "com/sun/crypto/provider/")                       \
    X(FeedbackCipher, "com/sun/crypto/provider/")                 \
    X(CipherBlockChaining, "com/sun/crypto/provider/")            \
    X(CounterMode, "com/sun/crypto/provider/")                    \
    X(ConstantPool, "jdk/internal/reflect/")                      \
    X(MethodAccessorImpl, "jdk/internal/reflect/")                \
    X(ConstructorAccessorImpl, "jdk/internal/reflect/")           \
    X(MagicAccessorImpl, "jdk/internal/reflect/")

/* X(class, field, first release, last release) */
#define KNOWN_FIELDS(X)                                          \
    X(Class, classLoader, 17, 25)                                \
    X(Class, module, 17, 25)                                     \
    X(Class, componentType, 17, 25)                              \
    X(Class, classData, 17, 25)                                  \
    X(Class, classRedefinedCount, 17, 25)                        \
    X(Class, name, 17, 25)                                       \
    X(Class, modifiers, 25, 25)                                  \
    X(Class, primitive, 25, 25)                                  \
    X(System, security, 17, 21)                                  \
    X(FileDescriptor, fd, 17, 25)                                \
    X(FileOutputStream, fd, 17, 25)                              \
    X(String, value, 17, 25)                                     \
    X(String, coder, 17, 25)                                     \
    X(String, COMPACT_STRINGS, 17, 25)                           \
    X(Thread, eetop, 17, 25)                                     \
    X(Thread, threadStatus, 17, 17)                              \
    X(Thread, interrupted, 17, 25)                               \
    X(Thread, name, 17, 25)                                      \
    X(Thread, group, 17, 17)                                     \
    X(Thread, priority, 17, 17)                                  \
    X(Thread, daemon, 17, 17)                                    \
    X(Thread, stackSize, 17, 17)                                 \
    X(Thread, stillborn, 17, 17)                                 \
    X(Thread, tid, 17, 25)                                       \
    X(Thread, uncaughtExceptionHandler, 17, 25)                  \
    X(Thread, defaultUncaughtExceptionHandler, 17, 25)           \
    X(Thread, parkBlocker, 17, 25)                               \
    X(Thread, inheritedAccessControlContext, 17, 21)             \
    X(Thread, holder, 21, 25)                                    \
    X(Thread, interruptLock, 21, 25)                             \
    X(Thread, scopedValueBindings, 21, 25)                       \
    X(VirtualThread, cont, 21, 25)                               \
    X(VirtualThread, state, 21, 25)                              \
    X(VirtualThread, parkPermit, 21, 25)                         \
    X(VirtualThread, notified, 25, 25)                           \
    X(VirtualThread, timeout, 25, 25)                            \
    X(VirtualThread, onWaitingList, 25, 25)                      \
    X(VirtualThread, next, 25, 25)                               \
    X(Continuation, target, 21, 25)                              \
    X(Continuation, scope, 21, 25)                               \
    X(Continuation, tail, 21, 25)                                \
    X(Continuation, done, 21, 25)                                \
    X(StackChunk, bottom, 21, 25)                                \
    X(FieldHolder, threadStatus, 21, 25)                         \
    X(FieldHolder, group, 21, 25)                                \
    X(FieldHolder, priority, 21, 25)                             \
    X(FieldHolder, daemon, 21, 25)                               \
    X(FieldHolder, stackSize, 21, 25)                            \
    X(ThreadSnapshot, name, 25, 25)                              \
    X(ThreadSnapshot, threadStatus, 25, 25)                      \
    X(ThreadSnapshot, carrierThread, 25, 25)                     \
    X(ThreadSnapshot, stackTrace, 25, 25)                        \
    X(ThreadSnapshot, locks, 25, 25)                             \
    X(ThreadSnapshot, blockerTypeOrdinal, 25, 25)                \
    X(ThreadSnapshot, blockerObject, 25, 25)                     \
    X(ThreadLock, depth, 25, 25)                                 \
    X(ThreadLock, obj, 25, 25)                                   \
    X(ThreadGroup, parent, 17, 25)                               \
    X(ThreadGroup, name, 17, 25)                                 \
    X(ThreadGroup, groups, 17, 25)                               \
    X(ThreadGroup, weaks, 21, 25)                                \
    X(ClassLoader, parent, 17, 25)                               \
    X(ClassLoader, nameAndId, 17, 25)                            \
    X(ClassLoader, unnamedModule, 17, 25)                        \
    X(ClassLoader, parallelLockMap, 17, 25)                      \
    X(ClassLoader, name, 17, 25)                                 \
    X(Throwable, backtrace, 17, 25)                              \
    X(Throwable, depth, 17, 25)                                  \
    X(Throwable, detailMessage, 17, 25)                          \
    X(Throwable, cause, 17, 25)                                  \
    X(Throwable, stackTrace, 17, 25)                             \
    X(InvocationTargetException, target, 17, 25)                 \
    X(Buffer, address, 17, 25)                                   \
    X(Buffer, capacity, 17, 25)                                  \
    X(Reference, referent, 17, 25)                               \
    X(Reference, next, 17, 25)                                   \
    X(Reference, discovered, 17, 25)                             \
    X(SoftReference, timestamp, 17, 25)                          \
    X(SoftReference, clock, 17, 25)                              \
    X(MethodHandle, form, 17, 25)                                \
    X(LambdaForm, vmentry, 17, 25)                               \
    X(CallSite, target, 17, 25)                                  \
    X(Module, loader, 17, 25)                                    \
    X(Module, name, 17, 25)                                      \
    X(StackTraceElement, declaringClassObject, 17, 25)           \
    X(StackTraceElement, classLoaderName, 17, 25)                \
    X(StackTraceElement, moduleName, 17, 25)                     \
    X(StackTraceElement, moduleVersion, 17, 25)                  \
    X(StackTraceElement, declaringClass, 17, 25)                 \
    X(StackTraceElement, methodName, 17, 25)                     \
    X(StackTraceElement, fileName, 17, 25)                       \
    X(StackTraceElement, lineNumber, 17, 25)                     \
    X(ClassFrameInfo, classOrMemberName, 25, 25)                 \
    X(ClassFrameInfo, flags, 25, 25)                             \
    X(ResolvedMethodName, vmholder, 25, 25)                      \
    X(StackFrameInfo, name, 25, 25)                              \
    X(StackFrameInfo, type, 25, 25)                              \
    X(StackFrameInfo, memberName, 17, 21)                        \
    X(StackFrameInfo, bci, 17, 25)                               \
    X(LiveStackFrameInfo, monitors, 17, 25)                      \
    X(LiveStackFrameInfo, locals, 17, 25)                        \
    X(LiveStackFrameInfo, operands, 17, 25)                      \
    X(LiveStackFrameInfo, mode, 17, 25)                          \
    X(AssertionStatusDirectives, classes, 17, 25)                \
    X(AssertionStatusDirectives, classEnabled, 17, 25)           \
    X(AssertionStatusDirectives, packages, 17, 25)               \
    X(AssertionStatusDirectives, packageEnabled, 17, 25)         \
    X(AssertionStatusDirectives, deflt, 17, 25)                  \
    X(MemberName, clazz, 17, 25)                                 \
    X(MemberName, name, 17, 25)                                  \
    X(MemberName, type, 17, 25)                                  \
    X(MemberName, flags, 17, 25)                                 \
    X(MethodHandle, type, 21, 25)                                \
    X(NativeEntryPoint, downcallStubAddress, 21, 25)             \
    X(VMStorage, type, 21, 25)                                   \
    X(VMStorage, indexOrOffset, 21, 25)                          \
    X(CallRegs, argRegs, 21, 25)                                 \
    X(CallRegs, retRegs, 21, 25)                                 \
    X(MethodType, rtype, 17, 25)                                 \
    X(MethodType, ptypes, 17, 25)                                \
    X(Method, clazz, 17, 25)                                     \
    X(Method, slot, 17, 25)                                      \
    X(Method, name, 17, 25)                                      \
    X(Method, returnType, 17, 25)                                \
    X(Method, parameterTypes, 17, 25)                            \
    X(Method, exceptionTypes, 17, 25)                            \
    X(Method, modifiers, 17, 25)                                 \
    X(Method, signature, 17, 25)                                 \
    X(Method, annotations, 17, 25)                               \
    X(Method, parameterAnnotations, 17, 25)                      \
    X(Method, annotationDefault, 17, 25)                         \
    X(Constructor, clazz, 17, 25)                                \
    X(Constructor, slot, 17, 25)                                 \
    X(Constructor, parameterTypes, 17, 25)                       \
    X(Constructor, exceptionTypes, 17, 25)                       \
    X(Constructor, modifiers, 17, 25)                            \
    X(Constructor, signature, 17, 25)                            \
    X(Constructor, annotations, 17, 25)                          \
    X(Constructor, parameterAnnotations, 17, 25)                 \
    X(Field, clazz, 17, 25)                                      \
    X(Field, slot, 17, 25)                                       \
    X(Field, name, 17, 25)                                       \
    X(Field, type, 17, 25)                                       \
    X(Field, modifiers, 17, 25)                                  \
    X(Field, trustedFinal, 17, 25)                               \
    X(Field, signature, 17, 25)                                  \
    X(Field, annotations, 17, 25)                                \
    X(RecordComponent, clazz, 17, 25)                            \
    X(RecordComponent, name, 17, 25)                             \
    X(RecordComponent, type, 17, 25)                             \
    X(RecordComponent, accessor, 17, 25)                         \
    X(RecordComponent, signature, 17, 25)                        \
    X(RecordComponent, annotations, 17, 25)                      \
    X(RecordComponent, typeAnnotations, 17, 25)                  \
    X(AccessControlContext, context, 17, 21)                     \
    X(AccessControlContext, privilegedContext, 17, 21)           \
    X(AccessControlContext, isPrivileged, 17, 21)                \
    X(AccessControlContext, isAuthorized, 17, 21)                \
    X(ConstantPool, constantPoolOop, 17, 25)                     \
    X(AbstractOwnableSynchronizer, exclusiveOwnerThread, 17, 25) \
    X(CountedCompleter, completer, 17, 25)                       \
    X(MD5, state, 17, 25)                                        \
    X(SHA, state, 17, 25)                                        \
    X(SHA2, state, 17, 25)                                       \
    X(SHA5, state, 17, 25)                                       \
    X(AESCrypt, K, 17, 25)                                       \
    X(FeedbackCipher, embeddedCipher, 17, 25)                    \
    X(CipherBlockChaining, r, 17, 25)                            \
    X(CounterMode, counter, 17, 25)                              \
    X(CounterMode, encryptedCounter, 17, 25)                     \
    X(CounterMode, used, 17, 25)                                 \
    X(VersionProps, java_version, 17, 25)                        \
    X(UnsafeConstants, ADDRESS_SIZE0, 17, 25)                    \
    X(UnsafeConstants, PAGE_SIZE, 17, 25)                        \
    X(UnsafeConstants, UNALIGNED_ACCESS, 17, 25)

/* Fields that the VM adds, and Java cannot see: X(class, field, type, last release). Any later
   release declares a field of that name itself. */
#define INJECTED_FIELDS(X)                    \
    X(Class, class, LONG, 25)                 \
    X(Class, size, INT, 25)                   \
    X(Class, static_references, INT, 25)      \
    X(Class, protectionDomain, REFERENCE, 21) \
    X(Class, signers, REFERENCE, 21)          \
    X(Class, cached_modifiers, INT, 25)       \
    X(ClassLoader, loader, LONG, 25)          \
    X(ClassLoader, modules, REFERENCE, 25)    \
    X(Continuation, values, REFERENCE, 25)    \
    X(StackChunk, shape, LONG, 25)            \
    X(StackChunk, classes, REFERENCE, 25)     \
    X(Module, module, LONG, 25)               \
    X(Module, next, REFERENCE, 25)            \
    X(ProtectionDomain, number, INT, 25)      \
    X(StackFrameInfo, place, LONG, 25)        \
    X(MemberName, target, LONG, 25)
