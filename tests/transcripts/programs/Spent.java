/** In a heap of 32 MiB, the second array fits only once the first has gone. */
public class Spent {
    static int fill(byte[] first, String label) {
        String shared = label;
        int length = first.length;
        byte[] second = new byte[length];
        return second.length + label.length();
    }

    public static void main(String[] arguments) {
        fill(new byte[17 << 20], "kept");
    }
}
