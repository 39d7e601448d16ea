import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import writer.CaseWriter;

/** WriteMethods FIRST_SEED COUNT FOLDER: writes and compiles a class of random methods for each seed. */
public class WriteMethods {
    public static void main(String[] arguments) throws IOException {
        long first = Long.parseLong(arguments[0]);
        List<String> javac = new ArrayList<>(List.of("-nowarn", "-Xlint:none", "-proc:none", "-XDstringConcat=inline", "-d", arguments[2]));
        int methods = 0;
        for (long seed = first; seed < first + Long.parseLong(arguments[1]); seed++) {
            CaseWriter writer = new CaseWriter(seed);
            javac.add(Files.writeString(Path.of(arguments[2], "Case" + seed + ".java"), writer.write()).toString());
            methods += writer.methodCount();
        }
        System.out.println(methods + " methods");
        System.exit(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)));
    }
}
