import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;
import javax.tools.ToolProvider;

/**
 * Hot swaps as an IDE makes them, on each program in the folder `edits`. A line that ends in `//2 3` is only in those
 * versions of the source. The program starts as version 1, and gets the next at each `Edit.next()`. Lines that start
 * with `//=` are its output, to which a refused swap adds the error.
 */
public final class Edits {
    private static final String VERSIONS = "//[1-9]( [1-9])*$";

    private static Path compile(Path program, int version, Path scratch) throws Exception {
        Path folder = Files.createDirectories(scratch.resolve(program.getFileName() + "-" + version));
        Path source = folder.resolve(program.getFileName().toString().replace(".txt", ".java"));
        Files.write(source, Files.readAllLines(program).stream().filter(line -> {
            String marks = line.substring(line.replaceAll(VERSIONS, "").length());
            return marks.isEmpty() || marks.contains(String.valueOf(version));
        }).toList());
        Debuggee.checkEqual(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-g", "-proc:none", "-nowarn",
                "-cp", Debuggee.CLASSES.resolve("jdwp-programs").toString(), source.toString()));
        return folder;
    }

    private static void swap(Session session, Path folder) throws Exception {
        Map<ReferenceType, byte[]> files = new HashMap<>();
        try (var paths = Files.newDirectoryStream(folder, "*.class")) {
            for (Path path : paths) {
                for (ReferenceType type : session.vm.classesByName(path.getFileName().toString().replace(".class", ""))) {
                    files.put(type, Files.readAllBytes(path));
                }
            }
        }
        try {
            session.vm.redefineClasses(files);
        } catch (UnsupportedOperationException refused) {
            StackFrame frame = session.thread.frame(0);
            frame.setValue(frame.visibleVariableByName("refusal"), session.vm.mirrorOf(refused.getMessage()));
        }
        /* Each frame's method must be one that JDI can name. */
        session.thread.frames().forEach(frame -> frame.location().method().name());
    }

    private static void run(Path program, Path scratch) throws Exception {
        List<String> arguments = List.of("-cp", Debuggee.CLASSES.resolve("jdwp-programs") + ":" + compile(program, 1, scratch),
                program.getFileName().toString().replace(".txt", ""));
        try (Session session = Session.attach(new Debuggee(Debuggee.VITRO, arguments, Debuggee.LISTENING, "-Xbatch"))) {
            session.next();
            ClassPrepareRequest prepare = session.requests.createClassPrepareRequest();
            prepare.addClassFilter("Edit");
            ReferenceType edit = ((ClassPrepareEvent) session.once(prepare)).referenceType();
            BreakpointRequest pause = session.requests.createBreakpointRequest(edit.methodsByName("swapped").get(0).location());
            pause.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
            pause.enable();
            for (int version = 2; session.next().iterator().next() instanceof BreakpointEvent; version++) {
                swap(session, compile(program, version, scratch));
            }
            List<String> expected = new ArrayList<>();
            Files.readAllLines(program).stream().map(String::strip).filter(line -> line.startsWith("//= "))
                    .forEach(line -> expected.add(line.substring("//= ".length())));
            expected.add("status 0");
            Debuggee.checkSameTranscript(expected,
                    session.debuggee.finish().stream().filter(line -> !line.startsWith("WARNING: ")).toList());
        }
    }

    public static void main(String[] arguments) throws Exception {
        Path scratch = Files.createTempDirectory("edits");
        try (var programs = Files.list(Debuggee.SOURCES.resolveSibling("edits"))) {
            for (Path program : programs.sorted().toList()) {
                if (Runtime.version().feature() >= 21 && Files.readString(program).contains("SecurityManager")) {
                    System.out.println(program.getFileName() + " is left out, as this JDK allows no security manager");
                    continue;
                }
                System.out.println(program.getFileName());
                run(program, scratch);
            }
        } finally {
            try (var paths = Files.walk(scratch)) {
                paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
            }
        }
    }
}
