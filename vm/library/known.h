/* The library's classes and fields that the VM knows by name. */
#pragma once

#include "vm/core/object.h"

/* X(name, what precedes it) */
#define KNOWN_CLASSES(X)                                          \
    X(Object, "java/lang/")                                       \
    X(Class, "java/lang/")                                        \
    X(String, "java/lang/")                                       \
    X(Cloneable, "java/lang/")                                    \
    X(Serializable, "java/io/")                                   \
    X(System, "java/lang/")                                       \
    X(Thread, "java/lang/")                                       \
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
    X(LambdaForm, "java/lang/invoke/")                            \
    X(CallSite, "java/lang/invoke/")                              \
    X(MethodType, "java/lang/invoke/")                            \
    X(Method, "java/lang/reflect/")                               \
    X(Constructor, "java/lang/reflect/")                          \
    X(Field, "java/lang/reflect/")                                \
    X(RecordComponent, "java/lang/reflect/")                      \
    X(StackFrameInfo, "java/lang/")                               \
    X(LiveStackFrameInfo, "java/lang/")                           \
    X(AssertionStatusDirectives, "java/lang/")                    \
    X(AbstractOwnableSynchronizer, "java/util/concurrent/locks/") \
    X(PlatformClassLoader, "jdk/internal/loader/ClassLoaders$")   \
    X(DelegatingClassLoader, "jdk/internal/reflect/")             \
    X(ProtectionDomain, "java/security/")                         \
    X(AccessController, "java/security/")                         \
    X(AccessControlContext, "java/security/")                     \
    X(ConstantPool, "jdk/internal/reflect/")                      \
    X(MethodAccessorImpl, "jdk/internal/reflect/")                \
    X(ConstructorAccessorImpl, "jdk/internal/reflect/")           \
    X(MagicAccessorImpl, "jdk/internal/reflect/")

/* X(class, field) */
#define KNOWN_FIELDS(X)                          \
    X(Class, classLoader)                        \
    X(Class, module)                             \
    X(Class, componentType)                      \
    X(Class, classData)                          \
    X(Class, classRedefinedCount)                \
    X(Class, name)                               \
    X(System, security)                          \
    X(String, value)                             \
    X(String, coder)                             \
    X(Thread, eetop)                             \
    X(Thread, threadStatus)                      \
    X(Thread, interrupted)                       \
    X(Thread, name)                              \
    X(Thread, group)                             \
    X(Thread, priority)                          \
    X(Thread, daemon)                            \
    X(Thread, stackSize)                         \
    X(Thread, stillborn)                         \
    X(Thread, tid)                               \
    X(Thread, uncaughtExceptionHandler)          \
    X(Thread, defaultUncaughtExceptionHandler)   \
    X(ThreadGroup, parent)                       \
    X(Thread, parkBlocker)                       \
    X(Thread, inheritedAccessControlContext)     \
    X(ClassLoader, parent)                       \
    X(ClassLoader, nameAndId)                    \
    X(ClassLoader, unnamedModule)                \
    X(ClassLoader, parallelLockMap)              \
    X(ClassLoader, name)                         \
    X(Throwable, backtrace)                      \
    X(Throwable, depth)                          \
    X(Throwable, detailMessage)                  \
    X(Throwable, cause)                          \
    X(Throwable, stackTrace)                     \
    X(Reference, referent)                       \
    X(Reference, next)                           \
    X(Reference, discovered)                     \
    X(SoftReference, timestamp)                  \
    X(SoftReference, clock)                      \
    X(MethodHandle, form)                        \
    X(LambdaForm, vmentry)                       \
    X(CallSite, target)                          \
    X(Module, loader)                            \
    X(Module, name)                              \
    X(StackTraceElement, declaringClassObject)   \
    X(StackTraceElement, classLoaderName)        \
    X(StackTraceElement, moduleName)             \
    X(StackTraceElement, moduleVersion)          \
    X(StackTraceElement, declaringClass)         \
    X(StackTraceElement, methodName)             \
    X(StackTraceElement, fileName)               \
    X(StackTraceElement, lineNumber)             \
    X(StackFrameInfo, memberName)                \
    X(StackFrameInfo, bci)                       \
    X(LiveStackFrameInfo, monitors)              \
    X(LiveStackFrameInfo, locals)                \
    X(LiveStackFrameInfo, operands)              \
    X(LiveStackFrameInfo, mode)                  \
    X(AssertionStatusDirectives, classes)        \
    X(AssertionStatusDirectives, classEnabled)   \
    X(AssertionStatusDirectives, packages)       \
    X(AssertionStatusDirectives, packageEnabled) \
    X(AssertionStatusDirectives, deflt)          \
    X(MemberName, clazz)                         \
    X(MemberName, name)                          \
    X(MemberName, type)                          \
    X(MemberName, flags)                         \
    X(MethodType, rtype)                         \
    X(MethodType, ptypes)                        \
    X(Method, clazz)                             \
    X(Method, slot)                              \
    X(Method, name)                              \
    X(Method, returnType)                        \
    X(Method, parameterTypes)                    \
    X(Method, exceptionTypes)                    \
    X(Method, modifiers)                         \
    X(Method, signature)                         \
    X(Method, annotations)                       \
    X(Method, parameterAnnotations)              \
    X(Method, annotationDefault)                 \
    X(Constructor, clazz)                        \
    X(Constructor, slot)                         \
    X(Constructor, parameterTypes)               \
    X(Constructor, exceptionTypes)               \
    X(Constructor, modifiers)                    \
    X(Constructor, signature)                    \
    X(Constructor, annotations)                  \
    X(Constructor, parameterAnnotations)         \
    X(Field, clazz)                              \
    X(Field, slot)                               \
    X(Field, name)                               \
    X(Field, type)                               \
    X(Field, modifiers)                          \
    X(Field, trustedFinal)                       \
    X(Field, signature)                          \
    X(Field, annotations)                        \
    X(RecordComponent, clazz)                    \
    X(RecordComponent, name)                     \
    X(RecordComponent, type)                     \
    X(RecordComponent, accessor)                 \
    X(RecordComponent, signature)                \
    X(RecordComponent, annotations)              \
    X(RecordComponent, typeAnnotations)          \
    X(AccessControlContext, context)             \
    X(AccessControlContext, privilegedContext)   \
    X(AccessControlContext, isPrivileged)        \
    X(AccessControlContext, isAuthorized)        \
    X(ConstantPool, constantPoolOop)             \
    X(AbstractOwnableSynchronizer, exclusiveOwnerThread)

/* Fields that Java cannot see: X(class, field, type) */
#define INJECTED_FIELDS(X)                 \
    X(Class, class, LONG)                  \
    X(Class, size, INT)                    \
    X(Class, static_references, INT)       \
    X(Class, protection_domain, REFERENCE) \
    X(Class, signers, REFERENCE)           \
    X(Class, modifiers, INT)               \
    X(ClassLoader, loader, LONG)           \
    X(ClassLoader, modules, REFERENCE)     \
    X(Module, module, LONG)                \
    X(Module, next, REFERENCE)             \
    X(ProtectionDomain, number, INT)       \
    X(StackFrameInfo, place, LONG)         \
    X(MemberName, target, LONG)

/* Each is NULL until the boot loader has loaded it. */
extern struct KnownClasses {
#define X(name, package) Class *name;
    KNOWN_CLASSES(X)
#undef X
} known;

/* Each is set when its class is loaded, so before there is an instance to use it on. A static
   field's is an offset in its class's mirror. */
extern struct KnownOffsets {
#define X(class, field, ...) uint32_t class##_##field;
    KNOWN_FIELDS(X)
    INJECTED_FIELDS(X)
#undef X
} offsets;

/* For the layout of a boot class: its entry in `known`, or NULL. */
Class **known_entry(const Symbol *name);

typedef struct InjectedField {
    Type type;
    uint32_t *offset;
} InjectedField;

enum { MOST_INJECTED_FIELDS = 8 };

unsigned known_injected_fields(Class **entry, InjectedField *fields);
/* Fills the entry and the offsets of its fields. */
void known_record(Class **entry, Class *class);

static inline Object *class_mirror(const Class *class) {
    return *class->mirror;
}

static inline Class *mirror_class(const Object *mirror) {
    return FIELD(Class *, mirror, offsets.Class_class);
}

/* The Method of a resolved MemberName. For a field it holds the Field instead. */
static inline Method *member_name_target(const Object *member_name) {
    return FIELD(Method *, member_name, offsets.MemberName_target);
}

/* Where invokeBasic continues. */
static inline Method *method_handle_entry(const Object *handle) {
    Object *form = object_get(handle, offsets.MethodHandle_form);
    return member_name_target(object_get(form, offsets.LambdaForm_vmentry));
}

/* The internal name of an entry of `known`. */
const char *known_name(Class *const *entry);
