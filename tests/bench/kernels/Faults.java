// sizes: 10000000 10000
/** Code that lets the VM find its bad input: divisions by zero, missing fields and short rows. */
public class Faults {
    record Row(String name, int[] cells) {}

    static int score(Row row) {
        return row.cells()[2] / row.cells()[1] + row.name().length();
    }

    public static void main(String[] arguments) {
        Row[] rows = {new Row("good", new int[] {1, 2, 3}), new Row("zero", new int[3]), new Row("short", new int[2]),
            new Row(null, new int[] {4, 5, 6}), new Row("fine", new int[] {7, 8, 9})};
        long sum = 0, refused = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            try {
                sum += score(rows[round % rows.length]);
            } catch (RuntimeException bad) {
                refused++;
            }
        }
        System.out.println(sum + " " + refused);
    }
}
