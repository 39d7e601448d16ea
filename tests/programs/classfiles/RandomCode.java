// hotspot: -Xint
// arguments: 1 12 40
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Random;
import org.objectweb.asm.Opcodes;
import kit.Frames;
import kit.Generator;
import kit.Loader;
import kit.Maker;
import kit.World;

/**
 * RandomCode FIRST_SEED CLASSES CALLS [frames]: generated code, of nearly every instruction, computes
 * the same on both VMs. With "frames", what its frames hold is digested too.
 */
public class RandomCode implements Opcodes {
    static final int METHODS = 3;

    static void exercise(long seed, int calls, boolean looks) throws Exception {
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        Maker maker = new Maker(V1_5, ACC_PUBLIC, "T", "java/lang/Object");
        for (int i = 0; i < METHODS; i++) {
            maker.method(ACC_PUBLIC | ACC_STATIC, "m" + i + Generator.DESCRIPTOR, new Generator(random, i).method());
        }
        Class<?> made = new Loader(maker).loadClass("T");
        if (looks) {
            Frames.start(name -> name.equals("T") ? maker.toByteArray() : null, World::summary);
        }
        World.digest = World.staticJ = World.staticI = 0;
        World.staticD = World.staticF = 1;
        World.staticA = new World(1);
        for (int i = 0; i < METHODS; i++) {
            Method method = made.getMethod("m" + i, int.class, int.class, long.class, float.class, double.class, Object.class);
            for (int call = 0; call < calls; call++) {
                int fuel = call == calls / 2 ? 20 * calls : 10;
                try {
                    World.take((long) method.invoke(null, fuel, random.nextInt() >> random.nextInt(32), random.nextLong() >> random.nextInt(64),
                            random.nextFloat() * 100, random.nextGaussian(), call % 7 == 6 ? null : new World.Halving(call)));
                } catch (InvocationTargetException thrown) {
                    World.take((RuntimeException) thrown.getCause());
                }
            }
        }
        System.out.println(seed + ": " + World.digest + " " + Frames.digests());
    }

    public static void main(String[] arguments) throws Exception {
        long first = Long.parseLong(arguments[0]);
        for (long seed = first; seed < first + Long.parseLong(arguments[1]); seed++) {
            exercise(seed, Integer.parseInt(arguments[2]), arguments.length > 3);
        }
        System.err.println(Frames.compiledCount + " compiled frames seen");
    }
}
