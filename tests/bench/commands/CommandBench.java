import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;

/** Times the rows of commands.txt, and then Growth's. Every figure is a median, in milliseconds. */
public final class CommandBench {
    static final Path SOURCES = Path.of(System.getProperty("sources"));
    static final int ROUNDS = Integer.getInteger("rounds");
    static final double ORDINARY_MILLISECONDS = 50;
    static final List<String> SMALL = List.of("-cp", "classes", "Subject", "20", "5", "2");
    /** Inside javac, with Maven's forty jars on the class path and a million objects. */
    static final List<String> LARGE =
        List.of("-Xmx1g", "-cp", "classes:/usr/share/maven/lib/*", "Subject", "100000", "3000", "200", "javac");

    record Row(String marks, String command) {
        boolean runsOn(char target) {
            return marks.indexOf(target) >= 0 || (target == 'L' && marks.equals("-"));
        }
    }

    static int unique;

    public static void main(String[] arguments) throws Exception {
        List<String> parts = arguments.length > 0 ? List.of(arguments) : List.of("commands", "growth");
        if (parts.contains("commands")) {
            timeCommands();
        }
        if (parts.contains("growth")) {
            Growth.report();
        }
    }

    static double median(List<Double> samples) {
        return samples.stream().sorted().toList().get(samples.size() / 2);
    }

    static void timeCommands() throws Exception {
        List<Row> rows = Files.readAllLines(SOURCES.resolve("commands.txt")).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> new Row(line.substring(0, 4).trim(), line.substring(4))).toList();
        expectEveryCommand(rows);
        Files.writeString(Path.of("empty.vdb"), "");
        List<Map<Row, List<Double>>> columns = new ArrayList<>();
        for (List<String> program : List.of(SMALL, LARGE)) {
            Map<Row, List<Double>> live = new IdentityHashMap<>(), dump = new IdentityHashMap<>();
            for (int round = 0; round < ROUNDS; round++) {
                Files.deleteIfExists(Path.of("full.vdump"));
                session(rows, 'L', program, live);
                session(rows, 'D', List.of(), dump);
            }
            columns.addAll(List.of(live, dump));
        }
        print(rows, columns);
    }

    /** Each line of a row belongs to the longest name that it starts with. */
    static void expectEveryCommand(List<Row> rows) throws IOException {
        List<String> names = new ProcessBuilder(Debugger.VDB, "--reference").start().inputReader().lines()
            .filter(line -> line.startsWith("### ")).map(line -> line.substring(4)).toList();
        Set<String> missing = new TreeSet<>(names);
        for (Row row : rows) {
            for (String line : row.command.split(";")) {
                names.stream().filter(name -> !row.marks.equals("-") && (line + " ").startsWith(name + " "))
                    .max(Comparator.comparing(String::length)).ifPresent(missing::remove);
            }
        }
        if (names.isEmpty() || !missing.isEmpty()) {
            throw new IllegalStateException("commands.txt has no row for " + missing);
        }
    }

    static void session(List<Row> rows, char target, List<String> program, Map<Row, List<Double>> samples)
            throws Exception {
        Process server = null;
        try (Debugger debugger = new Debugger(program)) {
            for (Row row : rows.stream().filter(row -> row.runsOn(target)).toList()) {
                String command = withLines(row.command).replace(';', '\n').replace("{unique}", "out" + unique++)
                    .replace("{pid}", "" + debugger.vmPid).replace("{vdb}", System.getProperty("vdb"));
                if (command.contains("{server}")) {
                    server = new ProcessBuilder(Debugger.VDB, "--core", "full.vdump", "--serve", "0").start();
                    command = command.replace("{server}", server.inputReader().readLine().replaceAll(".* ", "localhost:"));
                } else if (command.equals("reload")) {
                    recompile();
                }
                samples.computeIfAbsent(row, key -> new ArrayList<>()).add(debugger.milliseconds(command));
            }
        } finally {
            if (server != null) {
                server.destroyForcibly();
            }
        }
    }

    static String withLines(String command) throws IOException {
        List<String> source = Files.readAllLines(SOURCES.resolve("Subject.java"));
        return Pattern.compile("\\{line of (.*?)}").matcher(command).replaceAll(text -> "" + IntStream
            .rangeClosed(1, source.size()).filter(line -> source.get(line - 1).contains(text.group(1))).findFirst().orElseThrow());
    }

    /** Changes a string in the class file, which is all that javac would do. */
    static void recompile() throws IOException {
        Path file = Path.of("classes/Subject.class");
        byte[] bytes = Files.readAllBytes(file);
        bytes[new String(bytes, "ISO-8859-1").indexOf("edition-") + "edition-".length()] ^= 1;
        Files.write(file, bytes);
    }

    static void print(List<Row> rows, List<Map<Row, List<Double>>> columns) {
        System.out.printf("%-44s %10s %10s %10s %10s%n", "Command", "Small", "its dump", "Large", "its dump");
        List<String> slow = new ArrayList<>();
        for (Row row : rows.stream().filter(row -> !row.marks.equals("-")).toList()) {
            boolean isOrdinary = !row.marks.contains("*");
            System.out.printf("%-42.42s %s", row.command, isOrdinary ? " " : "*");
            double worst = 0;
            for (Map<Row, List<Double>> column : columns) {
                double median = column.containsKey(row) ? median(column.get(row)) : -1;
                System.out.printf(" %10s", median < 0 ? "" : String.format("%.1f", median));
                worst = Math.max(worst, median);
            }
            System.out.println();
            if (isOrdinary && worst > ORDINARY_MILLISECONDS) {
                slow.add(row.command);
            }
        }
        System.out.printf("%n* starts a program, or covers the whole heap or every stack.%n");
        System.out.printf("Ordinary commands over %.0f ms: %s%n%n", ORDINARY_MILLISECONDS,
                          slow.isEmpty() ? "none" : String.join("; ", slow));
    }
}
