public class Leaps {
    static final Object lock = new Object();
    final int size;

    Leaps(int size) {
        super();
        this.size = size;
    }

    static int twice(int n) {
        return 2 * n;
    }

    static void count() {
        int total = 1;
        total = twice(total);
        System.out.println("total " + total);
        String unused = "skipped";
        System.out.println("end");
    }

    static void refusals() {
        System.out.println("start");
        String name = "a";
        System.out.println(name.length());
        {
            Integer boxed = 1;
            System.out.println(boxed.intValue());
        }
        {
            String text = "b";
            System.out.println(text.length());
        }
        synchronized (lock) {
            System.out.println("inside");
            System.out.println("still inside");
        }
        try {
            System.out.println("try");
        } finally {
            System.out.println("finally");
        }
    }

    public static void main(String[] args) {
        count();
        refusals();
        System.out.println(new Leaps(3).size);
    }
}
