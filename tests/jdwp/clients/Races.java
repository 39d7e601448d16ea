import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.*;

/**
 * Requests come and go while three threads run compiled code. Each must report every milestone that is passed
 * between its reply and its clearing, once, and nothing afterwards. JDI would hide the events of a cleared request.
 */
public final class Races {
    private static final byte BREAKPOINT = 2, FIELD_MODIFICATION = 21, METHOD_ENTRY = 40, METHOD_EXIT_WITH_VALUE = 42;
    private static final int LOCATION_SIZE = 25;

    private final Wire wire;
    private final long type, pass, stretch, passed;
    private final List<Long> lanes = new ArrayList<>();
    /** By request and thread: the milestones, or 0 where the event does not say which. */
    private final Map<Integer, Map<Long, List<Integer>>> reported = new HashMap<>();

    private Races(Wire wire) throws IOException {
        this.wire = wire;
        type = wire.findClass("LLanes;");
        pass = wire.member(5, type, "pass");
        stretch = wire.member(5, type, "stretch");
        passed = wire.member(4, type, "passed");
        ByteBuffer all = Wire.skip(wire.ask(13, 2, wire.staticObject(type, "ALL"), 0, 3), 5);
        while (all.hasRemaining()) {
            lanes.add(Wire.skip(all, 1).getLong());
        }
    }

    private int[] progress() throws IOException {
        int[] numbers = new int[lanes.size()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = Wire.skip(wire.ask(9, 2, lanes.get(i), 1, passed), 5).getInt();
        }
        return numbers;
    }

    /** Also waits for the code that has the newest probes, if there is a compiler. */
    private int[] runOn() throws IOException {
        boolean compiles = !System.getenv().getOrDefault("VITRO_OPTIONS", "").contains("-Xint");
        while (compiles && Wire.skip(wire.ask(201, 1, type, stretch), 8).get() != 1) {
            Thread.yield();
        }
        int[] start = progress();
        int[] now = progress();
        for (int i = 0; i < start.length; i++) {
            while (now[i] < start[i] + 4) {
                now = progress();
            }
        }
        return now;
    }

    private int set(byte kind) throws IOException {
        byte[] modifier = kind == BREAKPOINT ? Wire.encode((byte) 7, (byte) 1, type, pass, 0L)
                : kind == FIELD_MODIFICATION ? Wire.encode((byte) 9, type, wire.member(4, type, "milestone"))
                : Wire.encode((byte) 4, type);
        int request = wire.ask(15, 1, kind, (byte) 0, 1, modifier).getInt();
        reported.put(request, new HashMap<>());
        return request;
    }

    private void sortEvents() {
        for (ByteBuffer set; (set = wire.events.poll()) != null;) {
            for (int left = Wire.skip(set, 1).getInt(); left > 0; left--) {
                byte kind = set.get();
                Map<Long, List<Integer>> byThread = reported.get(set.getInt());
                long thread = set.getLong();
                long method = set.getLong(set.position() + 9);
                Wire.skip(set, kind == FIELD_MODIFICATION ? LOCATION_SIZE + 26 : LOCATION_SIZE);
                boolean hasValue = (kind == FIELD_MODIFICATION || kind == METHOD_EXIT_WITH_VALUE) && set.get() == 'I';
                int number = hasValue ? set.getInt() : 0;
                Debuggee.check(byThread != null, "no event of a cleared request");
                if (method == pass) {
                    byThread.computeIfAbsent(thread, absent -> new ArrayList<>()).add(number);
                }
            }
        }
    }

    private final class Trial {
        final byte kind;
        final int[] beforeSet = progress();
        final int request;
        final int[] afterSet;

        Trial(byte kind) throws IOException {
            this.kind = kind;
            request = set(kind);
            afterSet = progress();
        }

        /** The milestone after the last that was read may be under way, and so count on either side. */
        void end() throws IOException {
            int[] beforeClear = progress();
            wire.ask(15, 2, kind, request);
            sortEvents();
            Map<Long, List<Integer>> byThread = reported.remove(request);
            int[] afterClear = progress();
            for (int i = 0; i < lanes.size(); i++) {
                List<Integer> numbers = byThread.getOrDefault(lanes.get(i), List.of());
                int fewest = beforeClear[i] - afterSet[i] - 1;
                int most = afterClear[i] - beforeSet[i] + 1;
                Debuggee.check(fewest <= numbers.size() && numbers.size() <= most,
                        fewest + " to " + most + " events of kind " + kind + ", not " + numbers.size());
                for (int at = 1; at < numbers.size() && numbers.get(0) > 0; at++) {
                    Debuggee.checkEqual(numbers.get(at - 1) + 1, numbers.get(at));
                }
            }
        }
    }

    /** The threads run on at once in the new code, which must have its probes by then. */
    private void swapDuring(byte kind) throws IOException {
        byte[] file = Files.readAllBytes(Debuggee.CLASSES.resolve("jdwp-programs/Lanes.class"));
        Trial trial = new Trial(kind);
        for (int swap = 0; swap < 40; swap++) {
            wire.ask(1, 18, 1, type, file.length, file);
        }
        runOn();
        trial.end();
    }

    public static void main(String[] arguments) throws Exception {
        try (Debuggee debuggee = new Debuggee(Debuggee.VITRO, List.of("Lanes"), Debuggee.LISTENING + ",suspend=n");
                Wire wire = new Wire(debuggee.readPort())) {
            Debuggee.checkEqual("started", debuggee.readLine());
            Races races = new Races(wire);
            byte[] kinds = {BREAKPOINT, FIELD_MODIFICATION, METHOD_ENTRY, METHOD_EXIT_WITH_VALUE};
            Random random = new Random(1);
            List<Trial> open = new ArrayList<>();
            for (int round = 0; round < 80 || !open.isEmpty(); round++) {
                races.runOn();
                if (round < 80 && open.size() <= random.nextInt(3)) {
                    open.add(races.new Trial(kinds[random.nextInt(kinds.length)]));
                } else {
                    open.remove(random.nextInt(open.size())).end();
                }
            }
            races.swapDuring(FIELD_MODIFICATION);
            races.swapDuring(METHOD_EXIT_WITH_VALUE);
            wire.ask(3, 2, races.type, 1, wire.member(4, races.type, "released"), (byte) 1);
            Debuggee.checkEqual(List.of("status 0"), debuggee.finish());
        }
    }
}
