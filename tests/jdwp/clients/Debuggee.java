import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A VM that runs one method of Subject, and the checks that all the tests share. */
final class Debuggee implements AutoCloseable {
    static final String HOTSPOT = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String VITRO = System.getenv("VITRO");
    static final Path CLASSES = Path.of(System.getenv("CLASSES"));
    static final Path SOURCES = Path.of(System.getProperty("sources"));
    static final String LISTENING = "-agentlib:jdwp=transport=dt_socket,server=y,address=0";
    private static final String ANNOUNCEMENT = "Listening for transport dt_socket at address: ";

    final Process process;
    private final BufferedReader output;
    private final boolean isOracle;

    Debuggee(String java, String method, String... options) throws IOException {
        this(java, List.of("Subject", method), options);
    }

    Debuggee(String java, List<String> program, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(java));
        command.addAll(List.of(options));
        if (!program.isEmpty()) { // a replay has none
            command.addAll(List.of("-cp", CLASSES.resolve("jdwp-programs").toString()));
        }
        command.addAll(program);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().merge("VITRO_OPTIONS", " -XX:DumpOn=none", String::concat);
        process = builder.start();
        isOracle = java.equals(HOTSPOT);
        output = new BufferedReader(new InputStreamReader(process.getInputStream()));
    }

    String readLine() throws IOException {
        return output.readLine();
    }

    int readPort() throws IOException {
        String line = readLine();
        check(line != null && line.startsWith(ANNOUNCEMENT), "an announcement, not " + line);
        return Integer.parseInt(line.substring(ANNOUNCEMENT.length()));
    }

    /** An agent listens again once its debugger has gone. If the VM is ending by then, HotSpot's may complain. */
    private boolean isAboutListening(String line) {
        return line.startsWith(ANNOUNCEMENT) || isOracle && line.matches("ERROR: (JDWP Transport|transport error) .*");
    }

    /** What the program has yet to print, and then its status. */
    List<String> finish() throws IOException, InterruptedException {
        process.getOutputStream().close();
        List<String> lines = new ArrayList<>();
        output.lines().filter(line -> !isAboutListening(line)).forEach(lines::add);
        lines.add("status " + process.waitFor());
        return lines;
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }

    static int line(String mark) throws IOException {
        List<String> lines = Files.readAllLines(SOURCES.resolve("Subject.java"));
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).endsWith("// @" + mark)) {
                return i + 1;
            }
        }
        throw new AssertionError("no line is marked " + mark);
    }

    static void check(boolean holds, String expectation) {
        if (!holds) {
            throw new AssertionError("expected " + expectation);
        }
    }

    static void checkEqual(Object expected, Object actual) {
        check(Objects.equals(expected, actual), expected + ", got " + actual);
    }

    /** A hidden class has an address in its name. From JDK 21 on, reflective calls pass through such classes. */
    private static String withoutAddresses(String line) {
        return line.replaceAll("0x\\p{XDigit}{16}", "0x");
    }

    static void checkSameTranscript(List<String> oracle, List<String> vitro) {
        for (int i = 0; i < Math.max(oracle.size(), vitro.size()); i++) {
            String expected = i < oracle.size() ? oracle.get(i) : "(the end)";
            String actual = i < vitro.size() ? vitro.get(i) : "(the end)";
            check(withoutAddresses(expected).equals(withoutAddresses(actual)), "the oracle's\n  " + expected + "\nbut Vitro gave\n  " + actual
                    + "\nafter\n  " + String.join("\n  ", oracle.subList(Math.max(0, i - 5), i)));
        }
    }
}
