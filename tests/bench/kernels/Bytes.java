// sizes: 500 15
import java.io.*;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.*;

/** Bit twiddling, byte buffers, data streams, Base64 and a digest. */
public class Bytes {
    static long work(long seed) throws Exception {
        ByteBuffer buffer = ByteBuffer.allocate(64 * 1024);
        while (buffer.hasRemaining()) {
            seed ^= seed << 13;
            seed ^= seed >>> 7;
            seed ^= seed << 17;
            buffer.putLong(Long.rotateLeft(seed, Long.bitCount(seed)));
        }
        byte[] bytes = Base64.getDecoder().decode(Base64.getEncoder().encode(buffer.array()));
        DataInputStream input = new DataInputStream(new ByteArrayInputStream(bytes));
        long sum = 0;
        for (int i = 0; i < bytes.length / 16; i++) {
            sum += Integer.numberOfLeadingZeros(input.readInt());
        }
        return sum + Arrays.hashCode(bytes) + MessageDigest.getInstance("SHA-256").digest(bytes)[0];
    }

    public static void main(String[] arguments) throws Exception {
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            sum += work(round);
        }
        System.out.println(sum);
    }
}
