import java.net.*;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/**
 * Scopes FIRST_SEED COUNT FOLDER: for each seed, writes and runs a ScopeProgram in FOLDER/SEED. There
 * `expected` has the line, the text and the value of each probe that javac took and that threw
 * nothing, and `print` and `dprintf` have the commands with which vdb gives those values.
 */
public class Scopes {
    static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    static final StandardJavaFileManager MANAGER = JAVAC.getStandardFileManager(null, null, null);

    /** Blanks the lines that javac refuses, until it takes the rest. False if javac itself crashes. */
    static boolean compile(ScopeProgram program, Path folder) throws Exception {
        for (boolean blanked = true; blanked; ) {
            List<Path> paths = new ArrayList<>();
            for (var file : program.files.entrySet()) {
                Files.createDirectories(folder.resolve(file.getKey()).getParent());
                paths.add(Files.write(folder.resolve(file.getKey()), file.getValue()));
            }
            var diagnostics = new DiagnosticCollector<JavaFileObject>();
            var options = List.of("-g", "-proc:none", "-nowarn", "-Xmaxerrs", "100000", "-cp", folder + "/none", "-d", folder.toString());
            if (JAVAC.getTask(java.io.Writer.nullWriter(), MANAGER, diagnostics, options, null, MANAGER.getJavaFileObjectsFromPaths(paths)).call()) return true;
            if (diagnostics.getDiagnostics().stream().noneMatch(d -> d.getKind() == Diagnostic.Kind.ERROR)) return false;
            blanked = false;
            for (var diagnostic : diagnostics.getDiagnostics()) {
                if (diagnostic.getKind() != Diagnostic.Kind.ERROR) continue;
                List<String> lines = program.files.get(folder.relativize(Path.of(diagnostic.getSource().toUri())).toString());
                int index = (int) diagnostic.getLineNumber() - 1;
                if (!lines.get(index).endsWith("{")) blanked |= !lines.set(index, "").isEmpty();
            }
        }
        throw new IllegalStateException("javac refuses more than single lines");
    }

    @SuppressWarnings("unchecked")
    static Map<Integer, String> run(Path folder) throws Exception {
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            loader.loadClass("app.Main").getMethod("main", String[].class).invoke(null, (Object) null);
            return (Map<Integer, String>) loader.loadClass("lib.Lib").getField("seen").get(null);
        } catch (VerifyError e) {
            return null;
        } catch (java.lang.reflect.InvocationTargetException e) {
            if (e.getCause() instanceof LinkageError) return null;
            throw e;
        }
    }

    /** Control characters and identity hashes would not survive the comparison. */
    static boolean isComparable(String value) {
        return value != null && value.chars().allMatch(c -> c >= ' ' && c <= '~' && c != '@');
    }

    static void write(long seed, Path folder) throws Exception {
        ScopeProgram program = new ScopeProgram(seed);
        Map<Integer, String> seen = compile(program, folder) ? run(folder) : null;
        if (seen == null) {
            System.out.println("seed " + seed + " is left out: javac crashes, or writes a class that does not link");
            return;
        }
        List<String> expected = new ArrayList<>(), prints = new ArrayList<>(List.of("break lib.Lib.stop")), dprintfs = new ArrayList<>();
        List<String> lines = program.files.get(ScopeProgram.MAIN);
        String resume = "run";
        for (int line = 1, stop = 0; line <= lines.size(); line++) {
            String probe = program.probes.get(line);
            if (lines.get(line - 1).equals(ScopeProgram.STOP)) {
                prints.addAll(List.of(resume, "up"));
                resume = "continue";
                stop = line;
            } else if (isComparable(seen.get(line))) {
                expected.add(line + "\t" + probe + "\t" + seen.get(line));
                prints.add("print " + probe);
                dprintfs.add("dprintf Main.java:" + stop + ",\"" + line + "\\t%s\\n\", " + probe);
            }
        }
        dprintfs.add("run");
        Files.write(folder.resolve("expected"), expected);
        Files.write(folder.resolve("print"), prints);
        Files.write(folder.resolve("dprintf"), dprintfs);
    }

    public static void main(String[] arguments) throws Exception {
        long first = Long.parseLong(arguments[0]);
        for (long seed = first; seed < first + Long.parseLong(arguments[1]); seed++) {
            write(seed, Path.of(arguments[2], "" + seed).toAbsolutePath());
        }
    }
}
