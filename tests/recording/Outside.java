// Takes input from all over the outside world. Each line differs from run to run.
import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.*;
import java.nio.file.*;
import java.security.SecureRandom;
import java.util.*;
import java.util.zip.*;

public class Outside {
    static final byte[] NOISE = new SecureRandom().generateSeed(64);

    static byte[] text(int size) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) 'x');
        for (int i = 0; i < size; i += 7) {
            bytes[i] = NOISE[i % NOISE.length];
        }
        return bytes;
    }

    static void files() throws IOException {
        Path file = Files.write(Path.of("data"), text(100_000));
        try (var in = new RandomAccessFile("data", "r")) {
            in.seek(700);
            System.out.println("file " + in.readLong() + " " + Files.getLastModifiedTime(file));
        }
        try {
            new FileInputStream("missing").close();
        } catch (FileNotFoundException error) {
            System.out.println(error);
        }
    }

    /** Long enough to be compiled. */
    static long sum(ByteBuffer buffer) {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i + 8 <= buffer.limit(); i += 3) {
                sum = sum * 31 + buffer.getLong(i) + buffer.getShort(i) + buffer.get(i)
                        + Float.floatToRawIntBits(buffer.getFloat(i & ~3));
            }
        }
        return sum;
    }

    /** The kernel changes the mapping behind Java's back. */
    static void mappedFile() throws IOException {
        try (var channel = FileChannel.open(Path.of("data"), StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size());
            long before = sum(mapped);
            channel.write(ByteBuffer.wrap(NOISE), 255);
            mapped.putLong(1021, before).put(2000, mapped, 1990, 50_000);
            long[] swapped = new long[3000];
            mapped.order(ByteOrder.BIG_ENDIAN).asLongBuffer().get(swapped);
            System.out.println("mapped " + before + " " + sum(mapped) + " " + Arrays.hashCode(swapped)
                    + " " + mapped.mismatch(ByteBuffer.wrap(text(100_000))));
            channel.write(ByteBuffer.wrap(NOISE), 90_000);
            for (Checksum checksum : List.of(new CRC32C(), new CRC32(), new Adler32())) {
                checksum.update(mapped.rewind());
                System.out.println("checksum " + checksum.getValue());
            }
        }
    }

    static void sockets() throws Exception {
        var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (var server = ServerSocketChannel.open().bind(loopback); var selector = Selector.open()) {
            int port = server.socket().getLocalPort();
            Thread client = new Thread(() -> {
                try (var socket = new Socket(loopback.getAddress(), port)) {
                    socket.getOutputStream().write(text(300_000));
                } catch (IOException error) {
                    throw new UncheckedIOException(error);
                }
            });
            client.start();
            ByteBuffer received = ByteBuffer.allocateDirect(300_001);
            int reads = 0;
            try (SocketChannel channel = server.accept()) {
                channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
                for (; channel.read(received) >= 0; reads++) {
                    selector.select(key -> { });
                }
            }
            client.join();
            System.out.println("socket " + port + " " + reads + " " + received.flip().hashCode());
        }
    }

    static void compression() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(text(200_000));
        }
        byte[] bytes = packed.toByteArray();
        byte[] unpacked = new GZIPInputStream(new ByteArrayInputStream(bytes)).readAllBytes();
        System.out.println("zip " + Arrays.hashCode(bytes) + " " + Arrays.hashCode(unpacked));

        Inflater inflater = new Inflater(true);
        inflater.setInput(ByteBuffer.allocateDirect(bytes.length).put(bytes).position(10));
        ByteBuffer direct = ByteBuffer.allocateDirect(5000);
        try {
            inflater.inflate(direct);
            inflater.inflate(unpacked, 3, 1000);
            inflater.reset();
            inflater.setInput(new byte[] {7, 7, 7});
            inflater.inflate(unpacked);
        } catch (DataFormatException error) {
            System.out.println(error + " " + direct.flip().hashCode() + " " + Arrays.hashCode(unpacked));
        }
    }

    static void children() throws Exception {
        Process piped = new ProcessBuilder("sh", "-c", "echo $$; exit 3").start();
        System.out.println("child " + piped.inputReader().readLine() + " " + piped.waitFor());
        new ProcessBuilder("sh", "-c", "echo inherited $$; echo inherited $$ >&2").inheritIO()
                .start().waitFor();
        System.out.println("after the child");
    }

    static ByteBuffer line(String start) {
        return ByteBuffer.wrap((start + " " + System.nanoTime() + "\n").getBytes());
    }

    static void otherWaysToPrint() throws IOException {
        var out = new FileOutputStream(FileDescriptor.out);
        out.write('>');
        out.getChannel().write(line("channel"));
        out.getChannel().write(new ByteBuffer[] {line("gathered"), line("gathered")});
        try (var source = FileChannel.open(Files.write(Path.of("line"), line("sent").array()))) {
            source.transferTo(0, source.size(), out.getChannel());
        }
        try (var named = new FileOutputStream("/dev/stdout", true)) {
            named.write(line("named").array());
        }
        Files.write(Path.of("line"), line("not printed").array());
    }

    static void management() {
        var threads = ManagementFactory.getThreadMXBean();
        System.out.println("threads " + threads.getCurrentThreadCpuTime() + " "
                + Arrays.toString(threads.dumpAllThreads(true, false)).hashCode());
        System.out.println("heap " + ManagementFactory.getMemoryMXBean().getHeapMemoryUsage());
        ManagementFactory.getMemoryPoolMXBeans()
                .forEach(pool -> System.out.println(pool.getName() + " " + pool.getPeakUsage()));
        System.out.println("process " + ManagementFactory.getRuntimeMXBean().getName());
    }

    public static void main(String[] arguments) throws Exception {
        files();
        mappedFile();
        sockets();
        compression();
        children();
        otherWaysToPrint();
        management();
        System.out.println("strict " + StrictMath.atan2(NOISE[0], 3));
    }
}
