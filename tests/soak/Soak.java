import com.sun.jdi.*;
import com.sun.jdi.connect.spi.Connection;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.io.*;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

/**
 * Soak SEED ATTACHES [SECONDS]: for at least so many times and so long, attaches to Busy, does random
 * things to it, and leaves politely or by cutting the connection. Busy's results must not change, its
 * memory must stay level, and a watchpoint that stays set while others come and go must see each
 * thread's count of rounds without a gap.
 */
public final class Soak {
    static final int ACTIONS = 12;
    static final int ATTACHES_PER_SAMPLE = 50;
    static final int FEWEST_SAMPLES = 12;
    static final long NOISE_KIB = 2560; // a little over one huge page

    /** JDWP over a socket that can be cut at any moment. */
    static final class Line extends Connection {
        final Socket socket;
        final DataInputStream input;

        Line(int port) throws IOException {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            writePacket("JDWP-Handshake".getBytes());
            input.readNBytes("JDWP-Handshake".length());
        }

        @Override
        public byte[] readPacket() throws IOException {
            int length = input.readInt();
            return ByteBuffer.allocate(length).putInt(length).put(input.readNBytes(length - 4)).array();
        }

        @Override
        public synchronized void writePacket(byte[] packet) throws IOException {
            socket.getOutputStream().write(packet);
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }

        @Override
        public boolean isOpen() {
            return !socket.isClosed();
        }
    }

    final Random random;
    final VirtualMachine vm;
    final EventRequestManager requests;
    final ClassType work;
    final Map<ThreadReference, Long> lastRounds = new HashMap<>();

    Soak(Random random, Line line) throws IOException {
        this.random = random;
        vm = Bootstrap.virtualMachineManager().createVirtualMachine(line);
        requests = vm.eventRequestManager();
        work = type("Busy$Work");
        EventRequest witness = requests.createModificationWatchpointRequest(type("Busy").fieldByName("rounds"));
        witness.setSuspendPolicy(EventRequest.SUSPEND_NONE);
        witness.enable();
    }

    ClassType type(String name) {
        return (ClassType) vm.classesByName(name).get(0);
    }

    <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void witness(ModificationWatchpointEvent event) {
        long round = ((LongValue) event.valueToBe()).value();
        Long last = lastRounds.put(event.thread(), round);
        if (last != null && round != last + 1) {
            throw new AssertionError("round " + round + " was reported after " + last);
        }
    }

    /** Returns with the event's thread, or all, suspended. */
    EventSet await(EventRequest request) throws InterruptedException {
        request.addCountFilter(1 + random.nextInt(50));
        request.setSuspendPolicy(random.nextBoolean() ? EventRequest.SUSPEND_ALL : EventRequest.SUSPEND_EVENT_THREAD);
        // JDI drops an event that it decodes before enable() has returned, and this one comes once.
        vm.suspend();
        request.enable();
        vm.resume();
        return collect(request);
    }

    EventSet collect(EventRequest request) throws InterruptedException {
        while (true) {
            EventSet events = vm.eventQueue().remove();
            boolean arrived = false;
            for (Event event : events) {
                if (event instanceof ModificationWatchpointEvent write && write.field().name().equals("rounds")) {
                    witness(write);
                }
                arrived |= event.request() == request;
            }
            if (arrived) {
                requests.deleteEventRequest(request);
                return events;
            }
        }
    }

    EventRequest anyRequest() throws AbsentInformationException {
        switch (random.nextInt(5)) {
            case 0:
                return requests.createAccessWatchpointRequest(type("Busy$Cell").fieldByName("next"));
            case 1:
                return requests.createExceptionRequest(null, true, false);
            case 2:
                MethodEntryRequest entry = requests.createMethodEntryRequest();
                entry.addClassFilter(work);
                return entry;
            case 3:
                MethodExitRequest exit = requests.createMethodExitRequest();
                exit.addClassFilter(work);
                return exit;
            default:
                Method method = work.methodsByName(any(List.of("mix", "checked", "round"))).get(0);
                return requests.createBreakpointRequest(any(method.allLineLocations()));
        }
    }

    void readFrames(ThreadReference thread) throws Exception {
        for (StackFrame frame : thread.frames()) {
            if (frame.location().declaringType().equals(work) && !frame.location().method().isObsolete()) {
                frame.getValues(frame.visibleVariables());
            }
        }
    }

    void invoke(ThreadReference thread) throws Exception {
        Value sum = work.invokeMethod(thread, work.methodsByName("mix").get(0),
                List.of(vm.mirrorOf(2), vm.mirrorOf(3)), ClassType.INVOKE_SINGLE_THREADED);
        if (((IntegerValue) sum).value() != 65) {
            throw new AssertionError("mix(2, 3) gave " + sum);
        }
    }

    EventSet step(EventSet stop, ThreadReference thread) throws InterruptedException {
        StepRequest step = requests.createStepRequest(thread, any(List.of(StepRequest.STEP_MIN, StepRequest.STEP_LINE)),
                any(List.of(StepRequest.STEP_INTO, StepRequest.STEP_OVER, StepRequest.STEP_OUT)));
        step.addCountFilter(1);
        step.enable();
        stop.resume();
        return collect(step);
    }

    /** May leave the stop unresumed, for the disconnection to deal with. */
    EventSet stopAndLook() throws Exception {
        EventSet stop = await(anyRequest());
        ThreadReference thread = ((LocatableEvent) stop.iterator().next()).thread();
        readFrames(thread);
        if (random.nextBoolean()) {
            invoke(thread);
        }
        return random.nextBoolean() ? step(stop, thread) : stop;
    }

    void act() throws Exception {
        switch (random.nextInt(7)) {
            case 0 -> {
                vm.suspend();
                for (ThreadReference thread : vm.allThreads()) {
                    readFrames(thread);
                }
                vm.resume();
            }
            case 1 -> {
                try (InputStream file = Soak.class.getResourceAsStream("Busy$Work.class")) {
                    vm.redefineClasses(Map.of(work, file.readAllBytes()));
                }
            }
            case 2 -> {
                vm.instanceCounts(List.of(type("Busy$Cell")));
                type("Busy").instances(0).forEach(thread -> thread.referringObjects(5));
            }
            case 3 -> {
                EventRequest passing = anyRequest();
                passing.addCountFilter(1 + random.nextInt(100_000));
                passing.setSuspendPolicy(EventRequest.SUSPEND_NONE);
                passing.enable();
                requests.deleteEventRequest(passing);
            }
            default -> stopAndLook().resume();
        }
    }

    static void session(Random random, int port) throws Exception {
        Line line = new Line(port);
        Soak soak = new Soak(random, line);
        for (int i = random.nextInt(ACTIONS); i > 0; i--) {
            soak.act();
        }
        if (random.nextBoolean()) {
            soak.stopAndLook();
            soak.anyRequest().enable();
        }
        if (random.nextBoolean()) {
            soak.vm.dispose();
        } else {
            line.socket.setSoLinger(true, 0);
            line.close();
        }
    }

    /** In KiB, after a full collection. */
    static long memory(Process busy, BufferedReader output) throws IOException {
        busy.getOutputStream().write('\n');
        busy.getOutputStream().flush();
        output.readLine();
        return Files.readAllLines(Path.of("/proc/" + busy.pid() + "/status")).stream()
                .filter(line -> line.startsWith("RssAnon")).mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
    }

    /** The first quarter warms up. Some sample of the last must be no higher than the second reached. */
    static void judgeMemory(List<Long> samples) {
        int quarter = samples.size() / 4;
        long early = Collections.max(samples.subList(quarter, 2 * quarter));
        long late = Collections.min(samples.subList(samples.size() - quarter, samples.size()));
        if (late > early + NOISE_KIB) {
            throw new AssertionError("memory grew from " + early + " to " + late + " KiB");
        }
        System.out.println("memory is level");
    }

    static int port(String listening) {
        return Integer.parseInt(listening.substring(listening.lastIndexOf(' ') + 1));
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println("seed " + arguments[0]);
        Random random = new Random(Long.parseLong(arguments[0]));
        int attaches = Integer.parseInt(arguments[1]);
        long end = System.nanoTime() + (arguments.length > 2 ? Long.parseLong(arguments[2]) * 1_000_000_000 : 0);
        List<Long> samples = new ArrayList<>();
        Process busy = new ProcessBuilder(System.getenv("VITRO"), "-Xms32m", "-Xmx32m", "-cp", System.getProperty("java.class.path"),
                "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=0", "Busy")
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try (BufferedReader output = busy.inputReader()) {
            int port = port(output.readLine());
            output.readLine();
            for (int attach = 1; attach <= attaches || System.nanoTime() - end < 0; attach++) {
                session(random, port);
                port = port(output.readLine());
                if (attach % ATTACHES_PER_SAMPLE == 0) {
                    samples.add(memory(busy, output));
                    System.out.println(attach + " attaches, " + samples.get(samples.size() - 1) + " KiB");
                }
            }
            busy.getOutputStream().close();
            List<String> verdicts = output.lines().toList();
            if (!verdicts.equals(List.of("right", "right", "right")) || busy.waitFor() != 0) {
                throw new AssertionError("Busy said " + verdicts);
            }
            System.out.println("the results are right");
            if (samples.size() >= FEWEST_SAMPLES) {
                judgeMemory(samples);
            }
        } finally {
            busy.destroyForcibly();
        }
    }
}
