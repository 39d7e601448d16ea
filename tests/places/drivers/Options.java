import java.util.List;
import lib.joptsimple.*;

/** Gives JOpt Simple good and bad command lines. */
public class Options {
    public static void main(String[] args) throws Exception {
        OptionParser parser = new OptionParser("ab:c::");
        parser.acceptsAll(List.of("n", "count"), "how many").withRequiredArg().ofType(Integer.class);
        parser.accepts("path").withRequiredArg().withValuesSeparatedBy(':').defaultsTo("here");
        parser.nonOptions("files");
        for (String line : List.of("-ab x --count=3 --pa a:b -- -c file", "--count many", "-z", "-b")) {
            try {
                OptionSet options = parser.parse(line.split(" "));
                System.out.println(options.valueOf("count") + " " + options.valuesOf("path"));
            } catch (OptionException e) {
                System.out.println(e.options());
            }
        }
    }
}
