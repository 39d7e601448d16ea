import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;

/** Types the same commands at the JDK's jdb for HotSpot and for Vitro, and compares its answers. */
public final class Jdb {
    private static final Pattern PROMPT = Pattern.compile("(?s).*main\\[\\d+\\] ");

    private final Process process;
    private final List<String> transcript = new ArrayList<>();

    private Jdb(int port) throws IOException {
        String jdb = Path.of(Debuggee.HOTSPOT).resolveSibling("jdb").toString();
        process = new ProcessBuilder(jdb, "-J-XX:TieredStopAtLevel=1", "-sourcepath", Debuggee.SOURCES.toString(),
                "-attach", "localhost:" + port).redirectErrorStream(true).start();
    }

    /** Reads up to the next prompt of a stopped thread. Prompts and events interleave freely. */
    private String readAnswer() throws IOException {
        StringBuilder answer = new StringBuilder();
        while (answer.isEmpty() || answer.charAt(answer.length() - 1) != ' ' || !PROMPT.matcher(answer).matches()) {
            int letter = process.getInputStream().read();
            Debuggee.check(letter >= 0, "a prompt after " + answer);
            answer.append((char) letter);
        }
        return answer.toString().replaceAll("\\s|>|id=\\d+|0x\\p{XDigit}{16}", "");
    }

    private void readPast(String squeezed) throws IOException {
        for (String seen = ""; !seen.contains(squeezed);) {
            seen += readAnswer();
        }
    }

    private void send(String command) throws IOException {
        process.getOutputStream().write((command + "\n").getBytes());
        process.getOutputStream().flush();
    }

    /** Two of jdb's threads prompt as it starts, so one prompt may be left over until a command has run. */
    private void settle() throws IOException {
        readPast("Noframes");
        send("version");
        readPast("JavaDebugInterface");
    }

    private void type(String... commands) throws IOException {
        for (String command : commands) {
            send(command);
            transcript.add(command + ": " + readAnswer());
        }
    }

    private static List<String> record(String java) throws Exception {
        try (Debuggee debuggee = new Debuggee(java, "values", Debuggee.LISTENING)) {
            Jdb jdb = new Jdb(debuggee.readPort());
            try {
                jdb.settle();
                jdb.type("stop at Subject:" + Debuggee.line("mix"), "cont", "where", "wherei", "locals", "list",
                        "print names", "print this.weights[0]", "dump this.weights", "print Subject.square(9)",
                        "set local = 12", "up", "locals", "down", "stepi", "step up", "next", "print result",
                        "watch access Subject.total", "cont", "threadlocks", "fields Subject");
                return jdb.transcript;
            } finally {
                jdb.process.destroyForcibly();
            }
        }
    }

    private static void listsAReleasedSlot() throws Exception {
        try (Debuggee debuggee = new Debuggee(Debuggee.VITRO, "outgrows", "-Xmx32m", Debuggee.LISTENING)) {
            Jdb jdb = new Jdb(debuggee.readPort());
            try {
                jdb.settle();
                jdb.type("stop at Subject:" + Debuggee.line("outgrown"), "cont", "locals", "print first");
                Debuggee.check(jdb.transcript.get(2).matches(".*first=\"<released.*label=\"kept\".*second=instance.*")
                        && jdb.transcript.get(3).contains("<released"), "every variable in " + jdb.transcript);
            } finally {
                jdb.process.destroyForcibly();
            }
        }
    }

    private static void goesBackwards() throws Exception {
        Path folder = Files.createTempDirectory("history");
        try (Debuggee debuggee = History.start(folder, false, List.of("Rewind"), List.of())) {
            Jdb jdb = new Jdb(debuggee.readPort());
            try {
                jdb.settle();
                jdb.type("stop in Rewind$Late.twice", "cont", "print \"vitro:backward\"", "step up", "stop in Rewind.square", "cont",
                        "cont", "print n", "next", "print \"vitro:forward\"", "step", "locals");
                String answers = String.join("\n", jdb.transcript);
                Debuggee.check(answers.matches("(?s).*step up: [^\n]*line=32.*print n: n=2.*next: [^\n]*line=30.*step: [^\n]*line=12.*n=2.*"),
                        "a way back in " + answers);
            } finally {
                jdb.process.destroyForcibly();
            }
        } finally {
            History.delete(folder);
        }
    }

    public static void main(String[] arguments) throws Exception {
        List<String> hotspot = record(Debuggee.HOTSPOT);
        Debuggee.check(hotspot.get(1).contains("Breakpointhit"), "a breakpoint in " + hotspot);
        Debuggee.checkSameTranscript(hotspot, record(Debuggee.VITRO));
        listsAReleasedSlot();
        goesBackwards();
    }
}
