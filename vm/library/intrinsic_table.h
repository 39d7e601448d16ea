/* The library methods that Vitro implements itself, one row for both tiers:

     INTRINSIC(first release, last release, class, name, descriptor, RUN(...) EXPAND(...))

   A row holds for that method of the boot loader's class, in the JDK releases from the first to the
   last. Widen the range only after reading the newer release's source of the method. It has one or
   both of these, which must agree bit for bit:

     RUN(name)              BUILTIN(name), in vm/jdk, runs in place of the method's own code
     EXPAND(name, detail)   EXPANDER(name), in vm/jit/front/intrinsics, replaces a compiled call

   A row that ends in WHEN_RECORDED holds only in a recording and its replays, where it takes the
   place of any earlier row for that method.

   To use the table, define those of the four macros that you need and include this file, which
   undefines them again. docs/compiler.md says how to add a row. */
// clang-format off

#ifndef INTRINSIC
#define INTRINSIC(first, last, class_name, name, descriptor, ...) __VA_ARGS__
#endif
#ifndef RUN
#define RUN(name)
#endif
#ifndef EXPAND
#define EXPAND(name, detail)
#endif
#ifndef WHEN_RECORDED
#define WHEN_RECORDED
#endif

/* ---- com.sun.crypto.provider.AESCrypt ---- */

INTRINSIC(17, 25, "com/sun/crypto/provider/AESCrypt", "implDecryptBlock", "([BI[BI)V",
          EXPAND(cipher, routine_aes_decrypt))
INTRINSIC(17, 25, "com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)V",
          EXPAND(cipher, routine_aes_encrypt))

/* ---- com.sun.crypto.provider.CipherBlockChaining ---- */

INTRINSIC(17, 25, "com/sun/crypto/provider/CipherBlockChaining", "implDecrypt", "([BII[BI)I",
          EXPAND(cipher_mode, routine_cbc_decrypt))
INTRINSIC(17, 25, "com/sun/crypto/provider/CipherBlockChaining", "implEncrypt", "([BII[BI)I",
          EXPAND(cipher_mode, routine_cbc_encrypt))

/* ---- com.sun.crypto.provider.CounterMode ---- */

INTRINSIC(17, 25, "com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I",
          EXPAND(cipher_mode, routine_ctr))

/* ---- com.sun.crypto.provider.ElectronicCodeBook ---- */

INTRINSIC(17, 25, "com/sun/crypto/provider/ElectronicCodeBook", "implECBDecrypt", "([BII[BI)I",
          EXPAND(cipher_mode, routine_ecb_decrypt))
INTRINSIC(17, 25, "com/sun/crypto/provider/ElectronicCodeBook", "implECBEncrypt", "([BII[BI)I",
          EXPAND(cipher_mode, routine_ecb_encrypt))

/* ---- com.sun.crypto.provider.GHASH ---- */

INTRINSIC(17, 25, "com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V",
          EXPAND(cipher, routine_ghash))

/* ---- java.lang.Class ---- */

INTRINSIC(17, 25, "java/lang/Class", "cast", "(Ljava/lang/Object;)Ljava/lang/Object;",
          EXPAND(cast, 0))
INTRINSIC(17, 21, "java/lang/Class", "getModifiers", "()I",
          RUN(query_class_modifiers) EXPAND(modifiers, 0))
INTRINSIC(17, 25, "java/lang/Class", "getSuperclass", "()Ljava/lang/Class;",
          RUN(get_superclass) EXPAND(plain_routine, routine_superclass))
INTRINSIC(17, 21, "java/lang/Class", "isArray", "()Z",
          RUN(query_class_is_array) EXPAND(is_array, 0))
INTRINSIC(17, 25, "java/lang/Class", "isAssignableFrom", "(Ljava/lang/Class;)Z",
          RUN(is_assignable_from) EXPAND(is_assignable_from, 0))
INTRINSIC(17, 25, "java/lang/Class", "isHidden", "()Z",
          RUN(query_class_is_hidden) EXPAND(is_hidden, 0))
INTRINSIC(17, 25, "java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z",
          RUN(is_instance) EXPAND(is_instance, 0))
INTRINSIC(17, 21, "java/lang/Class", "isInterface", "()Z",
          RUN(query_class_is_interface) EXPAND(is_interface, 0))
INTRINSIC(17, 21, "java/lang/Class", "isPrimitive", "()Z",
          RUN(query_class_is_primitive) EXPAND(is_primitive, 0))
INTRINSIC(17, 25, "java/lang/Class", "isRecord0", "()Z", RUN(query_class_is_record))

/* ---- java.lang.Double ---- */

INTRINSIC(17, 25, "java/lang/Double", "doubleToRawLongBits", "(D)J",
          RUN(same_bits) EXPAND(operation, IR_REINTERPRET))
INTRINSIC(17, 25, "java/lang/Double", "longBitsToDouble", "(J)D",
          RUN(same_bits) EXPAND(operation, IR_REINTERPRET))

/* ---- java.lang.Float ---- */

INTRINSIC(17, 25, "java/lang/Float", "floatToRawIntBits", "(F)I",
          RUN(same_bits) EXPAND(operation, IR_REINTERPRET))
INTRINSIC(17, 25, "java/lang/Float", "intBitsToFloat", "(I)F",
          RUN(same_bits) EXPAND(operation, IR_REINTERPRET))

/* ---- java.lang.Integer ---- */

INTRINSIC(17, 25, "java/lang/Integer", "bitCount", "(I)I", EXPAND(operation, IR_BIT_COUNT))
INTRINSIC(17, 25, "java/lang/Integer", "numberOfLeadingZeros", "(I)I",
          EXPAND(operation, IR_LEADING_ZEROS))
INTRINSIC(17, 25, "java/lang/Integer", "numberOfTrailingZeros", "(I)I",
          EXPAND(operation, IR_TRAILING_ZEROS))
INTRINSIC(17, 25, "java/lang/Integer", "reverseBytes", "(I)I", EXPAND(operation, IR_REVERSE_BYTES))

/* ---- java.lang.Long ---- */

INTRINSIC(17, 25, "java/lang/Long", "bitCount", "(J)I", EXPAND(operation, IR_BIT_COUNT))
INTRINSIC(17, 25, "java/lang/Long", "numberOfLeadingZeros", "(J)I",
          EXPAND(operation, IR_LEADING_ZEROS))
INTRINSIC(17, 25, "java/lang/Long", "numberOfTrailingZeros", "(J)I",
          EXPAND(operation, IR_TRAILING_ZEROS))
INTRINSIC(17, 25, "java/lang/Long", "reverseBytes", "(J)J", EXPAND(operation, IR_REVERSE_BYTES))

/* ---- java.lang.Math ---- */

INTRINSIC(17, 25, "java/lang/Math", "abs", "(D)D", RUN(math_abs) EXPAND(magnitude, 0))
INTRINSIC(17, 25, "java/lang/Math", "abs", "(F)F", RUN(math_abs_float) EXPAND(magnitude, 0))
INTRINSIC(17, 25, "java/lang/Math", "abs", "(I)I", EXPAND(magnitude, 0))
INTRINSIC(17, 25, "java/lang/Math", "abs", "(J)J", EXPAND(magnitude, 0))
INTRINSIC(17, 25, "java/lang/Math", "ceil", "(D)D", EXPAND(rounding, ROUND_UP))
INTRINSIC(17, 25, "java/lang/Math", "cos", "(D)D", RUN(math_cos) EXPAND(plain_routine, java_cos))
INTRINSIC(17, 25, "java/lang/Math", "exp", "(D)D", RUN(math_exp) EXPAND(plain_routine, java_exp))
INTRINSIC(17, 25, "java/lang/Math", "floor", "(D)D", EXPAND(rounding, ROUND_DOWN))
INTRINSIC(17, 25, "java/lang/Math", "fma", "(DDD)D",
          RUN(fused_double) EXPAND(operation, IR_FUSED_MULTIPLY_ADD))
INTRINSIC(17, 25, "java/lang/Math", "fma", "(FFF)F",
          RUN(fused_float) EXPAND(operation, IR_FUSED_MULTIPLY_ADD))
INTRINSIC(17, 25, "java/lang/Math", "log", "(D)D", RUN(math_log) EXPAND(plain_routine, java_log))
INTRINSIC(17, 25, "java/lang/Math", "log10", "(D)D", RUN(math_log10)
          EXPAND(plain_routine, java_log10))
INTRINSIC(17, 25, "java/lang/Math", "max", "(DD)D", EXPAND(operation, IR_MAXIMUM))
INTRINSIC(17, 25, "java/lang/Math", "max", "(FF)F", EXPAND(operation, IR_MAXIMUM))
INTRINSIC(17, 25, "java/lang/Math", "max", "(II)I", EXPAND(extreme, IF_GREATER))
INTRINSIC(17, 25, "java/lang/Math", "min", "(DD)D", EXPAND(operation, IR_MINIMUM))
INTRINSIC(17, 25, "java/lang/Math", "min", "(FF)F", EXPAND(operation, IR_MINIMUM))
INTRINSIC(17, 25, "java/lang/Math", "min", "(II)I", EXPAND(extreme, IF_LESS))
INTRINSIC(17, 25, "java/lang/Math", "multiplyExact", "(JJ)J", EXPAND(exact_product, 0))
INTRINSIC(17, 25, "java/lang/Math", "multiplyHigh", "(JJ)J", EXPAND(operation, IR_MULTIPLY_HIGH))
INTRINSIC(17, 25, "java/lang/Math", "pow", "(DD)D", RUN(math_pow) EXPAND(power, 0))
INTRINSIC(17, 25, "java/lang/Math", "rint", "(D)D", EXPAND(rounding, ROUND_TO_EVEN))
INTRINSIC(17, 25, "java/lang/Math", "sin", "(D)D", RUN(math_sin) EXPAND(plain_routine, java_sin))
INTRINSIC(17, 25, "java/lang/Math", "sqrt", "(D)D",
          RUN(math_sqrt) EXPAND(operation, IR_SQUARE_ROOT))
INTRINSIC(17, 25, "java/lang/Math", "tan", "(D)D", RUN(math_tan) EXPAND(plain_routine, java_tan))

/* ---- java.lang.Object ---- */

INTRINSIC(17, 25, "java/lang/Object", "clone", "()Ljava/lang/Object;",
          RUN(clone_object) EXPAND(clone_object, 0))
INTRINSIC(17, 25, "java/lang/Object", "getClass", "()Ljava/lang/Class;",
          RUN(get_class) EXPAND(get_class, 0))
INTRINSIC(17, 25, "java/lang/Object", "hashCode", "()I", RUN(hash_code) EXPAND(identity_hash, 0))
INTRINSIC(17, 25, "java/lang/Object", "notify", "()V", RUN(notify_one))
INTRINSIC(17, 25, "java/lang/Object", "notifyAll", "()V", RUN(notify_all))
INTRINSIC(17, 17, "java/lang/Object", "wait", "(J)V", RUN(wait_on))
INTRINSIC(21, 25, "java/lang/Object", "wait0", "(J)V", RUN(wait_on))

/* ---- java.lang.StrictMath ---- */

INTRINSIC(17, 17, "java/lang/StrictMath", "IEEEremainder", "(DD)D",
          RUN(strict_IEEEremainder) EXPAND(unrecorded_routine, strict_IEEEremainder))
INTRINSIC(17, 17, "java/lang/StrictMath", "acos", "(D)D",
          RUN(strict_acos) EXPAND(unrecorded_routine, strict_acos))
INTRINSIC(17, 17, "java/lang/StrictMath", "asin", "(D)D",
          RUN(strict_asin) EXPAND(unrecorded_routine, strict_asin))
INTRINSIC(17, 17, "java/lang/StrictMath", "atan", "(D)D",
          RUN(strict_atan) EXPAND(unrecorded_routine, strict_atan))
INTRINSIC(17, 17, "java/lang/StrictMath", "atan2", "(DD)D",
          RUN(strict_atan2) EXPAND(unrecorded_routine, strict_atan2))
INTRINSIC(17, 17, "java/lang/StrictMath", "cos", "(D)D",
          RUN(strict_cos) EXPAND(unrecorded_routine, strict_cos))
INTRINSIC(17, 17, "java/lang/StrictMath", "cosh", "(D)D",
          RUN(strict_cosh) EXPAND(unrecorded_routine, strict_cosh))
INTRINSIC(17, 17, "java/lang/StrictMath", "expm1", "(D)D",
          RUN(strict_expm1) EXPAND(unrecorded_routine, strict_expm1))
INTRINSIC(17, 17, "java/lang/StrictMath", "log", "(D)D",
          RUN(strict_log) EXPAND(unrecorded_routine, strict_log))
INTRINSIC(17, 17, "java/lang/StrictMath", "log10", "(D)D",
          RUN(strict_log10) EXPAND(unrecorded_routine, strict_log10))
INTRINSIC(17, 17, "java/lang/StrictMath", "log1p", "(D)D",
          RUN(strict_log1p) EXPAND(unrecorded_routine, strict_log1p))
INTRINSIC(17, 17, "java/lang/StrictMath", "sin", "(D)D",
          RUN(strict_sin) EXPAND(unrecorded_routine, strict_sin))
INTRINSIC(17, 17, "java/lang/StrictMath", "sinh", "(D)D",
          RUN(strict_sinh) EXPAND(unrecorded_routine, strict_sinh))
INTRINSIC(17, 25, "java/lang/StrictMath", "sqrt", "(D)D",
          RUN(math_sqrt) EXPAND(operation, IR_SQUARE_ROOT))
INTRINSIC(17, 17, "java/lang/StrictMath", "tan", "(D)D",
          RUN(strict_tan) EXPAND(unrecorded_routine, strict_tan))
INTRINSIC(17, 17, "java/lang/StrictMath", "tanh", "(D)D",
          RUN(strict_tanh) EXPAND(unrecorded_routine, strict_tanh))

/* ---- java.lang.String ---- */

INTRINSIC(17, 25, "java/lang/String", "intern", "()Ljava/lang/String;", RUN(intern))

/* ---- java.lang.StringCoding ---- */

INTRINSIC(17, 17, "java/lang/StringCoding", "hasNegatives", "([BII)Z",
          EXPAND(reading_routine, routine_has_negatives))
INTRINSIC(21, 25, "java/lang/StringCoding", "countPositives", "([BII)I",
          EXPAND(reading_routine, routine_count_positives))

/* ---- java.lang.StringLatin1 ---- */

INTRINSIC(17, 25, "java/lang/StringLatin1", "compareTo", "([B[B)I",
          EXPAND(plain_routine, routine_bytes_compare))
INTRINSIC(17, 25, "java/lang/StringLatin1", "equals", "([B[B)Z",
          EXPAND(plain_routine, routine_bytes_equal))
INTRINSIC(17, 25, "java/lang/StringLatin1", "indexOf", "([BI[BII)I",
          EXPAND(reading_routine, routine_find_bytes))
INTRINSIC(17, 25, "java/lang/StringLatin1", "indexOfChar", "([BIII)I",
          EXPAND(reading_routine, routine_find_byte))
INTRINSIC(17, 25, "java/lang/StringLatin1", "inflate", "([BI[BII)V",
          EXPAND(writing_routine, routine_inflate))
INTRINSIC(17, 25, "java/lang/StringLatin1", "inflate", "([BI[CII)V",
          EXPAND(writing_routine, routine_inflate))

/* ---- java.lang.StringUTF16 ---- */

INTRINSIC(17, 17, "java/lang/StringUTF16", "compress", "([BI[BII)I",
          EXPAND(writing_routine, routine_compress))
INTRINSIC(17, 17, "java/lang/StringUTF16", "compress", "([CI[BII)I",
          EXPAND(writing_routine, routine_compress))
INTRINSIC(21, 25, "java/lang/StringUTF16", "compress", "([BI[BII)I",
          EXPAND(writing_routine, routine_compress_prefix))
INTRINSIC(21, 25, "java/lang/StringUTF16", "compress", "([CI[BII)I",
          EXPAND(writing_routine, routine_compress_prefix))
INTRINSIC(17, 25, "java/lang/StringUTF16", "getChar", "([BI)C", EXPAND(wide_character, 0))
INTRINSIC(17, 25, "java/lang/StringUTF16", "putChar", "([BII)V", EXPAND(wide_character, 0))

/* ---- java.lang.System ---- */

INTRINSIC(17, 25, "java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V",
          RUN(copy_array) EXPAND(copy_array, routine_copy))
INTRINSIC(17, 25, "java/lang/System", "currentTimeMillis", "()J", RUN(current_time))
INTRINSIC(17, 25, "java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I",
          RUN(hash_code) EXPAND(identity_hash, 0))
INTRINSIC(17, 25, "java/lang/System", "nanoTime", "()J",
          RUN(nano_time) EXPAND(plain_routine, outside_nano_time))
INTRINSIC(17, 25, "java/lang/System", "nanoTime", "()J", RUN(nano_time) WHEN_RECORDED)

/* ---- java.lang.Thread ---- */

INTRINSIC(21, 25, "java/lang/Thread", "currentCarrierThread", "()Ljava/lang/Thread;",
          RUN(carrier_thread) EXPAND(carrier_thread, 0))
INTRINSIC(17, 25, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;",
          RUN(this_thread) EXPAND(running_thread, 0))
INTRINSIC(21, 25, "java/lang/Thread", "ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V",
          RUN(keep_for_stack_walk))
INTRINSIC(17, 25, "java/lang/Thread", "onSpinWait", "()V", EXPAND(spin_wait, 0))
INTRINSIC(21, 25, "java/lang/Thread", "scopedValueCache", "()[Ljava/lang/Object;",
          RUN(scoped_value_cache) EXPAND(scoped_value_cache, 0))
INTRINSIC(21, 25, "java/lang/Thread", "setCurrentThread", "(Ljava/lang/Thread;)V",
          RUN(set_current_thread))
INTRINSIC(21, 25, "java/lang/Thread", "setScopedValueCache", "([Ljava/lang/Object;)V",
          RUN(set_scoped_value_cache))

/* ---- java.lang.Throwable ---- */

INTRINSIC(17, 25, "java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;",
          RUN(fill_in_stack_trace))

/* ---- java.lang.VirtualThread ---- */

INTRINSIC(25, 25, "java/lang/VirtualThread", "notifyJvmtiDisableSuspend", "(Z)V",
          RUN(ignore_announcement) EXPAND(nothing, 0))
INTRINSIC(21, 25, "java/lang/VirtualThread", "notifyJvmtiEnd", "()V",
          RUN(ignore_announcement) EXPAND(nothing, 0))
INTRINSIC(21, 21, "java/lang/VirtualThread", "notifyJvmtiHideFrames", "(Z)V",
          RUN(ignore_announcement) EXPAND(nothing, 0))
INTRINSIC(21, 25, "java/lang/VirtualThread", "notifyJvmtiMount", "(Z)V",
          RUN(ignore_announcement) EXPAND(nothing, 0))
INTRINSIC(21, 25, "java/lang/VirtualThread", "notifyJvmtiStart", "()V",
          RUN(ignore_announcement) EXPAND(nothing, 0))
INTRINSIC(21, 25, "java/lang/VirtualThread", "notifyJvmtiUnmount", "(Z)V",
          RUN(ignore_announcement) EXPAND(nothing, 0))
INTRINSIC(25, 25, "java/lang/VirtualThread", "postPinnedEvent", "(Ljava/lang/String;)V",
          RUN(ignore_announcement))

/* ---- java.lang.invoke.MethodHandle ---- */

INTRINSIC(17, 25, "java/lang/invoke/MethodHandle", "invoke",
          "([Ljava/lang/Object;)Ljava/lang/Object;", RUN(refuse_reflective_call))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandle", "invokeExact",
          "([Ljava/lang/Object;)Ljava/lang/Object;", RUN(refuse_reflective_call))

/* ---- java.lang.invoke.MethodHandleImpl ---- */

INTRINSIC(17, 25, "java/lang/invoke/MethodHandleImpl", "isCompileConstant", "(Ljava/lang/Object;)Z",
          EXPAND(is_compile_constant, 0))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleImpl", "profileBoolean", "(Z[I)Z",
          EXPAND(first_argument, 0))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleImpl", "profileBoolean", "(Z[I)Z",
          RUN(same_bits) EXPAND(first_argument, 0) WHEN_RECORDED)

/* ---- java.lang.invoke.MethodHandleNatives ---- */

INTRINSIC(17, 17, "java/lang/invoke/MethodHandleNatives", "clearCallSiteContext",
          "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V", RUN(clear_call_site_context))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "expand",
          "(Ljava/lang/invoke/MemberName;)V", RUN(expand_member))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "getMemberVMInfo",
          "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", RUN(describe_for_assertions))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "getNamedCon", "(I[Ljava/lang/Object;)I",
          RUN(named_constant))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "init",
          "(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V", RUN(initialize_from_reflection))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "objectFieldOffset",
          "(Ljava/lang/invoke/MemberName;)J", RUN(field_offset))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "registerNatives", "()V",
          RUN(register_nothing))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "resolve",
          "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;",
          RUN(resolve_member))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "setCallSiteTargetNormal",
          "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
          RUN(set_call_site_target))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "setCallSiteTargetVolatile",
          "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
          RUN(set_call_site_target))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "staticFieldBase",
          "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", RUN(member_field_base))
INTRINSIC(17, 25, "java/lang/invoke/MethodHandleNatives", "staticFieldOffset",
          "(Ljava/lang/invoke/MemberName;)J", RUN(field_offset))

/* ---- java.lang.ref.PhantomReference ---- */

INTRINSIC(17, 25, "java/lang/ref/PhantomReference", "refersTo0", "(Ljava/lang/Object;)Z",
          RUN(reference_refers_to))
INTRINSIC(25, 25, "java/lang/ref/PhantomReference", "clear0", "()V", RUN(reference_clear))

/* ---- java.lang.ref.Reference ---- */

INTRINSIC(17, 25, "java/lang/ref/Reference", "clear0", "()V", RUN(reference_clear))
INTRINSIC(17, 25, "java/lang/ref/Reference", "refersTo0", "(Ljava/lang/Object;)Z",
          RUN(reference_refers_to) EXPAND(refers_to, 0))
INTRINSIC(17, 25, "java/lang/ref/Reference", "refersTo0", "(Ljava/lang/Object;)Z",
          RUN(reference_refers_to) EXPAND(plain_routine, clearing_refers_to) WHEN_RECORDED)
INTRINSIC(17, 25, "java/lang/ref/Reference", "get", "()Ljava/lang/Object;",
          RUN(reference_get) EXPAND(plain_routine, clearing_read_referent) WHEN_RECORDED)

/* ---- java.lang.reflect.Array ---- */

INTRINSIC(17, 25, "java/lang/reflect/Array", "getLength", "(Ljava/lang/Object;)I",
          RUN(length_of_array) EXPAND(array_length, 0))
INTRINSIC(17, 25, "java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;",
          RUN(new_reflected_array) EXPAND(new_array, 0))

/* ---- java.math.BigInteger ---- */

INTRINSIC(17, 25, "java/math/BigInteger", "implMontgomeryMultiply", "([I[I[IIJ[I)[I",
          EXPAND(montgomery, 0))
INTRINSIC(17, 25, "java/math/BigInteger", "implMontgomerySquare", "([I[IIJ[I)[I",
          EXPAND(montgomery, 1))
INTRINSIC(17, 25, "java/math/BigInteger", "implMulAdd", "([I[IIII)I",
          EXPAND(writing_routine, routine_multiply_add))
INTRINSIC(17, 25, "java/math/BigInteger", "implMultiplyToLen", "([II[II[I)[I", EXPAND(multiply, 0))
INTRINSIC(17, 25, "java/math/BigInteger", "implSquareToLen", "([II[II)[I", EXPAND(square, 0))

/* ---- java.security.AccessController ---- */

INTRINSIC(17, 21, "java/security/AccessController", "ensureMaterializedForStackWalk",
          "(Ljava/lang/Object;)V", RUN(keep_for_stack_walk))

/* ---- java.util.Arrays ---- */

INTRINSIC(17, 25, "java/util/Arrays", "fill", "([BB)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([BIIB)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([CC)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([CIIC)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([II)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([IIII)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([JIIJ)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([JJ)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([SIIS)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([SS)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([ZIIZ)V", EXPAND(fill, 0))
INTRINSIC(17, 25, "java/util/Arrays", "fill", "([ZZ)V", EXPAND(fill, 0))

/* ---- java.util.Base64 ---- */

INTRINSIC(17, 25, "java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I",
          EXPAND(base64, routine_base64_decode))
INTRINSIC(17, 25, "java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V",
          EXPAND(base64, routine_base64_encode))

/* ---- java.util.zip.Adler32 ---- */

INTRINSIC(17, 25, "java/util/zip/Adler32", "update", "(II)I", RUN(adler32_of_byte))
INTRINSIC(17, 25, "java/util/zip/Adler32", "updateByteBuffer", "(IJII)I", RUN(adler32_of_memory))
INTRINSIC(17, 25, "java/util/zip/Adler32", "updateBytes", "(I[BII)I",
          RUN(adler32_of_array) EXPAND(plain_routine, routine_adler))

/* ---- java.util.zip.CRC32 ---- */

INTRINSIC(17, 25, "java/util/zip/CRC32", "update", "(II)I",
          RUN(crc32_of_byte) EXPAND(plain_routine, routine_crc_of_byte))
INTRINSIC(17, 25, "java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I",
          RUN(crc32_of_memory) EXPAND(unrecorded_routine, routine_crc_at))
INTRINSIC(17, 25, "java/util/zip/CRC32", "updateBytes0", "(I[BII)I",
          RUN(crc32_of_array) EXPAND(plain_routine, routine_crc))

/* ---- java.util.zip.CRC32C ---- */

INTRINSIC(17, 25, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I",
          EXPAND(plain_routine, routine_crc32c))
INTRINSIC(17, 25, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I",
          EXPAND(unrecorded_routine, routine_crc32c_at))

/* ---- jdk.internal.foreign.abi ---- */

INTRINSIC(21, 25, "jdk/internal/foreign/abi/NativeEntryPoint", "freeDowncallStub0", "(J)Z",
          RUN(free_downcall))
INTRINSIC(21, 25, "jdk/internal/foreign/abi/NativeEntryPoint", "makeDowncallStub",
          "(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;"
          "[Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J",
          RUN(make_downcall))
INTRINSIC(21, 25, "jdk/internal/foreign/abi/NativeEntryPoint", "registerNatives", "()V",
          RUN(register_nothing))
INTRINSIC(21, 25, "jdk/internal/foreign/abi/UpcallLinker", "makeUpcallStub",
          "(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;"
          "Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J", RUN(make_upcall))
INTRINSIC(21, 25, "jdk/internal/foreign/abi/UpcallLinker", "registerNatives", "()V",
          RUN(register_nothing))
INTRINSIC(21, 25, "jdk/internal/foreign/abi/UpcallStubs", "freeUpcallStub0", "(J)Z",
          RUN(free_upcall))
INTRINSIC(21, 25, "jdk/internal/foreign/abi/UpcallStubs", "registerNatives", "()V",
          RUN(register_nothing))

/* ---- jdk.internal.invoke.NativeEntryPoint ---- */

INTRINSIC(17, 17, "jdk/internal/invoke/NativeEntryPoint", "registerNatives", "()V",
          RUN(register_vectors))

/* ---- jdk.internal.jimage.NativeImageBuffer ---- */

INTRINSIC(17, 25, "jdk/internal/jimage/NativeImageBuffer", "getNativeMap",
          "(Ljava/lang/String;)Ljava/nio/ByteBuffer;", RUN(share_mapping))

/* ---- jdk.internal.misc.ScopedMemoryAccess ---- */

INTRINSIC(17, 17, "jdk/internal/misc/ScopedMemoryAccess", "closeScope0",
          "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;"
          "Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z", RUN(close_scope))
INTRINSIC(21, 21, "jdk/internal/misc/ScopedMemoryAccess", "closeScope0",
          "(Ljdk/internal/foreign/MemorySessionImpl;)Z", RUN(close_scope))
INTRINSIC(25, 25, "jdk/internal/misc/ScopedMemoryAccess", "closeScope0",
          "(Ljdk/internal/foreign/MemorySessionImpl;"
          "Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V", RUN(close_scope_when_idle))
INTRINSIC(17, 25, "jdk/internal/misc/ScopedMemoryAccess", "registerNatives", "()V",
          RUN(register_nothing))

/* ---- jdk.internal.misc.Unsafe ---- */

INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "allocateInstance",
          "(Ljava/lang/Class;)Ljava/lang/Object;",
          RUN(allocate_instance) EXPAND(allocate_instance, 0))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "allocateMemory0", "(J)J", RUN(allocate_memory))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "arrayBaseOffset0", "(Ljava/lang/Class;)I",
          RUN(array_base_offset))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "arrayIndexScale0", "(Ljava/lang/Class;)I",
          RUN(array_index_scale))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "copyMemory0",
          "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", RUN(copy_memory) EXPAND(copy_memory, 0))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "copySwapMemory0",
          "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", RUN(copy_swapped_memory))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "defineClass0",
          "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;"
          ")Ljava/lang/Class;", RUN(unsafe_define_class))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "ensureClassInitialized0", "(Ljava/lang/Class;)V",
          RUN(ensure_initialized))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "freeMemory0", "(J)V", RUN(free_memory))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "fullFence", "()V",
          RUN(full_fence) EXPAND(fence, ORDER_VOLATILE))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "getLoadAverage0", "([DI)I", RUN(load_average))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "loadFence", "()V",
          RUN(load_fence) EXPAND(fence, ORDER_ACQUIRE))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "objectFieldOffset0", "(Ljava/lang/reflect/Field;)J",
          RUN(object_field_offset))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "objectFieldOffset1",
          "(Ljava/lang/Class;Ljava/lang/String;)J", RUN(named_field_offset))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "park", "(ZJ)V", RUN(park))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "reallocateMemory0", "(JJ)J", RUN(reallocate_memory))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "registerNatives", "()V", RUN(register_nothing))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "setMemory0", "(Ljava/lang/Object;JJB)V",
          RUN(set_memory))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "shouldBeInitialized0", "(Ljava/lang/Class;)Z",
          RUN(needs_initializing))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "staticFieldBase0",
          "(Ljava/lang/reflect/Field;)Ljava/lang/Object;", RUN(static_field_base))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "staticFieldOffset0", "(Ljava/lang/reflect/Field;)J",
          RUN(static_field_offset))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "storeFence", "()V",
          RUN(store_fence) EXPAND(fence, ORDER_RELEASE))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "throwException", "(Ljava/lang/Throwable;)V",
          RUN(throw_exception))
INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", "unpark", "(Ljava/lang/Object;)V", RUN(unpark))

/* The accesses come in families, with a row for each memory order. Those without a builtin are
   Java methods that call a stronger one. */
#define REFERENCE "Ljava/lang/Object;"
#define ACCESS(name, values, result, ...) \
    INTRINSIC(17, 25, "jdk/internal/misc/Unsafe", name, "(" REFERENCE "J" values ")" result, \
              __VA_ARGS__)

#define GETS_AND_PUTS(Name, type)                                                                  \
    ACCESS("get" #Name, "", type, RUN(get_##Name) EXPAND(unsafe_get, ORDER_PLAIN))                 \
    ACCESS("get" #Name "Opaque", "", type, EXPAND(unsafe_get, ORDER_OPAQUE))                       \
    ACCESS("get" #Name "Acquire", "", type, EXPAND(unsafe_get, ORDER_ACQUIRE))                     \
    ACCESS("get" #Name "Volatile", "", type,                                                       \
           RUN(get_volatile_##Name) EXPAND(unsafe_get, ORDER_VOLATILE))                            \
    ACCESS("put" #Name, type, "V", RUN(put_##Name) EXPAND(unsafe_put, ORDER_PLAIN))                \
    ACCESS("put" #Name "Opaque", type, "V", EXPAND(unsafe_put, ORDER_OPAQUE))                      \
    ACCESS("put" #Name "Release", type, "V", EXPAND(unsafe_put, ORDER_RELEASE))                    \
    ACCESS("put" #Name "Volatile", type, "V",                                                      \
           RUN(put_volatile_##Name) EXPAND(unsafe_put, ORDER_VOLATILE))

#define UNALIGNED(Name, type)                                                                      \
    ACCESS("get" #Name "Unaligned", "", type, RUN(get_##Name) EXPAND(unsafe_get, ORDER_PLAIN))     \
    ACCESS("put" #Name "Unaligned", type, "V", RUN(put_##Name) EXPAND(unsafe_put, ORDER_PLAIN))

#define ATOMICS(Name, type)                                                                        \
    ACCESS("compareAndSet" #Name, type type, "Z",                                                  \
           RUN(compare_and_set_##Name) EXPAND(unsafe_compare, ORDER_VOLATILE))                     \
    ACCESS("compareAndExchange" #Name, type type, type,                                            \
           RUN(exchange_##Name) EXPAND(unsafe_compare, ORDER_VOLATILE))                            \
    ACCESS("compareAndExchange" #Name "Acquire", type type, type,                                  \
           EXPAND(unsafe_compare, ORDER_ACQUIRE))                                                  \
    ACCESS("compareAndExchange" #Name "Release", type type, type,                                  \
           EXPAND(unsafe_compare, ORDER_RELEASE))                                                  \
    ACCESS("weakCompareAndSet" #Name, type type, "Z", EXPAND(unsafe_compare, ORDER_VOLATILE))      \
    ACCESS("weakCompareAndSet" #Name "Plain", type type, "Z", EXPAND(unsafe_compare, ORDER_PLAIN)) \
    ACCESS("weakCompareAndSet" #Name "Acquire", type type, "Z",                                    \
           EXPAND(unsafe_compare, ORDER_ACQUIRE))                                                  \
    ACCESS("weakCompareAndSet" #Name "Release", type type, "Z",                                    \
           EXPAND(unsafe_compare, ORDER_RELEASE))                                                  \
    ACCESS("getAndSet" #Name, type, type, EXPAND(unsafe_swap, ORDER_VOLATILE))

GETS_AND_PUTS(Boolean, "Z")
GETS_AND_PUTS(Byte, "B")
GETS_AND_PUTS(Char, "C")
GETS_AND_PUTS(Short, "S")
GETS_AND_PUTS(Int, "I")
GETS_AND_PUTS(Long, "J")
GETS_AND_PUTS(Float, "F")
GETS_AND_PUTS(Double, "D")
GETS_AND_PUTS(Reference, REFERENCE)
UNALIGNED(Char, "C")
UNALIGNED(Short, "S")
UNALIGNED(Int, "I")
UNALIGNED(Long, "J")
ATOMICS(Int, "I")
ATOMICS(Long, "J")
ATOMICS(Reference, REFERENCE)
ACCESS("getAndAddInt", "I", "I", EXPAND(unsafe_add, ORDER_VOLATILE))
ACCESS("getAndAddLong", "J", "J", EXPAND(unsafe_add, ORDER_VOLATILE))

#undef ATOMICS
#undef UNALIGNED
#undef GETS_AND_PUTS
#undef ACCESS
#undef REFERENCE

/* ---- jdk.internal.perf.Perf ---- */

INTRINSIC(17, 17, "jdk/internal/perf/Perf", "attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;",
          RUN(perf_attach))
INTRINSIC(21, 25, "jdk/internal/perf/Perf", "attach0", "(I)Ljava/nio/ByteBuffer;",
          RUN(perf_attach))
INTRINSIC(17, 25, "jdk/internal/perf/Perf", "createByteArray",
          "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", RUN(perf_create_byte_array))
INTRINSIC(17, 25, "jdk/internal/perf/Perf", "createLong",
          "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", RUN(perf_create_long))
INTRINSIC(17, 25, "jdk/internal/perf/Perf", "detach", "(Ljava/nio/ByteBuffer;)V", RUN(perf_detach))
INTRINSIC(17, 25, "jdk/internal/perf/Perf", "highResCounter", "()J", RUN(perf_counter))
INTRINSIC(17, 25, "jdk/internal/perf/Perf", "highResFrequency", "()J", RUN(perf_frequency))
INTRINSIC(17, 25, "jdk/internal/perf/Perf", "registerNatives", "()V", RUN(register_nothing))

/* ---- jdk.internal.reflect.DirectConstructorHandleAccessor ---- */

INTRINSIC(21, 25, "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor",
          "newInstance0", "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;",
          RUN(invoke_constructor))

/* ---- jdk.internal.reflect.DirectMethodHandleAccessor ---- */

INTRINSIC(21, 25, "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "invoke0",
          "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
          RUN(invoke_method))

/* ---- jdk.internal.reflect.NativeConstructorAccessorImpl ---- */

INTRINSIC(17, 21, "jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0",
          "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;",
          RUN(invoke_constructor))

/* ---- jdk.internal.reflect.NativeMethodAccessorImpl ---- */

INTRINSIC(17, 21, "jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0",
          "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
          RUN(invoke_method))

/* ---- jdk.internal.reflect.Reflection ---- */

INTRINSIC(17, 25, "jdk/internal/reflect/Reflection", "getCallerClass", "()Ljava/lang/Class;",
          RUN(get_caller_class) EXPAND(caller_class, 0))
INTRINSIC(17, 25, "jdk/internal/reflect/Reflection", "getClassAccessFlags", "(Ljava/lang/Class;)I",
          RUN(query_class_access_flags))

/* ---- jdk.internal.util.ArraysSupport ---- */

INTRINSIC(21, 25, "jdk/internal/util/ArraysSupport", "vectorizedHashCode",
          "(Ljava/lang/Object;IIII)I", EXPAND(reading_routine, routine_hash_elements))
INTRINSIC(17, 25, "jdk/internal/util/ArraysSupport", "vectorizedMismatch",
          "(Ljava/lang/Object;JLjava/lang/Object;JII)I", EXPAND(mismatch, 0))

/* ---- jdk.internal.util.Preconditions ---- */

INTRINSIC(17, 25, "jdk/internal/util/Preconditions", "checkIndex",
          "(IILjava/util/function/BiFunction;)I", EXPAND(check_index, 0))

/* ---- jdk.internal.vm.vector.VectorSupport ---- */

INTRINSIC(17, 25, "jdk/internal/vm/vector/VectorSupport", "getMaxLaneCount", "(Ljava/lang/Class;)I",
          RUN(maximum_lane_count))
INTRINSIC(25, 25, "jdk/internal/vm/vector/VectorSupport", "getCPUFeatures", "()Ljava/lang/String;",
          RUN(vector_features))
INTRINSIC(17, 25, "jdk/internal/vm/vector/VectorSupport", "registerNatives", "()I",
          RUN(register_vectors))

/* ---- sun.security.provider ---- */

INTRINSIC(17, 25, "sun/security/provider/MD5", "implCompress0", "([BI)V",
          EXPAND(digest, routine_md5))
INTRINSIC(17, 25, "sun/security/provider/SHA", "implCompress0", "([BI)V",
          EXPAND(digest, routine_sha1))
INTRINSIC(17, 25, "sun/security/provider/SHA2", "implCompress0", "([BI)V",
          EXPAND(digest, routine_sha256))
INTRINSIC(17, 25, "sun/security/provider/SHA5", "implCompress0", "([BI)V",
          EXPAND(digest, routine_sha512))

/* ---- jdk.internal.vm.Continuation ---- */

INTRINSIC(21, 25, "jdk/internal/vm/Continuation", "doYield", "()I",
          RUN(yield_continuation))
INTRINSIC(21, 25, "jdk/internal/vm/Continuation", "enterSpecial", "(Ljdk/internal/vm/Continuation;ZZ)V",
          RUN(enter_continuation))
INTRINSIC(21, 25, "jdk/internal/vm/Continuation", "isPinned0", "(Ljdk/internal/vm/ContinuationScope;)I",
          RUN(why_pinned))
INTRINSIC(21, 25, "jdk/internal/vm/Continuation", "pin", "()V",
          RUN(pin))
INTRINSIC(21, 25, "jdk/internal/vm/Continuation", "unpin", "()V",
          RUN(unpin))

#undef WHEN_RECORDED
#undef EXPAND
#undef RUN
#undef INTRINSIC
// clang-format on
