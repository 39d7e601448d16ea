import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

/** Malformed packets, wrong ids and ill-typed writes get an error, and the program is unharmed. */
public final class BadInput {
    private static final int INVALID_THREAD = 10, INVALID_OBJECT = 20, INVALID_CLASS = 21, INVALID_METHOD = 23,
            INVALID_LOCATION = 24, INVALID_FIELD = 25, INVALID_FRAME = 30, TYPE_MISMATCH = 34, INVALID_SLOT = 35,
            INVALID_CLASS_FORMAT = 60, NOT_IMPLEMENTED = 99, INVALID_EVENT = 102, ILLEGAL_ARGUMENT = 103,
            INVALID_INDEX = 503, INVALID_LENGTH = 504, INVALID_STRING = 506, INVALID_ARRAY = 508;
    private static final String VALUES_OUTPUT = "1099511627895 0 -0.0 7 4";

    private final Wire wire;
    private final long thread, type, method, frame, self;

    /** Stops in Subject.mix, at its first instruction. */
    private BadInput(Wire wire) throws IOException {
        this.wire = wire;
        Wire.Stop stop = wire.runTo("mix");
        thread = stop.thread();
        type = stop.type();
        method = stop.method();
        ByteBuffer frames = wire.ask(11, 6, thread, 0, 1);
        frame = frames.getLong(frames.position() + 4);
        ByteBuffer receiver = wire.ask(16, 3, thread, frame);
        self = receiver.getLong(receiver.position() + 1);
    }

    private void refused(int error, int set, int command, Object... fields) throws IOException {
        Debuggee.checkEqual(set + "." + command + " gives " + error,
                set + "." + command + " gives " + wire.send(set, command, fields).error());
    }

    private void wrongIds() throws IOException {
        refused(NOT_IMPLEMENTED, 1, 99);
        refused(NOT_IMPLEMENTED, 199, 1);
        refused(INVALID_OBJECT, 9, 1, 0x1234567L);
        refused(INVALID_CLASS, 2, 1, self);
        refused(INVALID_THREAD, 11, 1, self);
        refused(INVALID_STRING, 10, 1, thread);
        refused(INVALID_METHOD, 6, 1, type, wire.member(4, type, "count"));
        refused(INVALID_FIELD, 9, 2, self, 1, method);
        refused(INVALID_FIELD, 9, 2, thread, 1, wire.member(4, type, "count"));
        refused(INVALID_FIELD, 2, 6, type, 1, wire.member(4, type, "count"));
        refused(INVALID_FRAME, 16, 3, thread, frame + (1L << 32));
        refused(INVALID_LOCATION, 15, 1, (byte) 2, (byte) 2, 1, (byte) 7, (byte) 1, type, method, 1L);
        refused(INVALID_EVENT, 15, 1, (byte) 200, (byte) 2, 0);
        refused(ILLEGAL_ARGUMENT, 15, 1, (byte) 2, (byte) 2, 0);
        refused(ILLEGAL_ARGUMENT, 15, 1, (byte) 4, (byte) 2, 1, (byte) 200, "no expression");
        refused(ILLEGAL_ARGUMENT, 15, 1, (byte) 8, (byte) 2, 1, (byte) 11, self);
        refused(INVALID_ARRAY, 4, 1, type, 1);
        refused(INVALID_CLASS, 5, 1, type, thread, wire.member(5, type, "large"), 0, 0);
        refused(INVALID_CLASS_FORMAT, 1, 18, 1, type, "not a class file");
        byte[] manyCounts = Wire.encode(Collections.nCopies(65536, Wire.encode((byte) 1, 1)).toArray());
        refused(ILLEGAL_ARGUMENT, 15, 1, (byte) 6, (byte) 0, 65536, manyCounts);
        wire.ask(15, 2, (byte) 2, 12345);
        wire.ask(15, 1, (byte) 4, (byte) 0, 1, (byte) 7, (byte) 1, type, method, 1L);
        Debuggee.check(wire.ask(14, 1, 0L).getInt() > 0, "classes in the boot loader");
    }

    private void wrongTypes() throws IOException {
        refused(TYPE_MISMATCH, 16, 1, thread, frame, 1, 1, (byte) 'L');
        refused(INVALID_SLOT, 16, 1, thread, frame, 1, 4, (byte) 'J');
        refused(INVALID_SLOT, 16, 1, thread, frame, 1, 7, (byte) 'I');
        refused(INVALID_SLOT, 16, 1, thread, frame, 1, -1, (byte) 'I');
        refused(TYPE_MISMATCH, 16, 2, thread, frame, 1, 6, (byte) 'I', 8);
        refused(TYPE_MISMATCH, 16, 2, thread, frame, 1, 6, (byte) 'L', thread);
        refused(TYPE_MISMATCH, 16, 2, thread, frame, 1, 0, (byte) 'L', 0L);
        refused(TYPE_MISMATCH, 9, 3, self, 1, wire.member(4, type, "label"), thread);
        refused(TYPE_MISMATCH, 11, 14, thread, (byte) 'L', self);
        refused(TYPE_MISMATCH, 3, 3, type, thread, wire.member(5, type, "fail"), 1, (byte) 'L', self, 0);
        refused(ILLEGAL_ARGUMENT, 3, 3, type, thread, wire.member(5, type, "fail"), 0, 0);
        refused(INVALID_METHOD, 9, 6, thread, thread, type, method, 0, 0);
        refused(INVALID_OBJECT, 11, 10, thread, self);
        ByteBuffer values = wire.ask(9, 2, self, 1, wire.member(4, type, "weights"));
        long array = values.getLong(values.position() + 5);
        refused(INVALID_INDEX, 13, 2, array, -1, 1);
        refused(INVALID_LENGTH, 13, 2, array, 1, Integer.MAX_VALUE);
        refused(ILLEGAL_ARGUMENT, 13, 3, array, 0, 3, 0L);
    }

    /** Commands whose outcome the specification leaves in doubt. */
    private List<Integer> doubtfulOutcomes() throws IOException {
        long object = wire.findClass("Ljava/lang/Object;"), integer = wire.findClass("Ljava/lang/Integer;");
        long nativeMethod = wire.member(5, object, "hashCode"), large = wire.member(5, type, "large");
        long lock = wire.member(4, type, "LOCK");
        long array = Wire.skip(wire.ask(9, 2, self, 1, wire.member(4, type, "weights")), 5).getLong();
        ByteBuffer threads = wire.ask(1, 4);
        long first = Wire.skip(threads, 4).getLong();
        long notAtAnEvent = first == thread ? threads.getLong() : first;
        Object[][] commands = {
            {6, 1, object, nativeMethod}, {6, 2, object, nativeMethod}, {6, 3, object, nativeMethod},
            {3, 3, type, notAtAnEvent, large, 0, 0}, {3, 3, type, 0L, large, 0, 0},
            {2, 6, integer, 1, lock}, // a static field of another class
            {3, 2, type, 1, lock, self}, // a final one
            {13, 2, array, 0, -1}, {13, 3, array, 0, -1, new byte[256]}, // a length of -1
            {2, 1, 0L}, {2, 4, 0L},
            {16, 1, thread, frame, 1, 4, (byte) 'I'}, // the upper half of a long
            {15, 2, (byte) 3, 1}, {15, 1, (byte) 3, (byte) 0, 0},
        };
        List<Integer> errors = new ArrayList<>();
        for (Object[] each : commands) {
            errors.add(wire.send((int) each[0], (int) each[1], Arrays.copyOfRange(each, 2, each.length)).error());
        }
        return errors;
    }

    static List<Integer> doubtfulOutcomes(String java) throws Exception {
        try (Debuggee debuggee = new Debuggee(java, "values", Debuggee.LISTENING); Wire wire = new Wire(debuggee.readPort())) {
            return new BadInput(wire).doubtfulOutcomes();
        }
    }

    private void everyCut() throws IOException {
        byte[] whole = Wire.encode(thread, frame, 2, 0, (byte) 'L', 1, (byte) 'B');
        for (int length = 0; length < whole.length; length++) {
            refused(ILLEGAL_ARGUMENT, 16, 1, Arrays.copyOf(whole, length));
        }
        wire.ask(16, 1, whole);
    }

    private void typedSlotsNeedNoTable() throws IOException {
        wire.ask(200, 1);
        ByteBuffer body = wire.ask(200, 3, thread, 0, 1);
        body.position(body.position() + 4 + 8 + 25);
        StringBuilder tags = new StringBuilder();
        for (int left = body.getInt(); left > 0; left--) {
            char tag = (char) body.get();
            tags.append(tag);
            body.position(body.position() + ("LJ".indexOf(tag) >= 0 ? 8 : "IF".indexOf(tag) >= 0 ? 4 : 0));
        }
        Debuggee.checkEqual("LIIJ^FL--", tags.toString());
    }

    static void badCommands() throws Exception {
        Path trace = Files.createTempFile("jdwp", ".trace");
        try (Debuggee debuggee = new Debuggee(Debuggee.VITRO, "values", Debuggee.LISTENING + ",trace=" + trace)) {
            try (Wire wire = new Wire(debuggee.readPort())) {
                BadInput test = new BadInput(wire);
                test.wrongIds();
                test.wrongTypes();
                test.everyCut();
                test.typedSlotsNeedNoTable();
            }
            /* The connection was dropped at a breakpoint, with no Dispose. */
            Debuggee.checkEqual(List.of(VALUES_OUTPUT, "status 0"), debuggee.finish());
            Debuggee.check(Files.readString(trace).contains("EventRequest.Set 8 2 {CLASS_MATCH \"Subject\"}"), "a readable trace");
        } finally {
            Files.delete(trace);
        }
    }

    static void badStreams() throws Exception {
        try (Debuggee debuggee = new Debuggee(Debuggee.VITRO, "echo", Debuggee.LISTENING + ",suspend=n")) {
            int port = debuggee.readPort();
            Debuggee.checkEqual("ready", debuggee.readLine());
            String loopbackOnly = String.format("0100007F:%04X 00000000:0000 0A", port);
            Debuggee.check(Files.readString(Path.of("/proc/net/tcp")).contains(loopbackOnly), "a loopback listener");
            byte[] unknownFlags = Wire.encode(11, 1, (byte) 0x21, (byte) 1, (byte) 1);
            for (Object header : List.of(10, -1, (256 << 20) + 1, unknownFlags)) {
                try (Socket silent = new Socket(InetAddress.getLoopbackAddress(), port);
                        Socket stranger = new Socket(InetAddress.getLoopbackAddress(), port)) {
                    stranger.getOutputStream().write("GET / HTTP/1.1".getBytes());
                    Debuggee.checkEqual(-1, stranger.getInputStream().read());
                    try (Wire wire = new Wire(port)) {
                        wire.socket.getOutputStream().write(Wire.encode(header));
                        wire.awaitClose();
                    }
                    Debuggee.checkEqual(-1, silent.getInputStream().read());
                }
                port = debuggee.readPort();
            }
            long type;
            try (Wire wire = new Wire(port)) {
                type = wire.findClass("LSubject;");
                wire.ask(2, 1, type);
            }
            try (Wire wire = new Wire(debuggee.readPort())) {
                Debuggee.checkEqual(INVALID_OBJECT, wire.send(2, 1, type).error());
            }
            debuggee.process.getOutputStream().write('x');
            Debuggee.checkEqual(List.of("9", "status 0"), debuggee.finish());
        }
    }

    static void startsWithNoFramesAndHoldsEvents() throws Exception {
        for (String java : List.of(Debuggee.HOTSPOT, Debuggee.VITRO)) {
            try (Debuggee debuggee = new Debuggee(java, "echo", Debuggee.LISTENING); Wire wire = new Wire(debuggee.readPort())) {
                long main = wire.event(90).getLong();
                Debuggee.checkEqual(INVALID_INDEX, wire.send(11, 6, main, 0, 1).error());
                Debuggee.checkEqual(0, wire.ask(11, 6, main, 0, -1).getInt());
                wire.ask(15, 1, (byte) 8, (byte) 0, 1, (byte) 5, "Subject");
                wire.ask(1, 15);
                wire.ask(1, 9);
                Debuggee.checkEqual("ready", debuggee.readLine());
                wire.ask(1, 7);
                Debuggee.check(wire.events.isEmpty(), "no event while they are held");
                wire.ask(1, 16);
                wire.event(8);
            }
        }
    }

    static void refusedPeers() throws Exception {
        try (Debuggee debuggee = new Debuggee(Debuggee.VITRO, "echo", Debuggee.LISTENING + ",allow=127.0.0.2/31");
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), debuggee.readPort())) {
            Debuggee.checkEqual(-1, socket.getInputStream().read());
            Debuggee.check(debuggee.readLine().contains("allow"), "a refusal that names the option");
        }
    }

    static void launchesItsDebugger() throws Exception {
        try (Debuggee debuggee = new Debuggee(Debuggee.VITRO, "values", Debuggee.LISTENING + ",launch='echo a,b'")) {
            String line = debuggee.readLine();
            Debuggee.check(line.startsWith("a,b dt_socket "), "the command's output, not " + line);
            try (Wire wire = new Wire(Integer.parseInt(line.split(" ")[2]))) {
                wire.event(90);
            }
            Debuggee.checkEqual(List.of(VALUES_OUTPUT, "status 0"), debuggee.finish());
        }
    }

    static void badOptions() throws Exception {
        Map<String, String> causes = Map.of(",sever=y", "sever", ",suspend=maybe", "maybe", ",address=70000", "65535",
                ",transport=dt_shmem", "dt_socket", ",allow=everyone", "allow", ",timeout=1,quiet=y", "in time");
        for (Map.Entry<String, String> cause : causes.entrySet()) {
            try (Debuggee debuggee = new Debuggee(Debuggee.VITRO, "values", Debuggee.LISTENING + cause.getKey())) {
                List<String> lines = debuggee.finish();
                Debuggee.check(lines.get(0).contains(cause.getValue()) && !lines.contains("status 0"), cause + " in " + lines);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        badCommands();
        Debuggee.checkEqual(doubtfulOutcomes(Debuggee.HOTSPOT), doubtfulOutcomes(Debuggee.VITRO));
        badStreams();
        startsWithNoFramesAndHoldsEvents();
        refusedPeers();
        launchesItsDebugger();
        badOptions();
    }
}
