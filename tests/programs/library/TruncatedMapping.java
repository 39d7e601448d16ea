// Touching a mapped file beyond its new end is an InternalError, some time later.
// hotspot: -Xint
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

public class TruncatedMapping {
    static void untilError(Runnable access) {
        try {
            for (;;) {
                access.run();
                Thread.yield();
            }
        } catch (InternalError error) {
            System.out.println(error.getMessage().contains("unsafe memory access"));
        }
    }

    public static void main(String[] arguments) throws Exception {
        Path file = Files.createTempFile("mapping", null);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ,
                StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16);
            channel.truncate(0);
            untilError(() -> mapped.getLong(8192));
            untilError(() -> mapped.put(8192, (byte) 1));
            untilError(() -> mapped.get(0, new byte[1 << 16]));
        }
    }
}
