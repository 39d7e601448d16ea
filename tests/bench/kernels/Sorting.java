// sizes: 60 4
import java.util.*;

/** Unpredictable branches: a heap sort, the library's sorts, and binary searches. */
public class Sorting {
    static void sink(int[] heap, int parent, int end) {
        for (int child; (child = 2 * parent + 1) < end; parent = child) {
            if (child + 1 < end && heap[child + 1] > heap[child]) {
                child++;
            }
            if (heap[parent] >= heap[child]) {
                return;
            }
            swap(heap, parent, child);
        }
    }

    static void swap(int[] values, int i, int j) {
        int value = values[i];
        values[i] = values[j];
        values[j] = value;
    }

    static void heapSort(int[] values) {
        for (int i = values.length / 2; i >= 0; i--) {
            sink(values, i, values.length);
        }
        for (int end = values.length - 1; end > 0; end--) {
            swap(values, 0, end);
            sink(values, 0, end);
        }
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            int[] values = random.ints(40_000).toArray();
            int[] copy = values.clone();
            String[] names = new String[5000];
            Arrays.setAll(names, i -> Integer.toHexString(values[i]));
            heapSort(values);
            Arrays.sort(copy);
            Arrays.sort(names);
            for (int i = 0; i < copy.length; i += 4) {
                sum += Arrays.binarySearch(values, copy[i] ^ 1);
            }
            sum += names[100].hashCode();
        }
        System.out.println(sum);
    }
}
