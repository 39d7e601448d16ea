// sizes: 10000 5
import java.nio.*;

/** Writes messages into a direct buffer and parses them again, as a network codec does. */
public class Buffers {
    static final byte[] NAME = "a short name".getBytes();

    static void write(ByteBuffer out, int round) {
        for (int id = 0; out.remaining() >= 64; id++) {
            out.put((byte) (id & 3)).putInt(id).putLong(31L * id + round).putDouble(id / 4.0);
            out.putShort((short) (id % NAME.length)).put(NAME, 0, id % NAME.length);
        }
    }

    static long read(ByteBuffer in) {
        byte[] name = new byte[NAME.length];
        long sum = 0;
        while (in.hasRemaining()) {
            sum += in.get() + in.getInt() + in.getLong() + (long) in.getDouble();
            in.get(name, 0, in.getShort());
            sum += name[0];
        }
        return sum;
    }

    static long checksum(IntBuffer words) {
        long sum = 0;
        for (int i = 0; i < words.limit(); i++) {
            sum += words.get(i);
        }
        return sum;
    }

    public static void main(String[] arguments) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(64 * 1024);
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            write(buffer.clear(), round);
            sum += checksum(buffer.flip().asIntBuffer()) + read(buffer);
        }
        System.out.println(sum);
    }
}
