import java.nio.file.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** What ten times the breakpoints, stack or heap costs. In proportion, a ratio is at most 10. */
final class Growth {
    static final int FILES = 100, LINES = 100, FIRST_LINE = 2;

    /** A step without a title only prepares the next. */
    record Step(String title, String lines) {
        Step(String command) {
            this(command, command);
        }
    }

    record Session(List<String> program, List<Step> steps) {}

    static void report() throws Exception {
        generateProgram();
        compare("Breakpoints", 1_000, Growth::breakpoints);
        compare("Frames", 20_000, Growth::stack);
        compare("Accounts, of 7 objects each", 30_000, Growth::heap);
    }

    /** Main loads every class, and then calls one a million times past all of its breakpoints. */
    static void generateProgram() throws Exception {
        Path folder = Files.createDirectories(Path.of("many"));
        List<String> javac = new ArrayList<>(List.of("-g", "-d", "many", "many/Main.java"));
        String calls = IntStream.range(0, FILES).mapToObj(i -> "Part" + i + ".f(0);").collect(Collectors.joining());
        Files.writeString(folder.resolve("Main.java"), "class Main { static void mark() {} "
            + "public static void main(String[] a) {" + calls + "mark(); for (int i = 0; i < 1000000; i++) Part0.f(0); mark();"
            + "for (int i = 0; i < " + FILES + "; i++) all(); mark(); } static void all() {" + calls.replace("(0)", "(1)") + "}}");
        for (int i = 0; i < FILES; i++) {
            Files.writeString(folder.resolve("Part" + i + ".java"), "class Part" + i
                + " { static int f(int n) { if (n == 0) return 0;\n" + "n += 3;\n".repeat(LINES) + "return n; }}\n");
            javac.add("many/Part" + i + ".java");
        }
        if (javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)) != 0) {
            throw new IllegalStateException("the generated program does not compile");
        }
    }

    static Session breakpoints(int count) {
        String set = IntStream.range(0, count)
            .mapToObj(i -> "break Part" + i % FILES + ".java:" + (FIRST_LINE + i / FILES * (FILES * LINES / count)) + " if n < 0")
            .collect(Collectors.joining("\n"));
        return new Session(List.of("-cp", "many", "Main"), List.of(
            new Step("break, before the run", set), new Step("info breakpoints, pending", "info breakpoints"),
            new Step(null, "break Main.mark"), new Step("run, until all are placed", "run"),
            new Step("continue, past none", "continue"), new Step("continue, past each 100 times", "continue"),
            new Step("info breakpoints"), new Step("disassemble Part0.f"), new Step("disable"), new Step("enable"),
            new Step("delete"), new Step("break, in loaded classes", set), new Step("stepi"), new Step("kill")));
    }

    static Session stack(int depth) {
        return subject(List.of("-Xss64m"), 10, depth, "backtrace", "backtrace -5", "frame -1", "info frame", "frame 0",
            "next", "step", "finish", "watch young", "continue", "info threads", "info locks", "info overflow",
            "dump {dump}", "kill", "core-file {dump}", "backtrace", "frame -1");
    }

    static Session heap(int accounts) {
        return subject(List.of("-Xmx1g"), accounts, 1, "print map", "heap histogram", "heap histogram live",
            "heap objects all String", "heap referrers last", "heap path last", "heap mark", "heap diff", "gc minor",
            "gc full", "heap export {dump}.hprof", "dump /full {dump}", "kill", "core-file {dump}", "print map",
            "heap histogram", "heap path last");
    }

    static Session subject(List<String> options, int accounts, int depth, String... commands) {
        List<String> program = new ArrayList<>(options);
        program.addAll(List.of("-cp", "classes", "Subject", "" + accounts, "" + depth, "1"));
        List<Step> steps = new ArrayList<>(List.of(new Step(null, "tbreak Subject.work"), new Step(null, "run")));
        Stream.of(commands).map(Step::new).forEach(steps::add);
        return new Session(program, steps);
    }

    static double[] medians(Session session) throws Exception {
        List<List<Double>> samples = session.steps.stream().<List<Double>>map(step -> new ArrayList<>()).toList();
        for (int round = 0; round < CommandBench.ROUNDS; round++) {
            try (Debugger debugger = new Debugger(session.program)) {
                for (int i = 0; i < samples.size(); i++) {
                    samples.get(i).add(debugger.milliseconds(session.steps.get(i).lines.replace("{dump}", "growth")));
                }
            }
            Files.deleteIfExists(Path.of("growth"));
            Files.deleteIfExists(Path.of("growth.hprof"));
        }
        return samples.stream().mapToDouble(CommandBench::median).toArray();
    }

    static void compare(String what, int size, IntFunction<Session> session) throws Exception {
        List<Step> steps = session.apply(size).steps;
        double[] small = medians(session.apply(size)), large = medians(session.apply(10 * size));
        System.out.printf("%-44s %,10d %,10d %10s%n", what, size, 10 * size, "Ratio");
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i).title != null) {
                System.out.printf("  %-42s %10.1f %10.1f %10.1f%n", steps.get(i).title.replace("{dump}", "FILE"),
                                  small[i], large[i], large[i] / small[i]);
            }
        }
        System.out.println();
    }
}
