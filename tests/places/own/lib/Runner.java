package lib;

import java.lang.reflect.Method;
import java.util.function.IntUnaryOperator;

/** Stands for a framework: it calls the program through many layers, and is called by it. */
public class Runner {
    public static void main(String[] args) throws Exception {
        outer(Class.forName(args[0]).getMethod("test"));
    }

    static void outer(Method test) throws Exception {
        inner(test);
    }

    static void inner(Method test) throws Exception {
        test.invoke(null);
    }

    public static int twice(int n) {
        return n * 2;
    }

    public static int apply(IntUnaryOperator operator, int n) {
        return operator.applyAsInt(twice(n));
    }

    public static void check(boolean holds) {
        if (!holds) {
            reject();
        }
    }

    static void reject() {
        throw new IllegalStateException("rejected");
    }
}
