// Every kind of direct method handle, the lookups that must fail, and call sites.
// options: -esa
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VolatileCallSite;
import java.util.ArrayList;
import support.Show;

public class MethodHandleLookups {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    interface Face {
        String required();

        default String offered() { return "Face"; }

        static String shared() { return "static"; }

        private String hidden() { return "private"; }
    }

    abstract static class Base implements Face {
        static long total = 1;
        final int fixed = 2;
        double amount;

        String name() { return "Base"; }

        final String last() { return "final"; }
    }

    static class Derived extends Base {
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }

        public String required() { return "required"; }

        String name() { return "Derived"; }
    }

    static void call(String label, Show.Action find, Object... arguments) {
        Show.value(label, () -> {
            MethodHandle handle = (MethodHandle) find.run();
            return new Object[] {handle.type(), handle.invokeWithArguments(arguments)};
        });
    }

    public static void main(String[] arguments) throws Throwable {
        Derived derived = new Derived();
        for (Class<?> owner : new Class<?>[] {Face.class, Base.class}) {
            for (String name : new String[] {"required", "offered", "shared", "hidden", "name", "last"}) {
                call(name, () -> LOOKUP.findVirtual(owner, name, TEXT), derived);
                call("on null", () -> LOOKUP.findVirtual(owner, name, TEXT).bindTo(null));
                Show.value("revealed", () -> LOOKUP.revealDirect(LOOKUP.findVirtual(owner, name, TEXT)));
                call("unreflected", () -> LOOKUP.unreflect(owner.getDeclaredMethod(name)), derived);
            }
        }
        for (String name : new String[] {"offered", "name", "last", "shared"}) {
            call("special", () -> Derived.lookup().findSpecial(Base.class, name, TEXT, Derived.class),
                    derived);
            call("static", () -> LOOKUP.findStatic(Base.class, name, TEXT));
        }
        call("Object's through an interface", () -> LOOKUP.findVirtual(Face.class, "equals",
                methodType(boolean.class, Object.class)), derived, derived);
        call("array clone", () -> LOOKUP.findVirtual(int[].class, "clone", methodType(Object.class)),
                new int[] {4});
        call("constructor", () -> LOOKUP.findConstructor(ArrayList.class, methodType(void.class)));
        call("abstract", () -> LOOKUP.findConstructor(Base.class, methodType(void.class)));
        call("no constructor", () -> LOOKUP.findConstructor(Integer.class, methodType(void.class)));
        call("of a primitive", () -> LOOKUP.findVirtual(int.class, "toString", TEXT));
        call("private elsewhere", () -> LOOKUP.findVirtual(String.class, "coder", methodType(byte.class)));
        call("setter", () -> LOOKUP.findSetter(Derived.class, "amount", double.class), derived, 2.5);
        call("getter", () -> LOOKUP.findGetter(Base.class, "amount", double.class), derived);
        call("static getter", () -> LOOKUP.findStaticGetter(Base.class, "total", long.class));
        call("not static", () -> LOOKUP.findStaticGetter(Base.class, "fixed", int.class));
        call("final setter", () -> LOOKUP.findSetter(Base.class, "fixed", int.class));
        call("no field", () -> LOOKUP.findGetter(Base.class, "amount", int.class));
        call("caller sensitive", () -> LOOKUP.findStatic(MethodHandles.class, "lookup",
                methodType(MethodHandles.Lookup.class)));

        MethodHandle one = MethodHandles.constant(int.class, 1);
        Show.value("inexact", () -> (long) one.invokeExact());
        Show.value("converted", () -> (long) one.invoke());
        Show.value("reflectively", () -> MethodHandle.class.getMethod("invokeExact", Object[].class)
                .invoke(one, (Object) new Object[0]));
        for (CallSite site : new CallSite[] {new MutableCallSite(one), new VolatileCallSite(one)}) {
            MethodHandle invoker = site.dynamicInvoker();
            int before = (int) invoker.invokeExact();
            site.setTarget(MethodHandles.constant(int.class, 20));
            System.out.println(before + (int) invoker.invokeExact());
        }
    }
}
