import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/** Through JDI: what Vitro does that HotSpot does not. */
public final class Extras {
    public static void main(String[] arguments) throws Exception {
        swapsInALambda();
        invokesAtAnOverflow();
        nestsInvokes();
        forcesOneReturnAtATime();
        keepsAFrameWithoutItsArguments();
        callsOffAStuckPop();
        showsAndGuardsABacktrace();
        keepsNewObjects();
        keepsFewNewObjects();
        unloadsAProbedClass();
        resumesAndListensAgain();
        startsOnAThrow();
        ordersALineTable();
        stopsBehindAnIntrinsic();
    }

    static void checkOutput(Session session, String... lines) throws Exception {
        List<String> transcript = session.finish();
        Debuggee.checkEqual(List.of(lines), transcript.subList(1, transcript.size() - 1));
        Debuggee.checkEqual("status 0", transcript.get(transcript.size() - 1));
    }

    static void swapsInALambda() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "swaps")) {
            session.runTo("swaps");
            session.runTo("swaps");
            session.redefine("grown");
            checkOutput(session, "first version", "lambda version");
        }
    }

    static void invokesAtAnOverflow() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "overflow")) {
            session.runTo("overflow");
            session.once(session.requests.createExceptionRequest(null, true, true));
            Debuggee.check(session.thread.frameCount() > 10_000, "a deep stack");
            Debuggee.checkEqual("49", session.call("square", session.vm.mirrorOf(7)).toString());
            checkOutput(session, "caught");
        }
    }

    static void nestsInvokes() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "values")) {
            session.runTo("valuesEnd");
            BreakpointRequest inside = session.breakpoint("square");
            inside.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
            inside.enable();
            var outer = new FutureTask<>(() -> session.call("outer", session.vm.mirrorOf(2)));
            new Thread(outer).start();
            EventSet stop = session.vm.eventQueue().remove();
            inside.disable();
            Debuggee.checkEqual("81", session.call("square", session.vm.mirrorOf(9)).toString());
            stop.resume();
            Debuggee.checkEqual("10", outer.get().toString());
        }
    }

    static void checkOpaque(Callable<?> action) throws Exception {
        try {
            throw new AssertionError("expected OPAQUE_FRAME, but it " + action.call());
        } catch (InternalException refused) {
            Debuggee.checkEqual(32, refused.errorCode());
        } catch (NativeMethodException refused) {
            // JDI's name for the same code, from ForceEarlyReturn.
        }
    }

    static Object popTop(ThreadReference thread) throws Exception {
        thread.popFrames(thread.frame(0));
        return "popped";
    }

    static void forcesOneReturnAtATime() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "frames")) {
            session.runTo("square");
            session.thread.forceEarlyReturn(session.vm.mirrorOf(100));
            BreakpointRequest inside = session.requests.createBreakpointRequest(session.method("large").location());
            inside.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
            inside.enable();
            var call = new FutureTask<>(() -> session.call("large"));
            new Thread(call).start();
            EventSet stop = session.vm.eventQueue().remove();
            checkOpaque(() -> {
                session.thread.forceEarlyReturn(null);
                return "forced";
            });
            stop.resume();
            call.get();
            checkOutput(session, "101 26 9 false");
        }
    }

    /** Its caller would pass on a float as an int. */
    static void keepsAFrameWithoutItsArguments() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "frames")) {
            session.rewrite("square", code -> {
                code.visitInsn(Opcodes.FCONST_1);
                code.visitVarInsn(Opcodes.FSTORE, 0);
                code.visitInsn(Opcodes.ICONST_0);
                code.visitInsn(Opcodes.IRETURN);
            });
            session.once(session.requests.createBreakpointRequest(session.method("square").locationOfCodeIndex(2)));
            checkOpaque(() -> popTop(session.thread));
            checkOutput(session, "1 1 9 false");
        }
    }

    static void ordersALineTable() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "frames")) {
            session.rewrite("square", code -> {
                Label first = new Label(), second = new Label();
                code.visitLabel(first);
                code.visitInsn(Opcodes.ICONST_0);
                code.visitLabel(second);
                code.visitInsn(Opcodes.IRETURN);
                code.visitLineNumber(2, second);
                code.visitLineNumber(1, first);
            });
            Debuggee.checkEqual(List.of(0L, 1L),
                    session.method("square").allLineLocations().stream().map(Location::codeIndex).toList());
        }
    }

    /** The thread is waiting for a class whose initialiser stands at a breakpoint. */
    static void callsOffAStuckPop() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "initializes")) {
            session.runTo("initializes");
            ThreadReference main = session.thread;
            MethodEntryRequest initializer = session.requests.createMethodEntryRequest();
            initializer.addClassFilter("Subject$Lazy");
            initializer.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
            session.once(initializer);
            session.release();
            Location waiting = session.method("awaitLazy").locationOfCodeIndex(2);
            Session.suspendWhen(main, frames -> frames.get(0).location().equals(waiting));
            checkOpaque(() -> popTop(main));
            main.resume();
            checkOutput(session, "3");
        }
    }

    /** A variables view can open Throwable.backtrace, and can write to whatever it finds there. */
    static void showsAndGuardsABacktrace() throws Exception {
        for (int damaged = 0; damaged <= 4; damaged++) {
            try (Session session = Session.start(Debuggee.VITRO, "traces")) {
                session.runTo("traces");
                ObjectReference thrown = (ObjectReference) session.local("thrown");
                Field field = thrown.referenceType().fieldByName("backtrace");
                List<Value> columns = ((ArrayReference) thrown.getValue(field)).getValues();
                Debuggee.checkEqual(session.subject.classObject(), ((ArrayReference) columns.get(0)).getValue(0));
                if (damaged == columns.size()) {
                    thrown.setValue(field, columns.get(2));
                } else {
                    ((ArrayReference) columns.get(damaged)).setValue(0, damaged == 0 ? null : session.vm.mirrorOf('\uffff'));
                }
                checkOutput(session, damaged == 2 || damaged == 3 ? "null traces" : "damaged");
            }
        }
    }

    static void keepsNewObjects() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "collections")) {
            BreakpointRequest request = session.breakpoint("collections");
            request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
            session.once(request);
            ClassType system = (ClassType) session.vm.classesByName("java.lang.System").get(0);
            for (int i = 0; i < 20; i++) {
                StringReference text = session.vm.mirrorOf("text " + i);
                system.invokeMethod(session.thread, system.methodsByName("gc").get(0), List.of(), ClassType.INVOKE_SINGLE_THREADED);
                Debuggee.checkEqual("text " + i, text.value());
            }
        }
    }

    static void keepsFewNewObjects() throws Exception {
        try (Session session = Session.attach(new Debuggee(Debuggee.VITRO, "values", Debuggee.LISTENING, "-Xmx32m")).load()) {
            session.runTo("mix");
            ArrayType bytes = (ArrayType) session.vm.classesByName("byte[]").get(0);
            for (int i = 0; i < 40; i++) {
                ArrayReference array = i < 20 ? (ArrayReference) session.call("large") : bytes.newInstance(4 << 20);
                Debuggee.checkEqual(4 << 20, array.length());
            }
        }
    }

    static void unloadsAProbedClass() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "unloads")) {
            MethodEntryRequest entry = session.requests.createMethodEntryRequest();
            entry.addClassFilter("Editable");
            entry.enable();
            Method constructor = ((MethodEntryEvent) session.next().iterator().next()).method();
            session.requests.createBreakpointRequest(constructor.location()).enable();
            Debuggee.check(session.next().iterator().next() instanceof BreakpointEvent, "a breakpoint");
            ClassUnloadRequest unload = session.requests.createClassUnloadRequest();
            unload.addClassFilter("Edit*");
            unload.enable();
            EventSet unloaded = session.next();
            Debuggee.checkEqual("Editable", ((ClassUnloadEvent) unloaded.iterator().next()).className());
            Debuggee.checkEqual(EventRequest.SUSPEND_NONE, unloaded.suspendPolicy());
            Debuggee.checkEqual(0, session.thread.suspendCount());
            session.requests.deleteAllBreakpoints();
            session.requests.deleteEventRequest(entry);
            session.release();
            checkOutput(session);
        }
    }

    static void stopsBehindAnIntrinsic() throws Exception {
        try (Session session = Session.start(Debuggee.VITRO, "rounds")) {
            session.runTo("rounds");
            ReferenceType strict = session.vm.classesByName("java.lang.StrictMath").get(0);
            for (String name : List.of("floor", "ceil", "rint")) {
                session.once(session.requests.createBreakpointRequest(strict.methodsByName(name).get(0).location()));
                Debuggee.checkEqual(name, session.thread.frame(1).location().method().name());
            }
            checkOutput(session, "1.0");
        }
    }

    static void resumesAndListensAgain() throws Exception {
        try (Session first = Session.start(Debuggee.VITRO, "echo")) {
            first.breakpoint("square").enable();
            first.vm.dispose();
            Debuggee debuggee = first.debuggee;
            List<String> lines = Arrays.asList(debuggee.readLine(), debuggee.readLine());
            Collections.sort(lines);
            Debuggee.check(lines.get(0).startsWith("Listening") && lines.get(1).equals("ready"), "both lines in " + lines);
            debuggee.process.getOutputStream().write('x');
            Debuggee.checkEqual(List.of("9", "status 0"), debuggee.finish());
        }
    }

    static void startsOnAThrow() throws Exception {
        for (String option : List.of(",onthrow='java.lang.IllegalStateException'", ",onuncaught=y")) {
            try (Session session = Session.attach(new Debuggee(Debuggee.VITRO, "exceptions", Debuggee.LISTENING + option))) {
                ExceptionEvent event = (ExceptionEvent) session.next().iterator().next();
                session.requests.createVMDeathRequest().enable();
                Debuggee.checkEqual(option.contains("onthrow") ? "main" : "doomed", event.thread().name());
                checkOutput(session, "uncaught");
            }
        }
    }
}
