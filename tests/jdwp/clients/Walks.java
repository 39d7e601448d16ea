import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Predicate;

/**
 * Traces part of a run forward, by instruction, and then walks through it at random in both directions. Every stop must be the
 * one that the trace predicts, and show the same frames, slots, operands and ids. -Dseed and -Dmoves change the walk.
 */
public final class Walks {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int MOVES = Integer.getInteger("moves", 60);
    private static final int TRACED = Integer.getInteger("traced", 1200);

    /** The trace starts at that call of a method of the class, one of whose fields is watched. */
    private record Subject(List<String> program, String type, String method, int call, String field) {}

    /** `write` has the old and the new value, if this instruction writes the watched field. */
    private record Stop(String time, long thread, History.Place place, int height, List<ByteBuffer> frames, List<Long> write) {}

    private final History history;
    private final Subject subject;
    private final Random random = new Random(SEED);
    private final List<Long> threads = new ArrayList<>();
    private final List<Stop> trace = new ArrayList<>();
    private long type;
    private int at;

    private Walks(History history, Subject subject) {
        this.history = history;
        this.subject = subject;
    }

    private Stop look(long thread, History.Place place) throws IOException {
        List<ByteBuffer> frames = new ArrayList<>();
        for (long each : threads) {
            frames.add(history.wire.ask(200, 3, each, 0, -1));
        }
        return new Stop(history.now(), thread, place, history.wire.ask(11, 7, thread).getInt(), frames, new ArrayList<>());
    }

    private void findThreads(long first) throws IOException {
        threads.add(first);
        ByteBuffer all = history.wire.ask(1, 4);
        for (int left = all.getInt(); left > 0; left--) {
            long thread = all.getLong();
            if (Wire.string(history.wire.ask(11, 1, thread)).startsWith("worker")) {
                threads.add(thread);
            }
        }
    }

    private void traceForward() throws IOException {
        type = history.load(subject.type());
        History.Event first = history.moveOnce(false, history.request(History.BREAKPOINT,
                history.entry(type, subject.method()).asModifier(), Wire.encode((byte) 202, subject.call() - 1)));
        findThreads(first.thread());
        trace.add(look(first.thread(), first.place()));
        List<History.Request> requests = new ArrayList<>(List.of(history.watchWrites(type, subject.field())));
        for (long thread : threads) {
            requests.add(history.step(thread, History.INSTRUCTION, History.INTO));
        }
        while (trace.size() < TRACED) {
            History.Event event = history.move(false);
            if (event.kind() == History.WATCH) {
                trace.get(before(trace.size(), stop -> stop.thread() == event.thread())).write().addAll(event.detail());
            } else {
                trace.add(look(event.thread(), event.place()));
            }
        }
        for (History.Request request : requests) {
            history.clear(request);
        }
        at = trace.size() - 1;
    }

    /** These two give -1 if the trace has no such stop. */
    private int before(int start, Predicate<Stop> matches) {
        int index = start - 1;
        while (index >= 0 && !matches.test(trace.get(index))) {
            index--;
        }
        return index;
    }

    private int after(int start, Predicate<Stop> matches) {
        int index = start + 1;
        while (index < trace.size() && !matches.test(trace.get(index))) {
            index++;
        }
        return index < trace.size() ? index : -1;
    }

    private void checkAt(int index, String move, History.Event event) throws IOException {
        Stop expected = trace.get(index);
        Stop actual = look(expected.thread(), expected.place());
        String context = " after " + move + " from " + trace.get(at).time() + " with seed " + SEED;
        Debuggee.check(expected.time().equals(actual.time()), expected.time() + ", got " + actual.time() + context);
        Debuggee.check(event == null || event.thread() == expected.thread() && event.place().equals(expected.place()),
                expected.place() + ", got " + event + context);
        Debuggee.check(expected.frames().equals(actual.frames()), "the trace's frames at " + expected.time() + context);
        at = index;
    }

    private void step(boolean backward, int depth) throws IOException {
        Stop here = trace.get(at);
        int highest = depth == History.INTO ? Integer.MAX_VALUE : depth == History.OVER ? here.height() : here.height() - 1;
        Predicate<Stop> ends = stop -> stop.thread() == here.thread() && stop.height() <= highest;
        int goal = backward ? before(at, ends) : after(at, ends);
        if (goal >= 0) {
            checkAt(goal, (backward ? "reverse" : "forward") + " step " + depth,
                    history.moveOnce(backward, history.step(here.thread(), History.INSTRUCTION, depth)));
        }
    }

    private void runToBreakpoint(boolean backward) throws IOException {
        Stop chosen = trace.get(random.nextInt(trace.size()));
        Predicate<Stop> hits = stop -> stop.place().equals(chosen.place()) && stop.thread() == chosen.thread();
        int goal = backward ? before(at, hits) : after(at, hits);
        if (goal >= 0) {
            checkAt(goal, backward ? "reverse continue" : "continue", history.moveOnce(backward,
                    history.request(History.BREAKPOINT, chosen.place().asModifier(), Wire.encode((byte) 3, chosen.thread()))));
        }
    }

    private void runBackToWrite() throws IOException {
        int goal = before(at, stop -> !stop.write().isEmpty());
        if (goal >= 0) {
            History.Event event = history.moveOnce(true, history.watchWrites(type, subject.field()));
            checkAt(goal, "a reverse watchpoint", event);
            Debuggee.checkEqual(trace.get(goal).write(), event.detail());
        }
    }

    private void jump() throws IOException {
        int goal = random.nextInt(trace.size());
        history.goTo(trace.get(goal).time());
        checkAt(goal, "goto", null);
    }

    /** The next move must drop what this allocates. */
    private void leaveRecord() throws IOException {
        long text = history.wire.ask(1, 11, "off the record").getLong();
        Debuggee.checkEqual("off the record", Wire.string(history.wire.ask(10, 1, text)));
    }

    private void walk() throws IOException {
        for (int move = 0; move < MOVES; move++) {
            switch (random.nextInt(10)) {
                case 0, 1, 2 -> step(true, random.nextInt(3));
                case 3 -> step(false, History.INTO);
                case 4 -> runToBreakpoint(true);
                case 5 -> runToBreakpoint(false);
                case 6 -> runBackToWrite();
                case 7 -> leaveRecord();
                default -> jump();
            }
        }
    }

    private void checkSurvey() throws IOException {
        List<String> expected = new ArrayList<>();
        trace.stream().filter(stop -> !stop.write().isEmpty()).forEach(stop -> expected.add(stop.time() + stop.write()));
        ByteBuffer body = Wire.skip(history.wire.ask(History.SET, History.SURVEY, history.watchWrites(type, subject.field()).id(), 100_000), 8);
        List<String> surveyed = new ArrayList<>();
        for (int left = body.getInt(); left > 0; left--) {
            surveyed.add(Wire.string(body) + History.readEvent(Wire.skip(body, 4)).detail());
        }
        Debuggee.check(!expected.isEmpty() && Collections.indexOfSubList(surveyed, expected) >= 0, "a survey with " + expected);
    }

    private static void run(Subject subject, boolean isLive) throws Exception {
        List<String> chaos = List.of("-XX:+RecordChaos", "-XX:RecordSeed=" + SEED);
        try (History history = new History(isLive, subject.program(), chaos)) {
            Walks walks = new Walks(history, subject);
            walks.traceForward();
            walks.walk();
            walks.checkSurvey();
        }
    }

    /** Each argument is a subject, a comma, and `live` or `saved`. */
    public static void main(String[] arguments) throws Exception {
        Path classes = Files.createTempDirectory("classes");
        Map<String, Subject> subjects = Map.of(
                "threads", new Subject(List.of("Wander"), "Wander", "begin", 1, "total"),
                "javac", new Subject(List.of("com.sun.tools.javac.Main", "-d", classes.toString(), Debuggee.SOURCES + "/Wander.java"),
                        "com.sun.tools.javac.parser.JavacParser", "blockStatement", 20, "token"));
        try {
            for (String argument : arguments) {
                String[] parts = argument.split(",");
                run(subjects.get(parts[0]), parts[1].equals("live"));
            }
        } finally {
            History.delete(classes);
        }
    }
}
