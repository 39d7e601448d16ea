// collect-every: 20000
// modes: default interpreted+collecting
import java.util.Arrays;
import kit.Loader;

/** A class file cut at every length, or with a byte too many, is refused as HotSpot refuses it. */
public class Cuts {
    public static void main(String[] arguments) throws Exception {
        for (String name : new String[] {"samples.Busy", "samples.Busy$Shape"}) {
            byte[] file = Loader.fileOf(name);
            String previous = "";
            for (int length = 0; length <= file.length + 1; length++) {
                String fate = new Loader().add(name, Arrays.copyOf(file, length)).link(name);
                if (!fate.equals(previous)) {
                    System.out.println(name + " from " + length + " bytes: " + fate);
                }
                previous = fate;
            }
        }
    }
}
