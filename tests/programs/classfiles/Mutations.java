// arguments: 1 600
// collect-every: 5000
// modes: default interpreted+collecting
import java.util.List;
import java.util.Random;
import kit.Damage;
import kit.Loader;

/** Mutations SEED COUNT [details]: class files with one byte changed meet the same fate on both VMs. */
public class Mutations {
    public static void main(String[] arguments) throws Exception {
        Random random = new Random(Long.parseLong(arguments[0]));
        List<Damage> samples = Damage.samples();
        StringBuilder out = new StringBuilder();
        for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
            Damage sample = samples.get(random.nextBoolean() ? 0 : random.nextInt(samples.size()));
            out.append(sample.name()).append(" version ").append(sample.file()[7]);
            String fate = new Loader().add(sample.name(), sample.mutate(random, sample.file(), out)).link(sample.name());
            out.append(": ").append(arguments.length > 2 ? fate.replace('\n', '|') : fate.split(":")[0]).append('\n');
        }
        System.out.print(out);
    }
}
