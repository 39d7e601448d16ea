import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Objects that compiled code does not allocate are whole again wherever it hands over. */
public class Escapes {
    record Vector(double x, float y, long z) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y, z + other.z);
        }
    }

    static class Box {
        Object content;
        Box next;
        short small;
    }

    static Object published;

    static Vector sum(int count, int surprise) {
        Vector total = new Vector(0, 0, 0);
        for (int i = 0; i < count; i++) {
            total = total.plus(new Vector(i, 0.5f, -i));
            if (i == surprise) {
                return total;
            }
        }
        return new Vector(total.x, total.y, total.z);
    }

    static boolean keepsIdentity(int value, boolean surprise) {
        Box inner = new Box(), outer = new Box(), alias = inner;
        inner.small = (short) value;
        outer.next = inner;
        outer.content = new int[] {value, 2};
        if (surprise) {
            published = outer;
            System.gc();
            return ((Box) published).next == alias && ((int[]) outer.content)[0] == value && alias.small == (short) value;
        }
        return outer.next.small != 0;
    }

    static boolean keepsLock(boolean surprise) {
        StringBuffer text = new StringBuffer();
        Box box = new Box();
        synchronized (box) {
            synchronized (box) {
                box.small += text.length();
                if (surprise) {
                    box.notify();
                }
            }
            if (surprise && !Thread.holdsLock(box)) {
                return false;
            }
        }
        return !surprise || !Thread.holdsLock(box);
    }

    static String keepsCache(int value, boolean surprise) {
        Integer box = value;
        Optional<Integer> even = value % 2 == 0 ? Optional.of(value) : Optional.empty();
        if (surprise) {
            return (box == Integer.valueOf(value)) + " " + (even == Optional.<Integer>empty()) + " " + box + " " + even;
        }
        return box + even.orElse(0) > 0 ? "" : "-";
    }

    static int collect(int depth, boolean really) {
        if (depth == 0 && really) {
            System.gc();
        }
        return depth == 0 ? 0 : collect(depth - 1, really) + 1;
    }

    /** Only the field of an object that does not exist keeps the content alive. */
    static boolean keepsContent(List<WeakReference<Object>> watch, boolean really) {
        Box box = new Box();
        box.content = new StringBuilder("content");
        watch.set(0, new WeakReference<>(box.content));
        collect(30, really);
        return watch.get(0).get() == box.content;
    }

    static int caught(List<int[]> arrays, int index) {
        int total = 0;
        for (int[] array : arrays) {
            Box box = new Box();
            try {
                box.small = 7;
                total += array[index];
                box.small = 8;
            } catch (ArrayIndexOutOfBoundsException outside) {
                total += 1000;
            }
            total += box.small;
        }
        return total;
    }

    public static void main(String[] args) {
        List<WeakReference<Object>> watch = new ArrayList<>(List.of(new WeakReference<>(null)));
        List<int[]> arrays = new ArrayList<>(List.of(new int[3], new int[1], new int[3]));
        long digest = 0;
        for (int i = 0; i < 5000; i++) {
            digest += sum(5, -1).hashCode() + (keepsIdentity(i, false) ? 1 : 0) + (keepsLock(false) ? 1 : 0);
            digest += keepsCache(i - 200, false).length() + (keepsContent(watch, i % 2500 == 1) ? 1 : 0) + caught(arrays, 0);
        }
        System.out.println(digest);
        System.out.println(sum(5, 3) + " " + sum(100_000, 99_000));
        System.out.println(keepsIdentity(70_000, true) + " " + keepsLock(true) + " " + keepsContent(watch, true));
        System.out.println(keepsCache(6, true) + ", " + keepsCache(601, true) + ", " + caught(arrays, 2));
    }
}
