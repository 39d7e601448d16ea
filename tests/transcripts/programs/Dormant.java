public class Dormant {
    static class Pool {
        static final int LIMIT = 9;
        static final String NAME = "pool";
        static final Pool FIRST = new Pool();
        static int size = open();
        int used;

        static int open() {
            System.out.println("Pool is initialised");
            return 4;
        }
    }

    static class Cache {
        static int hits = 7;
        static { System.out.println("Cache is initialised"); }
    }

    static void work(Object item) { }

    public static void main(String[] arguments) {
        work("x");
        work(Cache.class);
        System.out.println("done");
    }
}
