import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.io.*;
import java.nio.file.*;
import java.util.*;

/**
 * What a debugger's requests cost on Vitro and on HotSpot, both driven through the JDK's JDI in one
 * run. Every figure is a median. Arguments choose the rows whose names contain them.
 */
public final class DebugBench {
    static final String HOTSPOT = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String VITRO = System.getenv("VITRO");
    static final Path SOURCES = Path.of(System.getProperty("sources"));
    static final String SCRATCH = System.getProperty("scratch");
    static final int ROUNDS = Integer.getInteger("rounds", 7);
    static final int MILLISECONDS = Integer.getInteger("milliseconds", 200);
    static final String PARSER = "com.sun.tools.javac.parser.JavacParser";

    interface Measure {
        double run() throws Exception;
    }

    interface Action {
        void apply(Target target) throws Exception;
    }

    interface Task {
        double nanoseconds(String java) throws Exception;
    }

    /** A running Workload, with or without a debugger. */
    static final class Target implements AutoCloseable {
        final Process process;
        final BufferedReader output;
        VirtualMachine vm;
        EventRequestManager requests;
        EventSet stop;
        ThreadReference thread;

        Target(String java, boolean debugged) throws Exception {
            List<String> command = new ArrayList<>(List.of(java, "-Xmx1g", "-cp", SCRATCH, "-Dsources=" + SOURCES, "-Dscratch=" + SCRATCH));
            ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().get(0);
            Map<String, Connector.Argument> arguments = connector.defaultArguments();
            if (debugged) {
                command.add("-agentlib:jdwp=transport=dt_socket,address=" + connector.startListening(arguments));
            }
            command.add("Workload");
            process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
            output = new BufferedReader(new InputStreamReader(process.getInputStream()));
            if (debugged) {
                vm = connector.accept(arguments);
                connector.stopListening(arguments);
                requests = vm.eventRequestManager();
                next();
                ClassPrepareRequest prepared = requests.createClassPrepareRequest();
                prepared.addClassFilter("Workload");
                await(prepared);
                await(breakpoint("Workload", "start"));
                resume();
            }
        }

        void resume() {
            if (stop != null) {
                stop.resume();
                stop = null;
            }
        }

        Event next() throws InterruptedException {
            resume();
            stop = vm.eventQueue().remove();
            Event event = stop.iterator().next();
            thread = event instanceof LocatableEvent located ? located.thread() : thread;
            return event;
        }

        void await(EventRequest request) throws InterruptedException {
            request.enable();
            next();
            requests.deleteEventRequest(request);
        }

        ReferenceType type(String name) {
            return vm.classesByName(name).get(0);
        }

        BreakpointRequest breakpoint(String type, String mark) throws Exception {
            return requests.createBreakpointRequest(type(type).locationsOfLine(line(mark)).get(0));
        }

        StepRequest stepOver() {
            StepRequest request = requests.createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER);
            request.addCountFilter(1);
            return request;
        }

        void begin(String work, int milliseconds) throws IOException {
            process.getOutputStream().write((work + " " + milliseconds + "\n").getBytes());
            process.getOutputStream().flush();
        }

        double end() throws IOException {
            resume();
            return Double.parseDouble(output.readLine());
        }

        double time(String work) throws IOException {
            begin(work, MILLISECONDS);
            return end();
        }

        void warm(String work) throws IOException {
            begin(work, MILLISECONDS * (work.equals("javac") ? 75 : 3));
            end();
        }

        void runTo(String work, String type, String mark) throws Exception {
            BreakpointRequest request = breakpoint(type, mark);
            request.enable();
            begin(work, type.equals("Workload") ? MILLISECONDS : 0);
            await(request);
        }

        @Override
        public void close() throws InterruptedException {
            process.destroyForcibly().waitFor();
        }
    }

    /** Read once, so that no timing includes it. */
    static final Map<String, Integer> MARKED_LINES = new HashMap<>();

    static void readMarks() throws IOException {
        List<String> lines = Files.readAllLines(SOURCES.resolve("Workload.java"));
        for (int i = 0; i < lines.size(); i++) {
            String[] parts = lines.get(i).split("// @");
            if (parts.length == 2) {
                MARKED_LINES.put(parts[1], i + 1);
            }
        }
    }

    static int line(String mark) {
        return MARKED_LINES.get(mark);
    }

    /** The measures take turns, so that a change in the machine's pace touches them alike. */
    static double[] medians(int rounds, Measure... measures) throws Exception {
        double[][] samples = new double[measures.length][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < measures.length; i++) {
                samples[i][round] = measures[i].run();
            }
        }
        return Arrays.stream(samples).mapToDouble(each -> Arrays.stream(each).sorted().toArray()[rounds / 2]).toArray();
    }

    static double median(Measure measure) throws Exception {
        return medians(ROUNDS, measure)[0];
    }

    static double timed(int repetitions, Target target, Action action) throws Exception {
        return median(() -> {
            long start = System.nanoTime();
            for (int i = 0; i < repetitions; i++) {
                action.apply(target);
            }
            return (double) (System.nanoTime() - start) / repetitions;
        });
    }

    /* ---- How fast the program runs under a request ---- */

    record Cost(double before, double during, double after) {}

    static void clear(Target target) {
        EventRequestManager requests = target.requests;
        for (List<? extends EventRequest> kind : List.of(requests.breakpointRequests(), requests.stepRequests(),
                requests.methodEntryRequests(), requests.methodExitRequests(), requests.exceptionRequests(),
                requests.modificationWatchpointRequests())) {
            requests.deleteEventRequests(new ArrayList<>(kind));
        }
    }

    static Cost underRequest(String java, String work, Action request) throws Exception {
        try (Target target = new Target(java, true)) {
            target.warm(work);
            double before = median(() -> target.time(work));
            request.apply(target);
            double during = median(() -> target.time(work));
            clear(target);
            return new Cost(before, during, median(() -> target.time(work)));
        }
    }

    /** The IDEs' extra requests: Eclipse drops its entry request as soon as it fires. */
    static double stepOverCall(Target target, String work, boolean asIde) throws Exception {
        target.runTo(work, "Workload", "call");
        MethodEntryRequest entry = target.requests.createMethodEntryRequest();
        MethodExitRequest exit = target.requests.createMethodExitRequest();
        entry.addThreadFilter(target.thread);
        exit.addThreadFilter(target.thread);
        exit.addClassFilter(target.type("Workload"));
        entry.setEnabled(asIde);
        exit.setEnabled(asIde);
        target.stepOver().enable();
        while (!(target.next() instanceof StepEvent)) {
            entry.disable();
        }
        clear(target);
        return target.end();
    }

    static Cost underStep(String java, String work, boolean asIde) throws Exception {
        try (Target target = new Target(java, true)) {
            target.warm(work);
            return new Cost(median(() -> target.time(work)), median(() -> stepOverCall(target, work, asIde)),
                    median(() -> target.time(work)));
        }
    }

    static Cost whenAttached(String java, String work) throws Exception {
        try (Target alone = new Target(java, false); Target attached = new Target(java, true)) {
            alone.warm(work);
            attached.warm(work);
            double[] times = medians(ROUNDS, () -> alone.time(work), () -> attached.time(work));
            attached.vm.dispose();
            return new Cost(times[0], times[1], median(() -> attached.time(work)));
        }
    }

    static void methodEvents(Target target) {
        MethodEntryRequest entry = target.requests.createMethodEntryRequest();
        MethodExitRequest exit = target.requests.createMethodExitRequest();
        entry.addClassFilter("Hello");
        exit.addClassFilter("Hello");
        entry.enable();
        exit.enable();
    }

    static WatchpointRequest watch(Target target, String field) {
        return target.requests.createModificationWatchpointRequest(target.type("Cell").fieldByName(field));
    }

    static void watchOneObject(Target target) {
        WatchpointRequest request = watch(target, "value");
        request.addInstanceFilter((ObjectReference) target.type("Work").getValue(target.type("Work").fieldByName("WATCHED")));
        request.enable();
    }

    static void uncaught(Target target) {
        target.requests.createExceptionRequest(null, false, true).enable();
    }

    /** That thread waits, so its step stays under way. */
    static void stepElsewhere(Target target) {
        ThreadReference other = target.vm.allThreads().stream().filter(each -> each.name().equals("Finalizer")).findFirst().orElseThrow();
        other.suspend();
        StepRequest request = target.requests.createStepRequest(other, StepRequest.STEP_LINE, StepRequest.STEP_INTO);
        request.addClassExclusionFilter("java.*");
        request.enable();
        other.resume();
    }

    /** One on every line of the parser's error reporting, which correct sources never reach. */
    static void breakInParser(Target target) throws Exception {
        for (Method method : target.type(PARSER).methodsByName("reportSyntaxError")) {
            method.allLineLocations().forEach(at -> target.requests.createBreakpointRequest(at).enable());
        }
    }

    /* ---- How fast the debugger gets its answers ---- */

    static double launch(String java) throws Exception {
        long start = System.nanoTime();
        try (Target target = new Target(java, true)) {
            return System.nanoTime() - start;
        }
    }

    static double hello(String java) throws Exception {
        long start = System.nanoTime();
        new ProcessBuilder(java, "-cp", SCRATCH, "Hello").redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor();
        return System.nanoTime() - start;
    }

    static double atStop(String java, String work, String mark, int repetitions, Action action) throws Exception {
        try (Target target = new Target(java, true)) {
            target.warm("loop");
            target.runTo(work, "Work", mark);
            return timed(repetitions, target, action);
        }
    }

    static void stepAndRead(Target target) throws Exception {
        target.await(target.stepOver());
        StackFrame frame = target.thread.frame(0);
        frame.getValues(frame.visibleVariables());
    }

    static void conditionInClient(Target target) throws Exception {
        if (target.requests.breakpointRequests().isEmpty()) {
            target.breakpoint("Work", "hot").enable();
        }
        target.next();
        StackFrame frame = target.thread.frame(0);
        frame.getValue(frame.visibleVariableByName("i"));
    }

    /** Suspending and resuming makes JDI forget the frames. */
    static void readStack(Target target) throws Exception {
        target.thread.suspend();
        target.thread.resume();
        for (StackFrame frame : target.thread.frames()) {
            frame.getArgumentValues();
        }
    }

    /** Per breakpoint, set and cleared on the library's own lines. */
    static double manyBreakpoints(String java, int count) throws Exception {
        try (Target target = new Target(java, true)) {
            target.warm("loop");
            target.runTo("loop", "Work", "hot");
            List<Location> lines = new ArrayList<>();
            for (Iterator<ReferenceType> types = target.vm.allClasses().iterator(); lines.size() < count;) {
                ReferenceType type = types.next();
                if (type.name().startsWith("java.") && type.name().matches("[\\w.]+")) {
                    lines.addAll(type.allLineLocations());
                }
            }
            return timed(1, target, same -> {
                lines.subList(0, count).forEach(at -> same.requests.createBreakpointRequest(at).enable());
                same.requests.deleteAllBreakpoints();
            }) / count;
        }
    }

    static double countInstances(String java) throws Exception {
        try (Target target = new Target(java, true)) {
            target.begin("crowd", 0);
            target.end();
            return timed(1, target, same -> same.vm.instanceCounts(List.of(same.type("Cell"))));
        }
    }

    /** vdb's false condition, evaluated inside Vitro. The loop hits it 20,000 times. */
    static double conditionInVm() throws Exception {
        Path input = Files.writeString(Path.of(SCRATCH, "input"), ("loop " + MILLISECONDS + "\n").repeat(ROUNDS + 1));
        Process vdb = new ProcessBuilder(System.getenv("VDB"), "--batch", "-ex", "break Work:" + line("hot") + " if i < 0",
                "-ex", "run", "-cp", SCRATCH, "Workload").redirectInput(input.toFile()).start();
        Iterator<String> times = vdb.inputReader().lines().filter(each -> each.matches("[0-9.E]+")).skip(1).toList().iterator();
        return median(() -> Double.parseDouble(times.next()) / 20_000);
    }

    /* ---- The report ---- */

    interface CostTask {
        Cost on(String java) throws Exception;
    }

    static List<String> chosen;

    static boolean isChosen(String name) {
        return chosen.isEmpty() || chosen.stream().anyMatch(name::contains);
    }

    static void row(String name, CostTask task) throws Exception {
        if (isChosen(name)) {
            Cost vitro = task.on(VITRO);
            Cost hotspot = task.on(HOTSPOT);
            System.out.printf("%-40s %9.2fx %9.2fx %9.2fx %11.1fx%n", name, vitro.during / vitro.before,
                    vitro.after / vitro.before, hotspot.during / hotspot.before, hotspot.during / vitro.during);
        }
    }

    static void latencyRow(String name, Task task) throws Exception {
        if (isChosen(name)) {
            printLatency(name, task.nanoseconds(VITRO), task.nanoseconds(HOTSPOT));
        }
    }

    /** A start is short, so it gets ten times the rounds. */
    static void startRow(String name, Task task) throws Exception {
        if (isChosen(name)) {
            double[] times = medians(10 * ROUNDS, () -> task.nanoseconds(VITRO), () -> task.nanoseconds(HOTSPOT));
            printLatency(name, times[0], times[1]);
        }
    }

    static void printLatency(String name, double vitro, double hotspot) {
        System.out.printf("%-40s %12.3f %12.3f %17.2fx%n", name, vitro / 1e3, hotspot / 1e3, hotspot / vitro);
    }

    public static void main(String[] arguments) throws Exception {
        chosen = List.of(arguments);
        readMarks();
        System.out.printf("%-40s %10s %10s %10s %12s%n", "Time against no request", "Vitro", "cleared", "HotSpot", "Vitro faster");
        for (String work : List.of("loop", "javac")) {
            Action breakpoint = work.equals("loop") ? target -> target.breakpoint("Work", "cold").enable() : DebugBench::breakInParser;
            row(work + ": attached", java -> whenAttached(java, work));
            row(work + ": cold breakpoint", java -> underRequest(java, work, breakpoint));
            row(work + ": method events elsewhere", java -> underRequest(java, work, DebugBench::methodEvents));
            row(work + ": unwritten field watched", java -> underRequest(java, work, target -> watch(target, "spare").enable()));
            row(work + ": step over", java -> underStep(java, work, false));
            row(work + ": step over as an IDE", java -> underStep(java, work, true));
        }
        row("loop: one object watched", java -> underRequest(java, "loop", DebugBench::watchOneObject));
        row("loop: another thread stepped", java -> underRequest(java, "loop", DebugBench::stepElsewhere));
        row("throws: uncaught exceptions", java -> underRequest(java, "throws", DebugBench::uncaught));

        System.out.printf("%n%-40s %12s %12s %18s%n", "Microseconds", "Vitro", "HotSpot", "Vitro faster");
        Task clientCondition = java -> atStop(java, "loop", "hot", 1000, DebugBench::conditionInClient);
        startRow("launch to first breakpoint", DebugBench::launch);
        startRow("hello world", DebugBench::hello);
        latencyRow("step and read the locals", java -> atStop(java, "loop", "hot", 1000, DebugBench::stepAndRead));
        latencyRow("condition in the client", clientCondition);
        latencyRow("arguments of 3,000 frames", java -> atStop(java, "deep", "bottom", 1, DebugBench::readStack));
        latencyRow("each of 1,000 breakpoints", java -> manyBreakpoints(java, 1000));
        latencyRow("each of 10,000 breakpoints", java -> manyBreakpoints(java, 10_000));
        latencyRow("count 5 million instances", DebugBench::countInstances);
        if (isChosen("condition in the VM")) {
            printLatency("condition in the VM, against a client's", conditionInVm(), clientCondition.nanoseconds(HOTSPOT));
        }
    }
}
