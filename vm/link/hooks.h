/* What vm/link needs from the layers above it, which define these functions. */
#pragma once

#include "vm/link/loader.h"
#include "vm/runtime/hooks.h"

/* ---- vm/interp ---- */

/* At a safepoint, before classes are freed: drops those that are not `marked` from the profile. */
void profile_forget_dead_classes(Body *body);

/* At a safepoint: makes RESOLVE again each call and object constant whose pool entry has been
   cleared. Returns whether there was one. */
bool code_unresolve(Body *body);

/* ---- vm/jit ---- */

/* After the class's tables are built, before it can have instances. May stop the world. */
void jit_on_class_linked(Thread *thread, Class *class);
/* At a safepoint, before the class is freed. */
void jit_on_class_unloaded(Class *class);
/* At a safepoint: visits each body that code or a request for it names. False, with nothing
   visited, while a compilation is under way. */
bool jit_visit_bodies(void (*visit)(const Body *body));

/* Invalidates all code that contains the body, inlined or as an intrinsic. Does not collect. */
void jit_invalidate_body(Body *body);
/* Invalidates all code that exists, but not a compilation that is under way. Does not collect. */
void jit_invalidate_everything(void);
/* When this returns, no invalidated code will be entered, and its activations deoptimise before
   they run another instruction. */
void jit_commit_invalidations(Thread *thread);

/* ---- vm/jdk ---- */

/* As Class.getModifiers. The class has its mirror. */
int32_t class_modifiers(const Class *class);

/* ---- vm/foreign ---- */

/* The builtin of MethodHandle.linkToNative, whatever its descriptor. */
Value foreign_downcall(Thread *thread, Value *slots);

/* ---- vm/continuations ---- */

typedef void BodyVisitor(const Body *body);
/* At a safepoint: visits each body that a frozen frame may go on in. */
void frozen_frames_visit_bodies(BodyVisitor *visit);

/* ---- vm/agents ---- */

/* Lets agents transform a class file before it is parsed. Returns a new file for the caller to
   free, or absent bytes when nothing changed. */
Bytes agents_transform(Thread *thread, Loader *loader, const Symbol *name, Handle protection_domain,
                       Bytes file);
/* After a class whose file was transformed has been defined, with the file as it first was. */
void agents_on_defined(Thread *thread, Class *class, Bytes original);
/* In a replay, for each new class. An agent may list one that the recorded run had not yet
   unloaded, so once there is an agent none is. Does not collect. */
void agents_keep_class(const Class *class);
/* At a safepoint, before the class is freed. */
void agents_forget_class(Class *class);

/* ---- vm/debug; see debug.h ---- */

/* The class has just been linked (an array class: made), and none of its code has run. */
void debug_on_class_prepared(Thread *thread, Class *class);
/* Always called, at a safepoint, before the class is freed. Must not block. */
void debug_on_class_unloaded(Class *class);
/* The same for a version that a hot swap has replaced, and that no frame runs. */
void debug_on_version_freed(const ConstantPool *version);
/* Always called. The first and last go around a hot swap's safepoint, and wait for any command to
   end. The second is called inside it, so that no thread runs new code without its probes. The last
   may suspend the thread. */
void debug_begin_swap(Thread *thread);
void debug_on_class_redefined(Class *class);
void debug_end_swap(Thread *thread, Class *const *classes, size_t count);
