import java.io.*;
import java.nio.file.*;
import java.util.*;

/** A vdb that takes commands over a pipe. The first that fails ends the benchmark. */
final class Debugger implements AutoCloseable {
    static final String VDB = System.getProperty("vdb");
    static final boolean COUNTS_PROCESSOR = System.getProperty("clock").equals("processor");
    static final String DONE = "-- done --";

    private final Process process;
    private final BufferedReader output;
    /** vdb and the programs that it has started, which stay after `detach`. */
    private final Set<ProcessHandle> processes = new LinkedHashSet<>();
    private final Map<String, Long> threadNanoseconds = new HashMap<>();
    /** The VM that was started last. */
    long vmPid;

    Debugger(List<String> arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(VDB, "--batch", "--sourcepath", System.getProperty("sources")));
        command.addAll(arguments);
        process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        output = process.inputReader();
        processes.add(process.toHandle());
        milliseconds("");
    }

    /** Runs the lines, and tells how long their answers took. */
    double milliseconds(String lines) throws Exception {
        // From a file, so that neither end of a pipe can fill while the other waits.
        Files.writeString(Path.of("next.vdb"), lines + "\necho " + DONE + "\n");
        long start = System.nanoTime();
        process.getOutputStream().write("source next.vdb\n".getBytes());
        process.getOutputStream().flush();
        String line;
        while ((line = output.readLine()) != null && !line.equals(DONE)) {
        }
        long elapsed = System.nanoTime() - start;
        if (line == null && !lines.equals("quit")) {
            throw new IllegalStateException("failed: " + lines.lines().findFirst().orElse("vdb"));
        }
        if (lines.matches("run|start")) {
            process.children().filter(child -> child.info().command().orElse("").endsWith("vitro")).forEach(vm -> {
                processes.add(vm);
                vmPid = vm.pid();
            });
        }
        return (COUNTS_PROCESSOR ? processorTimeSinceLast() : elapsed) / 1e6;
    }

    private long processorTimeSinceLast() {
        long sum = 0;
        for (ProcessHandle each : processes) {
            File[] threads = new File("/proc/" + each.pid() + "/task").listFiles();
            for (File thread : threads == null ? new File[0] : threads) {
                try {
                    long now = Long.parseLong(Files.readString(thread.toPath().resolve("schedstat")).split(" ")[0]);
                    sum += now - Objects.requireNonNullElse(threadNanoseconds.put(thread.getName(), now), 0L);
                } catch (IOException ended) {
                    threadNanoseconds.remove(thread.getName());
                }
            }
        }
        return sum;
    }

    @Override
    public void close() throws InterruptedException {
        processes.forEach(ProcessHandle::destroyForcibly);
        process.waitFor();
    }
}
