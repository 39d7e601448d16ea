import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/** Values to print, change and watch. */
public class Data {
    static int counter;
    static final int[] table = new int[8];
    int size;

    static void values(boolean flag, char letter) {
        long big = Long.MAX_VALUE;
        double third = 1.0 / 3;
        String odd = "a\0b\u001b[2J\ud800é";
        List<String> names = new ArrayList<>(List.of("ann", "bob"));
        Object nothing = null;
        System.out.println(flag + " " + names.size());
    }

    void grow(int amount) {
        size += amount;
        counter = size;
    }

    static void indirectly(Data data) throws ReflectiveOperationException {
        Data.class.getDeclaredField("size").setInt(data, 50);
        MethodHandles.lookup().findVarHandle(Data.class, "size", int.class).set(data, 60);
        table[5] = 1;
        System.arraycopy(new int[] {7, 8}, 0, table, 4, 2);
    }

    static int sum() {
        int sum = 0;
        for (int i = 1; i <= 2; i++) {
            sum += i;
        }
        return sum;
    }

    static int forever() {
        while (true) {
            counter++;
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        values(true, 'x');
        Data first = new Data();
        Data second = new Data();
        second.grow(1);
        first.grow(0);
        first.grow(5);
        indirectly(first);
        System.out.println(sum());
    }
}
