// vitro: -Xbatch
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.WeakReference;

/** An object that compiled code took for a constant is collected once the program has let it go. */
public class DeadConstants {
    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(Object.class));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int length() throws Throwable {
        return ((byte[]) (Object) INVOKER.invokeExact()).length;
    }

    static WeakReference<Object> retarget(int length) {
        Object payload = new byte[length];
        SITE.setTarget(MethodHandles.constant(Object.class, payload));
        return new WeakReference<>(payload);
    }

    public static void main(String[] arguments) throws Throwable {
        WeakReference<Object> current = retarget(0);
        for (int round = 1; round <= 4; round++) {
            long sum = 0;
            for (int i = 0; i < 10_000; i++) {
                sum += length();
            }
            WeakReference<Object> former = current;
            current = retarget(round);
            System.gc();
            System.out.println(sum + " " + former.refersTo(null) + " " + current.refersTo(null));
        }
    }
}
