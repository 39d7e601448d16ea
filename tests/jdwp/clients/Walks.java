import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.function.IntPredicate;

/**
 * Walks SUBJECT MOVES MODE...: traces a recorded run going only forward, and then walks through it at random in both directions,
 * once in each mode. A mode is a list of options for a new replay, or `live` for the session that made the trace, while it records. The
 * trace predicts where each move ends, and all that it shows there. -Dseed chooses the schedule and the walk.
 */
public final class Walks {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int NEW = 0xbb;
    /** A step interprets what it passes over, so the walk takes none that goes further. */
    private static final long LONGEST_STEP_TICKS = 20_000;
    private static final int TRACED_STEPS = 1200;
    private static final int NONE = -1;

    private final Random random;
    private final Trace trace;
    private final String field;
    private final List<Trace.Stop> stops;
    private final History history;
    private final Map<String, Integer> tally = new TreeMap<>();
    private final Deque<String> lastMoves = new ArrayDeque<>();
    private int here;

    private Walks(Trace trace, String field, History history, String mode) {
        this.random = new Random(SEED ^ mode.hashCode());
        this.trace = trace;
        this.field = field;
        this.stops = trace.stops;
        this.history = history;
    }

    // ---- Predicting ----

    private int search(int from, boolean backward, IntPredicate wanted) {
        int step = backward ? -1 : 1;
        for (int index = from + step; index >= 0 && index < stops.size(); index += step) {
            if (wanted.test(index)) {
                return index;
            }
        }
        return NONE;
    }

    private boolean isInstructionOf(long thread, int index) {
        return stops.get(index).isInstruction() && stops.get(index).event().thread() == thread;
    }

    /** The instruction that makes a write comes before the write's event. */
    private int writerOf(int write) {
        return search(write, true, index -> isInstructionOf(stops.get(write).event().thread(), index));
    }

    private int randomInstruction() {
        int index = random.nextInt(stops.size());
        return stops.get(index).isInstruction() ? index : randomInstruction();
    }

    private long tickOf(int index) {
        return Long.parseLong(stops.get(index).view().time().split("\\D")[0]);
    }

    // ---- Checking ----

    private void note(String move, int target) {
        tally.merge(move, 1, Integer::sum);
        lastMoves.add(move + " from " + stops.get(here).view().time() + " to " + stops.get(target).view().time());
        if (lastMoves.size() > 5) {
            lastMoves.remove();
        }
    }

    /** A write's event and the next instruction's are one stop if they have one time. */
    private void expectToBeAt(int target) throws IOException {
        Trace.Stop stop = stops.get(target);
        Debuggee.checkEqual(stop.view().time(), history.now());
        Debuggee.checkEqual(stop.view(), Trace.look(history, stop.event().thread()));
        boolean isShared = stop.is(History.WATCH) && stops.get(target + 1).view().equals(stop.view());
        here = isShared ? target + 1 : target;
    }

    private History.Event runWith(boolean backward, List<History.Request> requests) throws IOException {
        History.Event event = history.move(backward);
        for (History.Request request : requests) {
            history.clear(request);
        }
        return event;
    }

    private void expectEvent(int target, History.Event event) throws IOException {
        History.Event traced = stops.get(target).event();
        Debuggee.checkEqual(List.of(traced.thread(), traced.place()), List.of(event.thread(), event.place()));
        expectToBeAt(target);
    }

    private History.Request watch() throws IOException {
        return history.watchWrites(trace.watchedClass, field);
    }

    private static String named(String move, boolean backward) {
        return backward ? "reverse " + move : move;
    }

    // ---- Moves. One that the trace cannot predict from here does nothing. ----

    private void jump() throws IOException {
        int target = randomInstruction();
        note("goto", target);
        history.goTo(stops.get(target).view().time());
        expectToBeAt(target);
    }

    /** A trace by steps has not seen the other threads, so there the breakpoints are for one. */
    private void toBreakpoint(boolean backward) throws IOException {
        Trace.Stop chosen = stops.get(randomInstruction());
        Set<History.Place> places = new LinkedHashSet<>(List.of(chosen.view().place(), stops.get(randomInstruction()).view().place()));
        long thread = chosen.className() == null || random.nextBoolean() ? chosen.event().thread() : 0;
        int target = search(here, backward, index -> stops.get(index).isInstruction()
                && places.contains(stops.get(index).view().place()) && (thread == 0 || stops.get(index).event().thread() == thread));
        if (target != NONE) {
            note(named("continue", backward), target);
            List<History.Request> requests = new ArrayList<>();
            for (History.Place place : places) {
                requests.add(history.request(History.BREAKPOINT, place.asModifier(), thread == 0 ? Trace.matching(null) : Trace.inThread(thread)));
            }
            expectEvent(target, runWith(backward, requests));
        }
    }

    private void toWrite(boolean backward) throws IOException {
        int write = search(backward ? here + 1 : here, backward, index -> stops.get(index).is(History.WATCH));
        if (write != NONE) {
            int target = backward ? writerOf(write) : write;
            note(named("watch", backward), target);
            History.Event event = runWith(backward, List.of(watch()));
            Debuggee.checkEqual(stops.get(write).event().detail(), event.detail());
            expectEvent(target, event);
        }
    }

    private void toThrow(boolean backward) throws IOException {
        int target = search(here, backward, index -> stops.get(index).is(History.EXCEPTION));
        if (target != NONE) {
            note(named("catch", backward), target);
            List<History.Request> requests = new ArrayList<>();
            for (byte[][] catchpoint : trace.catchpoints) {
                requests.add(history.request(History.EXCEPTION, catchpoint));
            }
            History.Event event = runWith(backward, requests);
            Debuggee.checkEqual(stops.get(target).event().detail(), event.detail());
            expectEvent(target, event);
        }
    }

    /** Where a step by instruction ends, if that is in this frame, its caller or, stepping into, anywhere in the class. */
    private int stepTarget(boolean backward, int depth) {
        Trace.Stop from = stops.get(here);
        int highest = depth == History.INTO ? Integer.MAX_VALUE : from.view().height() - (depth == History.OUT ? 1 : 0);
        int target = search(here, backward, index -> isInstructionOf(from.event().thread(), index)
                && Objects.equals(stops.get(index).className(), from.className()) && stops.get(index).view().height() <= highest);
        if (target == NONE || !from.isInstruction() || Math.abs(tickOf(target) - tickOf(here)) > LONGEST_STEP_TICKS && depth == History.INTO) {
            return NONE;
        }
        Trace.View to = stops.get(target).view();
        boolean isCaller = to.height() == from.view().height() - 1 && to.place().method() == from.view().caller();
        boolean isSameFrame = to.height() == from.view().height() && (backward ? from.view() : to).place().offset() > 0;
        return depth == History.INTO || isCaller || isSameFrame ? target : NONE;
    }

    private History.Event takeStep(boolean backward, int size, int depth) throws IOException {
        Trace.Stop from = stops.get(here);
        return runWith(backward, List.of(history.request(History.STEP,
                Wire.encode((byte) 10, from.event().thread(), size, depth), Trace.matching(from.className()))));
    }

    private void step(boolean backward, int depth) throws IOException {
        int target = stepTarget(backward, depth);
        if (target != NONE) {
            note(named(List.of("stepi", "nexti", "finish").get(depth), backward), target);
            expectEvent(target, takeStep(backward, History.INSTRUCTION, depth));
        }
    }

    /** The trace has no lines, so it tells only that the step ends at an earlier instruction of the thread, and what that shows. */
    private void stepBackALine() throws IOException {
        int nearest = stepTarget(true, History.OVER);
        if (nearest != NONE && stops.get(here).className() != null && stops.get(nearest).view().height() == stops.get(here).view().height()) {
            long thread = takeStep(true, History.LINE, History.OVER).thread();
            String time = history.now();
            int target = search(nearest + 1, true, index -> isInstructionOf(thread, index) && stops.get(index).view().time().equals(time));
            Debuggee.check(target != NONE, "an earlier instruction at " + time);
            note("reverse next", target);
            expectToBeAt(target);
        }
    }

    /** The instruction after a `new` has the object as its last operand. One that first loads its class allocates later than the trace shows. */
    private void toOrigin() throws IOException {
        int target = search(here, true, index -> stops.get(index).isInstruction() && stops.get(index).opcode() == NEW && random.nextInt(4) == 0);
        int next = target == NONE ? NONE : search(target, false, index -> isInstructionOf(stops.get(target).event().thread(), index));
        if (next != NONE && next <= here && tickOf(next) == tickOf(target)) {
            note("origin", target);
            history.wire.ask(History.SET, History.ORIGIN, stops.get(next).view().top());
            expectToBeAt(target);
        }
    }

    /** The call sees this moment, unless it needs a class that a preempted thread is loading. The moves after it check that it has left no mark. */
    private void meddle() throws IOException {
        Wire.Reply classes = history.wire.send(1, 2, "LUntraced;");
        int write = search(here + 1, true, index -> stops.get(index).is(History.WATCH));
        if (classes.body().getInt() > 0 && write != NONE && !lastMoves.getLast().startsWith("call")) {
            note("call", here);
            long type = Wire.skip(classes.body(), 1).getLong();
            long thread = stops.get(here).event().thread();
            ByteBuffer result = history.wire.ask(3, 3, type, thread, history.wire.member(5, type, "meddle"), 0, 1);
            long found = History.readValue(result), thrown = History.readValue(result);
            if (thrown == 0) {
                Debuggee.checkEqual(stops.get(write).event().detail().get(1), found);
            } else {
                long thrownType = Wire.skip(history.wire.ask(9, 1, thrown), 1).getLong();
                Debuggee.checkEqual("Ljava/lang/InternalError;", Wire.string(history.wire.ask(2, 1, thrownType)));
            }
        }
    }

    private void move() throws IOException {
        boolean backward = random.nextBoolean();
        switch (random.nextInt(12)) {
            case 0 -> jump();
            case 1 -> toBreakpoint(backward);
            case 2 -> toWrite(backward);
            case 3 -> toThrow(backward);
            case 4, 5 -> step(backward, History.INTO);
            case 6, 7 -> step(backward, History.OVER);
            case 8 -> step(backward, History.OUT);
            case 9 -> stepBackALine();
            case 10 -> toOrigin();
            default -> meddle();
        }
    }

    /** Going back from the trace's end meets each of its writes once, and a survey lists the same. */
    private void unwindWrites() throws IOException {
        int last = search(stops.size(), true, index -> stops.get(index).isInstruction());
        history.goTo(stops.get(last).view().time());
        History.Request watch = watch();
        List<String> writes = new ArrayList<>();
        for (int write = last; (write = search(write, true, index -> stops.get(index).is(History.WATCH))) != NONE;) {
            note("reverse watch", writerOf(write));
            Debuggee.checkEqual(stops.get(write).event().detail(), history.move(true).detail());
            expectToBeAt(writerOf(write));
            writes.add(0, history.now() + stops.get(write).event().detail());
        }
        ByteBuffer body = Wire.skip(history.wire.ask(History.SET, History.SURVEY, watch.id(), 100_000), 8);
        List<String> surveyed = new ArrayList<>();
        for (int left = body.getInt(); left > 0; left--) {
            surveyed.add(Wire.string(body) + History.readEvent(Wire.skip(body, 4)).detail());
        }
        Debuggee.check(!writes.isEmpty() && Collections.indexOfSubList(surveyed, writes) >= 0, "a survey with " + writes);
    }

    private void walk(int moves) throws IOException {
        try {
            jump();
            while (tally.values().stream().mapToInt(Integer::intValue).sum() < moves) {
                move();
            }
            unwindWrites();
        } catch (AssertionError | IOException e) {
            throw new AssertionError("after " + String.join("\n  and ", lastMoves), e);
        }
        System.out.println(stops.size() + " stops traced; moves: " + tally);
    }

    // ---- Subjects ----

    private interface Tracer {
        Trace trace(History history, String field) throws IOException;
    }

    private record Subject(List<String> program, String field, Tracer tracer) {}

    private static Subject subject(String name, Path folder) throws IOException {
        String javac = "com.sun.tools.javac.";
        Path source = Files.writeString(folder.resolve("Sample.java"), "class Sample { int twice(int n) { int sum = n + n; return sum; } }");
        List<String> compiling = List.of(javac + "Main", "-proc:none", source.toString());
        return switch (name) {
            case "platform", "virtual" -> new Subject(List.of("Racers", name, "0"), "count",
                    (history, field) -> Trace.ofClasses(history, List.of("Racers", "Cell"), field));
            case "hot" -> new Subject(List.of("Racers", "platform", "20000"), "count",
                    (history, field) -> Trace.ofSteps(history, "Racers", "race", 1, field, TRACED_STEPS));
            case "javac" -> new Subject(compiling, "token", (history, field) -> Trace.ofClasses(history,
                    List.of(javac + "parser.Scanner", javac + "comp.Todo", javac + "jvm.Items$LocalItem"), field));
            case "parser" -> new Subject(compiling, "mode",
                    (history, field) -> Trace.ofSteps(history, javac + "parser.JavacParser", "blockStatement", 1, field, TRACED_STEPS));
            default -> throw new IllegalArgumentException(name);
        };
    }

    public static void main(String[] arguments) throws Exception {
        List<String> modes = List.of(arguments).subList(2, arguments.length);
        Path folder = Files.createTempDirectory("walks");
        Subject subject = subject(arguments[0], folder);
        try (History first = new History(modes.contains("live"), subject.program(), List.of("-XX:+RecordChaos", "-XX:RecordSeed=" + SEED))) {
            Trace trace = subject.tracer().trace(first, subject.field());
            for (String mode : modes) {
                try (History other = mode.equals("live") ? null : new History(first, mode.split(","))) {
                    new Walks(trace, subject.field(), other == null ? first : other, mode).walk(Integer.parseInt(arguments[1]));
                } catch (AssertionError e) {
                    Path kept = Files.createTempFile(Path.of(System.getenv("BUILD"), "tests"), "walk", ".vrec");
                    Files.copy(first.folder.resolve("run.vrec"), kept, StandardCopyOption.REPLACE_EXISTING);
                    throw new AssertionError("in mode " + mode + " of " + kept, e);
                }
            }
        } finally {
            History.delete(folder);
        }
    }
}
