// since: 21
// options: --enable-preview --enable-native-access=ALL-UNNAMED
// status: 1
// modes: default
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import kit.C;

/** An exception cannot pass through C, so it ends the program. */
public class UpcallThrows {
    public static void main(String[] arguments) throws Throwable {
        MemorySegment thrower = C.pointer(i -> {
            throw new IllegalStateException("from " + i);
        }, Arena.global());
        System.out.println("before");
        try {
            C.function("call_int", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT)).invoke(thrower, 5);
        } finally {
            System.out.println("never");
        }
    }
}
