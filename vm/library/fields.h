/* Accessors for the library's private fields, which hold for every supported release. Nothing here
   collects. Those of Thread are in thread_fields.h, and those of String in string_layout.h. */
#pragma once

#include "vm/library/known.h"

/* ---- Class ---- */

static inline Object *mirror_loader(const Object *mirror) {
    return object_get(mirror, offsets.Class_classLoader);
}

static inline Object *mirror_module(const Object *mirror) {
    return object_get(mirror, offsets.Class_module);
}

static inline Object *mirror_protection_domain(const Object *mirror) {
    return object_get(mirror, offsets.Class_protectionDomain);
}

static inline void mirror_set_protection_domain(Object *mirror, const Object *value) {
    object_set(mirror, offsets.Class_protectionDomain, value);
}

static inline void mirror_set_class_data(Object *mirror, const Object *value) {
    object_set(mirror, offsets.Class_classData, value);
}

/* A mirror's size depends on the static fields that it holds. */
static inline uint32_t mirror_size(const Object *mirror) {
    return FIELD(uint32_t, mirror, offsets.Class_size);
}

static inline uint32_t mirror_static_reference_count(const Object *mirror) {
    return FIELD(uint32_t, mirror, offsets.Class_static_references);
}

/* What the collector must know of a new mirror. */
static inline void mirror_bind(Object *mirror, Class *class, size_t size) {
    FIELD(Class *, mirror, offsets.Class_class) = class;
    FIELD(uint32_t, mirror, offsets.Class_size) = (uint32_t)size;
    FIELD(uint32_t, mirror, offsets.Class_static_references) = class->static_reference_count;
}

static inline void mirror_unbind(Object *mirror) {
    FIELD(Class *, mirror, offsets.Class_class) = NULL;
}

/* What the library reads from a new mirror. */
static inline void mirror_describe(Object *mirror, const Object *loader, const Object *module,
                                   const Object *component) {
    object_set(mirror, offsets.Class_classLoader, loader);
    object_set(mirror, offsets.Class_module, module);
    object_set(mirror, offsets.Class_componentType, component);
}

/* Whether Class declares fields for its modifiers, signers and protection domain. Otherwise it asks
   the VM for them. */
static inline bool mirror_declares_details(void) {
    return offsets.Class_modifiers;
}

static inline void mirror_set_details(Object *mirror, int32_t modifiers, bool is_primitive) {
    FIELD(uint16_t, mirror, offsets.Class_modifiers) = (uint16_t)modifiers;
    FIELD(bool, mirror, offsets.Class_primitive) = is_primitive;
}

/* Makes the library drop the reflection data that it has cached. */
static inline void mirror_count_redefinition(Object *mirror) {
    FIELD(int32_t, mirror, offsets.Class_classRedefinedCount)++;
}

/* ---- ClassLoader ---- */

static inline Object *loader_object_parent(const Object *loader) {
    return object_get(loader, offsets.ClassLoader_parent);
}

static inline Object *loader_object_unnamed_module(const Object *loader) {
    return object_get(loader, offsets.ClassLoader_unnamedModule);
}

static inline Object *loader_object_description(const Object *loader) {
    return object_get(loader, offsets.ClassLoader_nameAndId);
}

static inline bool loader_object_is_parallel_capable(const Object *loader) {
    return object_get(loader, offsets.ClassLoader_parallelLockMap);
}

/* Holds NULL until the VM first meets the loader. */
static inline Loader *_Atomic *loader_object_record(const Object *loader) {
    return &FIELD(Loader * _Atomic, loader, offsets.ClassLoader_loader);
}

/* ---- Module ---- */

static inline Object *module_object_name(const Object *module) {
    return object_get(module, offsets.Module_name);
}

static inline Object *module_object_loader(const Object *module) {
    return object_get(module, offsets.Module_loader);
}

/* ---- Throwable ---- */

static inline Object *throwable_message(const Object *throwable) {
    return object_get(throwable, offsets.Throwable_detailMessage);
}

static inline Object *throwable_cause(const Object *throwable) {
    return object_get(throwable, offsets.Throwable_cause);
}

static inline void throwable_set_message(Object *throwable, const Object *value) {
    object_set(throwable, offsets.Throwable_detailMessage, value);
}

static inline void throwable_set_cause(Object *throwable, const Object *value) {
    object_set(throwable, offsets.Throwable_cause, value);
}

/* As throwable_cause, but an InvocationTargetException keeps its cause in a field of its own. */
static inline Object *throwable_cause_or_target(const Object *throwable) {
    return object_class(throwable) == known.InvocationTargetException
               ? object_get(throwable, offsets.InvocationTargetException_target)
               : throwable_cause(throwable);
}

static inline bool throwable_has_backtrace(const Object *throwable) {
    return object_get(throwable, offsets.Throwable_backtrace);
}

/* Gives it these StackTraceElements, in place of the trace that the VM recorded. */
static inline void throwable_replace_trace(Object *throwable, const Object *elements) {
    object_set(throwable, offsets.Throwable_stackTrace, elements);
    object_set(throwable, offsets.Throwable_backtrace, NULL);
}

/* ---- Reference ---- */

static inline Object *reference_referent(const Object *reference) {
    return object_get(reference, offsets.Reference_referent);
}

static inline void reference_set_referent(Object *reference, const Object *value) {
    object_set(reference, offsets.Reference_referent, value);
}

static inline void reference_set_next_pending(Object *reference, const Object *value) {
    object_set(reference, offsets.Reference_discovered, value);
}

static inline bool final_reference_is_inactive(const Object *reference) {
    return object_get(reference, offsets.Reference_next);
}

static inline void final_reference_deactivate(Object *reference) {
    object_set(reference, offsets.Reference_next, reference);
}

/* The soft clock's value when the reference was last read. */
static inline int64_t soft_reference_last_use(const Object *reference) {
    return FIELD(int64_t, reference, offsets.SoftReference_timestamp);
}

static inline void soft_reference_set_clock(Object *statics, int64_t milliseconds) {
    FIELD(int64_t, statics, offsets.SoftReference_clock) = milliseconds;
}

/* ---- The foreign linker ---- */

static inline Object *method_handle_type(const Object *handle) {
    return object_get(handle, offsets.MethodHandle_type);
}

static inline Object *method_type_parameters(const Object *type) {
    return object_get(type, offsets.MethodType_ptypes);
}

static inline void *entry_point_stub(const Object *entry_point) {
    return FIELD(void *, entry_point, offsets.NativeEntryPoint_downcallStubAddress);
}

static inline int storage_type(const Object *storage) {
    return FIELD(uint8_t, storage, offsets.VMStorage_type);
}

/* Of a register or placeholder its number; of a place on the stack its offset in bytes. */
static inline uint32_t storage_index(const Object *storage) {
    return FIELD(uint32_t, storage, offsets.VMStorage_indexOrOffset);
}

/* Both are arrays of VMStorage. */
static inline Object *call_registers_arguments(const Object *registers) {
    return object_get(registers, offsets.CallRegs_argRegs);
}

static inline Object *call_registers_results(const Object *registers) {
    return object_get(registers, offsets.CallRegs_retRegs);
}

/* ---- Others ---- */

static inline Object *call_site_target(const Object *site) {
    return object_get(site, offsets.CallSite_target);
}

static inline bool has_security_manager(void) {
    return offsets.System_security &&
           object_get(class_mirror(known.System), offsets.System_security);
}

/* The VM's own number for a ProtectionDomain; 0 until it is given one. */
static inline uint32_t *protection_domain_number(Object *domain) {
    return &FIELD(uint32_t, domain, offsets.ProtectionDomain_number);
}

/* The Thread that holds this AbstractOwnableSynchronizer, or null. */
static inline Object *synchronizer_exclusive_owner(const Object *synchronizer) {
    return object_get(synchronizer, offsets.AbstractOwnableSynchronizer_exclusiveOwnerThread);
}

static inline Object *counted_completer_parent(const Object *task) {
    return object_get(task, offsets.CountedCompleter_completer);
}

/* The String from which the library sets java.version; null before it has started. */
static inline Object *library_version_string(void) {
    return known.VersionProps
               ? object_get(class_mirror(known.VersionProps), offsets.VersionProps_java_version)
               : NULL;
}

/* The library leaves these constants for the VM to overwrite, once their classes are initialised.
 */
static inline void library_enable_compact_strings(void) {
    FIELD(bool, class_mirror(known.String), offsets.String_COMPACT_STRINGS) = true;
}

static inline void library_describe_machine(int32_t page_size) {
    Object *constants = class_mirror(known.UnsafeConstants);
    FIELD(int32_t, constants, offsets.UnsafeConstants_ADDRESS_SIZE0) = sizeof(void *);
    FIELD(int32_t, constants, offsets.UnsafeConstants_PAGE_SIZE) = page_size;
    FIELD(bool, constants, offsets.UnsafeConstants_UNALIGNED_ACCESS) = true;
}

/* ---- Offsets, for compiled code and for walks of the heap ---- */

static inline uint32_t mirror_class_offset(void) {
    return offsets.Class_class;
}

static inline uint32_t mirror_signers_offset(void) {
    return offsets.Class_signers;
}

static inline uint32_t mirror_protection_domain_offset(void) {
    return offsets.Class_protectionDomain;
}

/* Of an int: 0 until they are known, and then the modifiers in its low half. */
static inline uint32_t mirror_modifiers_offset(void) {
    return offsets.Class_cached_modifiers;
}

static inline uint32_t string_bytes_offset(void) {
    return offsets.String_value;
}

static inline uint32_t reference_referent_offset(void) {
    return offsets.Reference_referent;
}

static inline uint32_t member_name_target_offset(void) {
    return offsets.MemberName_target;
}

static inline uint32_t method_handle_form_offset(void) {
    return offsets.MethodHandle_form;
}

static inline uint32_t lambda_form_entry_offset(void) {
    return offsets.LambdaForm_vmentry;
}

static inline uint32_t call_site_target_offset(void) {
    return offsets.CallSite_target;
}

/* ---- Files ---- */

static inline int32_t file_descriptor_number(const Object *descriptor) {
    return FIELD(int32_t, descriptor, offsets.FileDescriptor_fd);
}

static inline Object *output_stream_descriptor(const Object *stream) {
    return object_get(stream, offsets.FileOutputStream_fd);
}

/* ---- Buffers ---- */

static inline void *direct_buffer_memory(const Object *buffer) {
    return FIELD(void *, buffer, offsets.Buffer_address);
}

static inline int32_t direct_buffer_length(const Object *buffer) {
    return FIELD(int32_t, buffer, offsets.Buffer_capacity);
}
