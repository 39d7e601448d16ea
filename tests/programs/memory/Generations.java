// options: -Xms30m -Xmx30m
// collect-every: 0
import java.lang.management.*;
import support.Collect;

/** The sizes of the spaces, ageing and promotion, as the memory pools show them. */
public class Generations {
    static final int KIB = 1024;
    static final int MIB = KIB * KIB;
    static MemoryPoolMXBean eden, survivor, old;
    static Object held;

    static MemoryPoolMXBean pool(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals(name)).findAny().get();
    }

    static long used(MemoryPoolMXBean pool) {
        return pool.getUsage().getUsed();
    }

    static void emptyYoung() {
        held = null;
        for (int i = 0; i < 16; i++) {
            Collect.minor();
        }
    }

    static int collectionsUntilPromoted(int size, boolean withFullCollections) {
        emptyYoung();
        System.gc();
        long before = used(old);
        held = new byte[size];
        int count = 0;
        for (; used(old) < before + size / 2; count++) {
            if (withFullCollections) {
                System.gc();
            }
            Collect.minor();
        }
        return count;
    }

    /** Two arrays, of ages 3 and 1, fill the survivor space. */
    static String promotedFromCrowdedSpace(int older, int younger) {
        emptyYoung();
        Object[] both = {new byte[older * KIB], null};
        Collect.minor();
        Collect.minor();
        both[1] = new byte[younger * KIB];
        Collect.minor();
        long before = used(old);
        Collect.minor();
        long promoted = (used(old) - before) / KIB;
        return promoted >= older + younger ? "both" : promoted >= older ? "the older" : "neither";
    }

    public static void main(String[] arguments) {
        eden = pool("Eden Space");
        survivor = pool("Survivor Space");
        old = pool("Tenured Gen");
        for (MemoryPoolMXBean pool : new MemoryPoolMXBean[] {eden, survivor, old}) {
            System.out.println(pool.getName() + ": " + pool.getUsage().getCommitted() / KIB + " KiB");
        }
        int[] counts = {
            collectionsUntilPromoted(700 * KIB, false),
            collectionsUntilPromoted(700 * KIB, true),
            collectionsUntilPromoted(2 * MIB, false),
            collectionsUntilPromoted(9 * MIB, false),
        };
        System.out.println("promoted by minor collection " + counts[0]);
        System.out.println("with full ones between, by " + counts[1]);
        System.out.println("too large for a survivor space, by " + counts[2]);
        System.out.println("too large for eden, by " + counts[3]);
        System.out.println("from a crowded space: " + promotedFromCrowdedSpace(550, 400));

        held = null;
        held = new byte[27 * MIB];
        System.out.println("young yields: " + (eden.getUsage().getCommitted() < 3 * MIB));
        held = null;
        System.gc();
        System.out.println("and returns: " + eden.getUsage().getCommitted() / KIB + " KiB");
    }
}
