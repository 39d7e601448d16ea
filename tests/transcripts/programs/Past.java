import java.util.ArrayList;
import java.util.List;

/** A run that is the same every time, to go back in. */
public class Past {
    static int total;

    static class Box {
        int value;
        String label = "new";

        int doubled() {
            return value *= 2;
        }
    }

    static class Late {
        static void note(int n) {
            System.out.println("late " + n);
        }
    }

    static int square(int n) {
        int result = n * n;
        return result;
    }

    static void check(Box box) {
        if (box.value != 7) {
            throw new IllegalStateException("value is " + box.value);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Box box = new Box();
        int[] counts = new int[3];
        List<Integer> squares = new ArrayList<>();
        for (int i = 1; i <= 3; i++) {
            squares.add(square(i));
            counts[1] += i;
            System.out.println("round " + i);
        }
        squares.forEach(n -> total += n);
        box.value = 7;
        Thread vandal = new Thread(() -> box.value = -1, "vandal");
        vandal.start();
        vandal.join();
        Late.note(total);
        check(box);
    }
}
