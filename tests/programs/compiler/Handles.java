// vitro: -Xbatch -XX:+VerifyGraphs
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import hot.Hot;
import java.lang.invoke.MethodHandle;

/** Constant method handles inline to untyped code, whose loads must still wait for their tests. */
public class Handles {
    static class Box {
        int value = 3;
        Box next = this;
    }

    /** Has no object where a Box has its next. */
    static class Numbers {
        int first = 0x7fff_fff1;
        int second = 0x7fff_fff1;
    }

    static final MethodHandle GUARDED, CAUGHT, ELEMENT, LOOP;

    static {
        try {
            MethodHandle next = lookup().findGetter(Box.class, "next", Box.class);
            MethodHandle value = filterReturnValue(next, lookup().findGetter(Box.class, "value", int.class));
            MethodHandle ofObject = value.asType(methodType(int.class, Object.class));
            MethodHandle isBox = lookup().findVirtual(Class.class, "isInstance", methodType(boolean.class, Object.class)).bindTo(Box.class);
            MethodHandle other = dropArguments(constant(int.class, -1), 0, Object.class);
            GUARDED = guardWithTest(isBox, ofObject, other);
            CAUGHT = catchException(ofObject, ClassCastException.class, dropArguments(other, 0, ClassCastException.class));
            ELEMENT = filterReturnValue(insertArguments(arrayElementGetter(Box[].class), 1, 0), value).asType(ofObject.type());
            LOOP = countedLoop(dropArguments(constant(int.class, 5), 0, Object.class), other, dropArguments(GUARDED, 0, int.class, int.class));
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }

    static int sum(Object object) throws Throwable {
        int sum = 0;
        for (int i = 0; i < 20; i++) {
            sum += (int) GUARDED.invokeExact(object) + (object instanceof Box[] ? (int) ELEMENT.invokeExact(object) : 0);
        }
        return sum + (int) CAUGHT.invokeExact(object) + (int) LOOP.invokeExact(object);
    }

    public static void main(String[] arguments) {
        Object[] objects = {new Box(), new Numbers(), new Box[] {new Box()}, new Numbers[] {new Numbers()}, new Box[0], new Box[1], null};
        Hot.run("handles", round -> {
            try {
                return sum(objects[round % (Hot.late(round) ? 7 : 4)]);
            } catch (Throwable thrown) {
                return thrown.getClass();
            }
        });
    }
}
