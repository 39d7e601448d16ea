// sizes: 3000 25
import java.io.*;
import java.nio.*;
import java.nio.charset.*;

/** Encodes and decodes messages in buffers and data streams. */
public class Packets {
    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        ByteBuffer direct = ByteBuffer.allocateDirect(1 << 18).order(ByteOrder.LITTLE_ENDIAN);
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            direct.clear();
            for (int i = 0; i < 5000; i++) {
                byte[] name = ("n\u00e9" + i).getBytes(StandardCharsets.UTF_8);
                direct.putInt(i).putLong(round).putShort((short) name.length).put(name).putDouble(i * 0.5);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            for (direct.flip(); direct.hasRemaining();) {
                out.writeLong(direct.getInt() + direct.getLong());
                byte[] name = new byte[direct.getShort()];
                direct.get(name);
                out.writeUTF(new String(name, StandardCharsets.UTF_8));
                out.writeInt((int) direct.getDouble());
            }
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
            while (in.available() > 0) {
                total += in.readLong() + in.readUTF().length() + in.readInt();
            }
        }
        System.out.println(total);
    }
}
