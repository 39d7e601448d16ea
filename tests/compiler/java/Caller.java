import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.function.Function;
import jdk.internal.misc.Unsafe;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes a class that calls one library method, however private, straight from its bytecode. */
class Caller implements Opcodes {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();

    static Lookup lookupIn(Class<?> holder) throws ReflectiveOperationException {
        UNSAFE.ensureClassInitialized(Lookup.class);
        var trusted = Lookup.class.getDeclaredField("IMPL_LOOKUP");
        return ((Lookup) UNSAFE.getReference(UNSAFE.staticFieldBase(trusted), UNSAFE.staticFieldOffset(trusted))).in(holder);
    }

    /** The receiver, if there is one, and then the parameters. */
    static Class<?>[] inputsOf(Method method) {
        var type = java.lang.invoke.MethodType.methodType(void.class, method.getParameterTypes());
        return (Modifier.isStatic(method.getModifiers()) ? type : type.insertParameterTypes(0, method.getDeclaringClass())).parameterArray();
    }

    static String boxOf(Class<?> type) {
        return Type.getInternalName(java.lang.invoke.MethodType.methodType(type).wrap().returnType());
    }

    static void loadInput(MethodVisitor code, int index, Class<?> type) {
        code.visitVarInsn(ALOAD, 1);
        code.visitTypeInsn(CHECKCAST, "[Ljava/lang/Object;");
        code.visitLdcInsn(index);
        code.visitInsn(AALOAD);
        code.visitTypeInsn(CHECKCAST, boxOf(type));
        if (type.isPrimitive()) {
            code.visitMethodInsn(INVOKEVIRTUAL, boxOf(type), type + "Value", "()" + Type.getDescriptor(type), false);
        }
    }

    /** The function takes the inputs. That at `fixed`, unless it is -1, is the constant instead. */
    @SuppressWarnings("unchecked")
    static Function<Object[], Object> of(Method method, int fixed, Object constant) throws ReflectiveOperationException {
        Class<?> holder = method.getDeclaringClass(), result = method.getReturnType();
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V11, 0, holder.getPackageName().replace('.', '/') + "/Caller", null, "java/lang/Object",
                new String[] {"java/util/function/Function"});
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "apply", "(Ljava/lang/Object;)Ljava/lang/Object;", null, null);
        Class<?>[] inputs = inputsOf(method);
        for (int i = 0; i < inputs.length; i++) {
            if (i == fixed) {
                code.visitLdcInsn(constant);
            } else {
                loadInput(code, i, inputs[i]);
            }
        }
        code.visitMethodInsn(Modifier.isStatic(method.getModifiers()) ? INVOKESTATIC : INVOKEVIRTUAL, Type.getInternalName(holder),
                method.getName(), Type.getMethodDescriptor(method), false);
        if (result == void.class) {
            code.visitInsn(ACONST_NULL);
        } else if (result.isPrimitive()) {
            code.visitMethodInsn(INVOKESTATIC, boxOf(result), "valueOf", "(" + Type.getDescriptor(result) + ")L" + boxOf(result) + ";", false);
        }
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        Class<?> made = lookupIn(holder).defineHiddenClass(writer.toByteArray(), true, Lookup.ClassOption.NESTMATE).lookupClass();
        return (Function<Object[], Object>) UNSAFE.allocateInstance(made);
    }
}
