import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.*;

/** What a debugger that only goes forward sees of a history: instructions, the writes to one field, and throws. */
final class Trace {
    private static final byte THREAD_ONLY = 3, CLASS_MATCH = 5, EXCEPTION_ONLY = 8, SKIP = (byte) 202;
    private static final int SHOWN_FRAMES = 6;

    /** What a stop shows. `top` is the innermost frame's last operand, and `text` all the rest. */
    record View(String time, int height, History.Place place, long caller, long top, String text) {}

    /** `className` is null where the trace has the instructions of every class. */
    record Stop(History.Event event, View view, String className, int opcode) {
        boolean is(byte kind) {
            return event.kind() == kind;
        }

        boolean isInstruction() {
            return is(History.BREAKPOINT) || is(History.STEP);
        }
    }

    private final History history;
    private final Map<Long, String> classNames = new HashMap<>();
    private final Map<Long, byte[]> code = new HashMap<>();
    private final List<History.Request> requests = new ArrayList<>();
    final List<Stop> stops = new ArrayList<>();
    final List<byte[][]> catchpoints = new ArrayList<>();
    long watchedClass;

    private Trace(History history) {
        this.history = history;
    }

    /** Every instruction and throw in these classes, from the start to the end. The field is the first class's. */
    static Trace ofClasses(History history, List<String> classes, String field) throws IOException {
        Trace trace = new Trace(history);
        for (String name : classes) {
            byte[][] catchpoint = {matching(name), Wire.encode(EXCEPTION_ONLY, 0L, (byte) 1, (byte) 1)};
            trace.catchpoints.add(catchpoint);
            trace.requests.add(history.request(History.EXCEPTION, catchpoint));
            trace.requests.add(history.request(History.CLASS_PREPARE, matching(name)));
        }
        for (List<History.Event> events; (events = history.moveToSet(false)).get(0).kind() != History.EDGE;) {
            if (events.get(0).kind() != History.CLASS_PREPARE) {
                trace.add(events);
            } else if (trace.breakEverywhere(events.get(0).place().type()).equals(classes.get(0))) {
                trace.watch(events.get(0).place().type(), field);
            }
        }
        return trace.finish();
    }

    /** So many instructions of any class, from that call of the method on, in its thread and those named "racer". */
    static Trace ofSteps(History history, String className, String method, int call, String field, int count) throws IOException {
        Trace trace = new Trace(history);
        long type = history.load(className);
        History.Event first = history.moveOnce(false,
                history.request(History.BREAKPOINT, history.entry(type, method).asModifier(), Wire.encode(SKIP, call - 1)));
        trace.add(List.of(first));
        trace.watch(type, field);
        ByteBuffer all = history.wire.ask(1, 4);
        for (int left = all.getInt(); left > 0; left--) {
            long thread = all.getLong();
            if (thread == first.thread() || Wire.string(history.wire.ask(11, 1, thread)).equals("racer")) {
                trace.requests.add(history.step(thread, History.INSTRUCTION, History.INTO));
            }
        }
        while (trace.stops.size() < count || !trace.stops.get(trace.stops.size() - 1).isInstruction()) {
            trace.add(history.moveToSet(false));
        }
        return trace.finish();
    }

    static byte[] matching(String className) throws IOException {
        return Wire.encode(CLASS_MATCH, className == null ? "*" : className);
    }

    static byte[] inThread(long thread) throws IOException {
        return Wire.encode(THREAD_ONLY, thread);
    }

    private void watch(long type, String field) throws IOException {
        watchedClass = type;
        requests.add(history.watchWrites(type, field));
    }

    private byte[] codeOf(long type, long method) throws IOException {
        if (!code.containsKey(method)) {
            ByteBuffer body = history.wire.ask(6, 3, type, method);
            code.put(method, new byte[body.getInt()]);
            body.get(code.get(method));
        }
        return code.get(method);
    }

    /** Returns the class's name. The VM refuses an offset within an instruction. */
    private String breakEverywhere(long type) throws IOException {
        for (long method : members(history, 5, type, 0)) {
            for (int offset = 0; offset < codeOf(type, method).length; offset++) {
                history.wire.send(15, 1, History.BREAKPOINT, (byte) 2, 1, new History.Place(type, method, offset).asModifier());
            }
        }
        String signature = Wire.string(history.wire.ask(2, 1, type));
        classNames.put(type, signature.substring(1, signature.length() - 1).replace('/', '.'));
        return classNames.get(type);
    }

    private void add(List<History.Event> events) throws IOException {
        View view = look(history, events.get(0).thread());
        History.Place place = view.place();
        int opcode = place.offset() < 0 ? -1 : codeOf(place.type(), place.method())[(int) place.offset()] & 0xff;
        events.forEach(event -> stops.add(new Stop(event, view, classNames.get(place.type()), opcode)));
    }

    private Trace finish() throws IOException {
        for (History.Request request : requests) {
            history.clear(request);
        }
        history.wire.ask(15, 3);
        return this;
    }

    // ---- Looking ----

    /** The ids of a class's fields (command 4) or methods (command 5) that have these modifiers. */
    private static List<Long> members(History history, int command, long type, int modifiers) throws IOException {
        List<Long> ids = new ArrayList<>();
        ByteBuffer body = history.wire.ask(2, command, type);
        for (int left = body.getInt(); left > 0; left--) {
            long id = body.getLong();
            Wire.string(body);
            Wire.string(body);
            if ((body.getInt() & modifiers) == modifiers) {
                ids.add(id);
            }
        }
        return ids;
    }

    private static List<String> values(ByteBuffer body) {
        List<String> values = new ArrayList<>();
        for (int left = body.getInt(); left > 0; left--) {
            values.add((char) body.get(body.position()) + Long.toString(History.readValue(body)));
        }
        return values;
    }

    /** The static fields of the frame's class, and all its fields if the frame has a receiver. */
    private static List<String> fieldsAround(History history, long thread, long frame, long type) throws IOException {
        Wire.Reply self = history.wire.send(16, 3, thread, frame);
        long receiver = self.error() == 0 ? History.readValue(self.body()) : 0;
        List<Long> fields = members(history, 4, type, receiver == 0 ? Modifier.STATIC : 0);
        byte[] list = Wire.encode(fields.size(), Wire.encode(fields.toArray()));
        return values(receiver == 0 ? history.wire.ask(2, 6, type, list) : history.wire.ask(9, 2, receiver, list));
    }

    /** Each thread's name, status, depth and two innermost places, by its id. */
    private static Map<Long, String> allStacks(History history) throws IOException {
        record Listed(long thread, String state, int stack) {}
        ByteBuffer body = history.wire.ask(200, 20, 2, 100);
        List<Listed> threads = new ArrayList<>();
        for (int left = body.getInt(); left > 0; left--) {
            threads.add(new Listed(body.getLong(), Wire.string(body) + " " + Wire.skip(body, 9).getInt(), body.getInt()));
            body.getInt();
        }
        List<String> stacks = new ArrayList<>();
        for (int left = body.getInt(); left > 0; left--) {
            String stack = " " + body.getInt();
            for (int places = body.getInt(); places > 0; places--) {
                stack += History.Place.read(body);
            }
            stacks.add(stack);
        }
        Map<Long, String> all = new TreeMap<>();
        threads.forEach(listed -> all.put(listed.thread(), listed.state() + stacks.get(listed.stack())));
        return all;
    }

    /** The time, the thread's innermost frames with their slots and operands, the fields at hand, and where every thread stands. */
    static View look(History history, long thread) throws IOException {
        StringBuilder text = new StringBuilder();
        ByteBuffer frames = history.wire.ask(200, 3, thread, 0, SHOWN_FRAMES);
        List<History.Place> places = new ArrayList<>();
        long top = 0;
        for (int left = frames.getInt(); left > 0; left--) {
            long frame = frames.getLong();
            History.Place place = History.Place.read(frames);
            List<String> slots = values(frames), operands = values(frames);
            if (places.isEmpty()) {
                top = operands.isEmpty() ? 0 : Long.parseLong(operands.get(operands.size() - 1).substring(1));
                text.append(fieldsAround(history, thread, frame, place.type())).append('\n');
            }
            places.add(place);
            text.append(place).append(slots).append(operands).append('\n');
        }
        text.append(allStacks(history));
        return new View(history.now(), history.wire.ask(11, 7, thread).getInt(), places.get(0),
                places.size() > 1 ? places.get(1).method() : 0, top, text.toString());
    }
}
