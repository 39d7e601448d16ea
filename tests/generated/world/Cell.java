package world;

/** A small object that seldom leaves the method which makes it. */
public final class Cell {
    public static final Cell SHARED = new Cell(11);
    public static Object published;

    public final int id;
    public int count;
    public long wide;
    public double real;
    public float single;
    public byte tiny;
    public char letter;
    public Cell inner;

    public Cell(int id) {
        this.id = id;
        real = id / 4.0;
    }

    public Cell(Cell inner) {
        this(inner.id + 1);
        this.inner = inner;
    }

    public Cell plus(int more) {
        Cell sum = new Cell(id + more);
        sum.single = single + 1;
        return sum;
    }

    public synchronized int divide(int by) {
        return ++count / by;
    }

    public long total() {
        return id + count + wide + (long) (real * 8) + (long) single + tiny + letter + (inner == null ? 0 : inner.id + inner.count);
    }
}
