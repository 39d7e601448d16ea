import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;

/** With many threads: each is listed once it is started, sleeps while it is suspended, and runs once it is resumed. */
public final class Crowds {
    private static final int SIZE = 150, ROUNDS = 100;

    /** How often the process's threads have gone to sleep. */
    private static long countSleeps(Process process) throws IOException {
        long total = 0;
        try (var tasks = Files.newDirectoryStream(Path.of("/proc/" + process.pid() + "/task"))) {
            for (Path task : tasks) {
                for (String line : Files.readAllLines(task.resolve("status"))) {
                    total += line.startsWith("voluntary_ctxt_switches") ? Long.parseLong(line.split("\\s+")[1]) : 0;
                }
            }
        }
        return total;
    }

    private static BreakpointRequest breakAt(Session session, ReferenceType type, String method) {
        return session.requests.createBreakpointRequest(type.methodsByName(method).get(0).location());
    }

    private static void listsStartedThreads(Session session, ReferenceType crowd) throws Exception {
        BreakpointRequest started = breakAt(session, crowd, "started");
        started.enable();
        for (int i = 0; i < SIZE; i++) {
            session.next();
            Value thread = session.thread.frame(0).getArgumentValues().get(0);
            Debuggee.check(session.vm.allThreads().contains(thread), "thread " + i + " in the list");
            Debuggee.checkEqual(1, ((ThreadReference) thread).suspendCount());
        }
        started.disable();
    }

    /** Were each round to wake the crowd, there would be SIZE sleeps for each. */
    private static void leavesOthersAsleep(Session session, ClassType crowd) throws Exception {
        long before = countSleeps(session.debuggee.process);
        for (int i = 0; i < ROUNDS; i++) {
            crowd.invokeMethod(session.thread, crowd.methodsByName("started").get(0), Collections.singletonList(null),
                    ClassType.INVOKE_SINGLE_THREADED);
        }
        long sleeps = countSleeps(session.debuggee.process) - before;
        Debuggee.check(sleeps < ROUNDS * SIZE / 3, "few sleeps, not " + sleeps);
    }

    public static void main(String[] arguments) throws Exception {
        try (Session session = Session.attach(new Debuggee(Debuggee.VITRO, List.of("Crowd"), Debuggee.LISTENING))) {
            session.next();
            ClassPrepareRequest prepare = session.requests.createClassPrepareRequest();
            prepare.addClassFilter("Crowd");
            ClassType crowd = (ClassType) ((ClassPrepareEvent) session.once(prepare)).referenceType();
            listsStartedThreads(session, crowd);
            breakAt(session, crowd, "gathered").enable();
            session.next();
            leavesOthersAsleep(session, crowd);
            /* The program ends only if the crowd gets to run between stops that come at once. */
            crowd.setValue(crowd.fieldByName("released"), session.vm.mirrorOf(true));
            while (session.next().iterator().next() instanceof BreakpointEvent) {
                continue;
            }
            Debuggee.checkEqual(List.of("all ran", "status 0"), session.debuggee.finish());
        }
    }
}
