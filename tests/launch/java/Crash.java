import java.lang.reflect.Field;

public class Crash {
    static void scribble(Object unsafe) throws Exception {
        unsafe.getClass().getMethod("putLong", long.class, long.class).invoke(unsafe, 8L, 1L);
    }

    public static void main(String[] arguments) throws Exception {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        scribble(field.get(null));
    }
}
