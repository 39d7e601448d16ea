// VarHandles, sun.misc.Unsafe and direct buffers.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import sun.misc.Unsafe;
import support.Show;

public class RawMemory {
    static Object shared = "first";
    boolean flag;
    byte small = -1;
    char letter = 'a';
    long big = 1L << 40;
    float single;
    double real = 0.5;
    String text = "old";

    static void handles(RawMemory target) throws Exception {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        VarHandle small = lookup.findVarHandle(RawMemory.class, "small", byte.class);
        VarHandle real = lookup.findVarHandle(RawMemory.class, "real", double.class);
        VarHandle text = lookup.findVarHandle(RawMemory.class, "text", String.class);
        VarHandle global = lookup.findStaticVarHandle(RawMemory.class, "shared", Object.class);
        Show.value("byte", () -> List.of(small.getAndAdd(target, (byte) -127), target.small));
        Show.value("double", () -> List.of(real.compareAndExchange(target, 0.5, -0.0), target.real));
        Show.value("reference", () -> List.of(text.compareAndSet(target, new String("old"), "no"),
                text.compareAndSet(target, "old", "new"), text.getAcquire(target)));
        Show.value("static", () -> List.of(global.getAndSet("second"), shared));
        Show.value("wrong type", () -> (int) real.get(target));
        Show.value("unsupported", () -> text.getAndAdd(target, "x"));
        Show.value("element", () -> MethodHandles.arrayElementVarHandle(long[].class)
                .getVolatile(new long[1], 1));
        VarHandle view = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
        Show.value("unaligned", () -> view.get(new byte[] {9, 0, 0, 0, 0, 0, 0, 1, 2}, 1));
    }

    static void fields(Unsafe unsafe, RawMemory target) throws Exception {
        unsafe.putBooleanVolatile(target, offset(unsafe, "flag"), true);
        unsafe.putChar(target, offset(unsafe, "letter"), '\uffee');
        unsafe.putFloat(target, offset(unsafe, "single"), -1.5f);
        unsafe.getAndAddLong(target, offset(unsafe, "big"), -1);
        Show.value("fields", () -> List.of(target.flag, (int) target.letter, target.single, target.big,
                unsafe.getByte(target, offset(unsafe, "small")),
                (int) unsafe.getCharVolatile(target, offset(unsafe, "letter"))));
        Field field = RawMemory.class.getDeclaredField("shared");
        Show.value("static", () -> unsafe.getObject(unsafe.staticFieldBase(field),
                unsafe.staticFieldOffset(field)));
        Show.value("not an instance's", () -> unsafe.objectFieldOffset(field));
        Show.value("unconstructed", () -> ((RawMemory) unsafe.allocateInstance(RawMemory.class)).text);
        for (Class<?> type : List.of(Runnable.class, Number.class, int.class, int[].class, Class.class)) {
            Show.value("allocate", () -> unsafe.allocateInstance(type));
        }
        Show.value("scale", () -> unsafe.arrayIndexScale(short[].class));
        Show.effect("throw", () -> unsafe.throwException(new Exception("checked")));
    }

    static long offset(Unsafe unsafe, String name) throws Exception {
        return unsafe.objectFieldOffset(RawMemory.class.getDeclaredField(name));
    }

    static void blocks(Unsafe unsafe) {
        long address = unsafe.allocateMemory(8);
        unsafe.setMemory(address, 8, (byte) 1);
        address = unsafe.reallocateMemory(address, 1 << 20);
        unsafe.putShort(address + 1, (short) -2);
        byte[] copy = new byte[8];
        unsafe.copyMemory(null, address, copy, Unsafe.ARRAY_BYTE_BASE_OFFSET, 8);
        unsafe.freeMemory(address);
        Show.value("copied", () -> copy);
        Show.value("too much", () -> unsafe.allocateMemory(1L << 60));

        ByteBuffer buffer = ByteBuffer.allocateDirect(32).order(ByteOrder.BIG_ENDIAN);
        buffer.asLongBuffer().put(new long[] {1, 2, 3, -4});
        int[] integers = new int[8];
        char[] letters = new char[16];
        buffer.asIntBuffer().get(integers);
        buffer.asCharBuffer().get(letters);
        Show.value("swapped", () -> new Object[] {integers, (int) letters[15]});
    }

    public static void main(String[] arguments) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        RawMemory target = new RawMemory();
        handles(target);
        fields(unsafe, target);
        blocks(unsafe);
    }
}
