import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A recorded run, replayed or live, and a client of its vendor commands. */
final class History implements AutoCloseable {
    static final int SET = 203, NOW = 1, DIRECTION = 2, GOTO = 3, ORIGIN = 4, SURVEY = 5, OUTPUT = 6;
    static final byte STEP = 1, BREAKPOINT = 2, EXCEPTION = 4, CLASS_PREPARE = 8, VM_START = 90, VM_DEATH = 99;
    static final byte WATCH = (byte) 202, PROGRESS = (byte) 203, EDGE = (byte) 207;
    static final int INSTRUCTION = 0, LINE = 1, INTO = 0, OVER = 1, OUT = 2;

    record Place(long type, long method, long offset) {
        static Place read(ByteBuffer body) {
            return new Place(Wire.skip(body, 1).getLong(), body.getLong(), body.getLong());
        }

        byte[] asModifier() throws IOException {
            return Wire.encode((byte) 7, (byte) 1, type, method, offset);
        }
    }

    /** `detail` has a watch's old and new value, and an edge's kind and status. */
    record Event(byte kind, int request, long thread, Place place, List<Long> detail) {}

    record Request(byte kind, int id) {}

    final Path folder = Files.createTempDirectory("history");
    final Debuggee debuggee;
    final Wire wire;

    /** `recording` has the options for the run that is recorded, and `debugging` those for the one with the debugger. */
    History(boolean isLive, List<String> program, List<String> recording, String... debugging) throws Exception {
        this(folder -> start(folder, isLive, program, recording, debugging));
    }

    /** Another replay of the same run. */
    History(History other, String... debugging) throws Exception {
        this(folder -> start(other.folder, false, List.of(), List.of(), debugging));
    }

    private interface Starter {
        Debuggee start(Path folder) throws Exception;
    }

    private History(Starter starter) throws Exception {
        debuggee = starter.start(folder);
        wire = new Wire(debuggee.readPort());
        wire.event(VM_START);
        wire.ask(200, 1);
    }

    static Debuggee start(Path folder, boolean isLive, List<String> program, List<String> recording, String... debugging)
            throws Exception {
        Path file = folder.resolve("run.vrec");
        List<String> options = new ArrayList<>(recording);
        options.add("-XX:Record=" + file);
        if (!isLive && !Files.exists(file)) {
            try (Debuggee recorded = new Debuggee(Debuggee.VITRO, program, options.toArray(String[]::new))) {
                recorded.finish();
            }
        }
        if (!isLive) {
            options = new ArrayList<>(List.of("-XX:Replay=" + file));
        }
        options.addAll(List.of(debugging));
        options.add(Debuggee.LISTENING);
        return new Debuggee(Debuggee.VITRO, isLive ? program : List.of(), options.toArray(String[]::new));
    }

    String now() throws IOException {
        return Wire.string(wire.ask(SET, NOW));
    }

    void goTo(String time) throws IOException {
        wire.ask(SET, GOTO, time);
    }

    Request request(byte kind, byte[]... modifiers) throws IOException {
        return new Request(kind, wire.ask(15, 1, kind, (byte) 2, modifiers.length, Wire.encode((Object[]) modifiers)).getInt());
    }

    Request step(long thread, int size, int depth) throws IOException {
        return request(STEP, Wire.encode((byte) 10, thread, size, depth));
    }

    Request watchWrites(long type, String field) throws IOException {
        return request(WATCH, Wire.encode((byte) 9, type, wire.member(4, type, field)), Wire.encode((byte) 203, (byte) 2));
    }

    void clear(Request request) throws IOException {
        wire.ask(15, 2, request.kind(), request.id());
    }

    /** A tagged value's bits. */
    static long readValue(ByteBuffer body) {
        return switch (body.get()) {
            case 'V', '-', '^', 'x' -> 0;
            case 'Z', 'B' -> body.get();
            case 'C', 'S' -> body.getShort();
            case 'I', 'F', 'r' -> body.getInt();
            default -> body.getLong();
        };
    }

    static Event readEvent(ByteBuffer body) {
        byte kind = body.get();
        if (kind == CLASS_PREPARE) {
            Event event = new Event(kind, body.getInt(), body.getLong(), new Place(Wire.skip(body, 1).getLong(), 0, 0), List.of());
            Wire.string(body);
            body.getInt();
            return event;
        }
        Event event = new Event(kind, body.getInt(), body.getLong(), Place.read(body), new ArrayList<>());
        if (kind == WATCH) {
            Wire.skip(body, 10);
            event.detail().addAll(List.of(readValue(body), readValue(body)));
        } else if (kind == EXCEPTION) {
            event.detail().add(readValue(body));
            Place.read(body);
        } else if (kind == EDGE) {
            event.detail().addAll(List.of((long) body.get(), (long) body.getInt()));
            Wire.string(body);
        }
        return event;
    }

    /** Resumes, and returns the next event set. */
    List<Event> moveToSet(boolean backward) throws IOException {
        wire.ask(SET, DIRECTION, (byte) (backward ? 1 : 0));
        wire.ask(1, 9);
        ByteBuffer set = Wire.skip(wire.eventSet(), 1);
        List<Event> events = new ArrayList<>();
        for (int left = set.getInt(); left > 0; left--) {
            events.add(readEvent(set));
        }
        return events;
    }

    /** The last event of that set. */
    Event move(boolean backward) throws IOException {
        List<Event> events = moveToSet(backward);
        return events.get(events.size() - 1);
    }

    Event moveOnce(boolean backward, Request request) throws IOException {
        Event event = move(backward);
        clear(request);
        return event;
    }

    /** Runs until the class is prepared, and returns it. */
    long load(String name) throws IOException {
        Request request = request(CLASS_PREPARE, Wire.encode((byte) 5, name));
        wire.ask(1, 9);
        long type = Wire.skip(wire.event(CLASS_PREPARE), 9).getLong();
        clear(request);
        return type;
    }

    Place entry(long type, String method) throws IOException {
        return new Place(type, wire.member(5, type, method), 0);
    }

    static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
    }

    @Override
    public void close() throws IOException {
        wire.close();
        debuggee.close();
        delete(folder);
    }
}
