import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** A JDWP client that sends whatever it is given. */
final class Wire implements AutoCloseable {
    static final byte[] HANDSHAKE = "JDWP-Handshake".getBytes();

    record Reply(int error, ByteBuffer body) {}

    record Stop(long thread, long type, long method) {}

    final Socket socket;
    private final DataInputStream input;
    final Deque<ByteBuffer> events = new ArrayDeque<>();

    Wire(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        socket.getOutputStream().write(HANDSHAKE);
        Debuggee.check(Arrays.equals(HANDSHAKE, input.readNBytes(HANDSHAKE.length)), "a handshake");
    }

    /** Encodes bytes, ints, longs (ids), strings and raw byte arrays. */
    static byte[] encode(Object... fields) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (Object field : fields) {
            if (field instanceof Byte value) {
                out.writeByte(value);
            } else if (field instanceof Integer value) {
                out.writeInt(value);
            } else if (field instanceof Long value) {
                out.writeLong(value);
            } else if (field instanceof String text) {
                out.write(encode(text.getBytes(StandardCharsets.UTF_8).length, text.getBytes(StandardCharsets.UTF_8)));
            } else {
                out.write((byte[]) field);
            }
        }
        return bytes.toByteArray();
    }

    static String string(ByteBuffer body) {
        byte[] bytes = new byte[body.getInt()];
        body.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    static ByteBuffer skip(ByteBuffer body, int bytes) {
        return body.position(body.position() + bytes);
    }

    /** A reply, or null after queueing an event. */
    private Reply receive() throws IOException {
        ByteBuffer packet = ByteBuffer.wrap(input.readNBytes(input.readInt() - 4));
        packet.getInt();
        boolean isReply = packet.get() != 0;
        int error = packet.getShort();
        if (!isReply) {
            events.add(packet);
        }
        return isReply ? new Reply(error, packet) : null;
    }

    Reply send(int set, int command, Object... fields) throws IOException {
        byte[] body = encode(fields);
        socket.getOutputStream().write(encode(11 + body.length, 1, (byte) 0, (byte) set, (byte) command, body));
        return nextReply();
    }

    Reply nextReply() throws IOException {
        Reply reply = null;
        while (reply == null) {
            reply = receive();
        }
        return reply;
    }

    ByteBuffer ask(int set, int command, Object... fields) throws IOException {
        Reply reply = send(set, command, fields);
        Debuggee.checkEqual(0, reply.error());
        return reply.body();
    }

    ByteBuffer eventSet() throws IOException {
        while (events.isEmpty()) {
            receive();
        }
        return events.remove();
    }

    /** The next set's first event, positioned after its request id. */
    ByteBuffer event(int kind) throws IOException {
        ByteBuffer set = eventSet();
        set.position(set.position() + 5);
        Debuggee.checkEqual((byte) kind, set.get());
        set.getInt();
        return set;
    }

    /** The id of a field (command 4) or a method (command 5). */
    long member(int command, long type, String name) throws IOException {
        ByteBuffer body = ask(2, command, type);
        for (int left = body.getInt(); left > 0; left--) {
            long id = body.getLong();
            if (string(body).equals(name)) {
                return id;
            }
            string(body);
            body.getInt();
        }
        throw new AssertionError("no member " + name);
    }

    long findClass(String signature) throws IOException {
        return skip(ask(1, 2, signature), 5).getLong();
    }

    long staticObject(long type, String field) throws IOException {
        return skip(ask(2, 6, type, 1, member(4, type, field)), 5).getLong();
    }

    /** From the VM's start to the first instruction of Subject's method. */
    Stop runTo(String name) throws IOException {
        event(90);
        ask(15, 1, (byte) 8, (byte) 2, 1, (byte) 5, "Subject");
        ask(1, 9);
        ByteBuffer prepared = event(8);
        long thread = prepared.getLong();
        long type = skip(prepared, 1).getLong();
        long method = member(5, type, name);
        ask(15, 1, (byte) 2, (byte) 2, 1, (byte) 7, (byte) 1, type, method, 0L);
        ask(1, 9);
        event(2);
        return new Stop(thread, type, method);
    }

    /** Returns only once the VM has closed the connection. */
    void awaitClose() throws IOException {
        input.readAllBytes();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
