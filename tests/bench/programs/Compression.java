// sizes: 90 1
import java.io.*;
import java.security.*;
import java.util.*;
import java.util.zip.*;

/** Compresses with a dictionary and with Deflater, and checks the result. */
public class Compression {
    static int matchedBytes(byte[] data) {
        int[] latest = new int[1 << 15];
        int matched = 0;
        for (int at = 1; at < data.length - 4;) {
            int hash = ((data[at] & 255) | (data[at + 1] & 255) << 8 | (data[at + 2] & 255) << 16) * 0x9e3779b1 >>> 17;
            int earlier = latest[hash], length = 0;
            latest[hash] = at;
            while (at + length < data.length && data[earlier + length] == data[at + length]) {
                length++;
            }
            matched += length;
            at += Math.max(1, length);
        }
        return matched;
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Random random = new Random(12);
        StringBuilder text = new StringBuilder();
        while (text.length() < 1 << 20) {
            text.append("word").append(random.nextInt(3000)).append(' ');
        }
        byte[] data = text.toString().getBytes();
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < 10; i++) {
                total += matchedBytes(data);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (OutputStream out = new DeflaterOutputStream(Base64.getEncoder().wrap(bytes), new Deflater(1))) {
                out.write(data);
            }
            byte[] back = new InflaterInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(bytes.toByteArray()))).readAllBytes();
            total += MessageDigest.getInstance("SHA-256").digest(back)[0];
        }
        System.out.println(total);
    }
}
