import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.*;

/** A client of Vitro's own events that knows only what docs/protocol.md says. */
public final class Vendor implements AutoCloseable {
    private static final byte COLLECTION = (byte) 200, PROMOTION = (byte) 201, WATCH = (byte) 202;
    private static final byte FIELD_ONLY = 9, INSTANCE_ONLY = 11, SKIP = (byte) 202, ACCESS = (byte) 203,
            ELEMENT_ONLY = (byte) 204, LOCAL_ONLY = (byte) 205;
    private static final byte READ = 1, WRITE = 2, CHANGE = 4, ENDED = 8;
    private static final int THREAD_AND_LOCATION = 8 + 25;

    private final Debuggee debuggee = new Debuggee(Debuggee.VITRO, "watched", Debuggee.LISTENING);
    private final Wire wire = new Wire(debuggee.readPort());
    private final Wire.Stop stop = wire.runTo("change");
    private final long kept = wire.staticObject(stop.type(), "kept");

    private Vendor() throws IOException {
        wire.ask(200, 1);
    }

    private int request(byte kind, byte[]... modifiers) throws IOException {
        return wire.ask(15, 1, kind, (byte) 2, modifiers.length, Wire.encode((Object[]) modifiers)).getInt();
    }

    private ByteBuffer next(byte kind) throws IOException {
        wire.ask(1, 9);
        return Wire.skip(wire.event(kind), THREAD_AND_LOCATION);
    }

    private void expectAccess(int access, long object, Object... oldAndNew) throws IOException {
        ByteBuffer event = next(WATCH);
        Debuggee.checkEqual(access, (int) event.get());
        Debuggee.checkEqual(object, Wire.skip(event, 1).getLong());
        Debuggee.checkEqual(ByteBuffer.wrap(Wire.encode(oldAndNew)), event);
    }

    private void expectEnd() throws Exception {
        wire.ask(1, 9);
        wire.event(99);
        Debuggee.checkEqual(List.of("status 0"), debuggee.finish());
    }

    private byte[] count() throws IOException {
        return Wire.encode(FIELD_ONLY, stop.type(), wire.member(4, stop.type(), "count"));
    }

    /** By an instruction and by reflection, but not to another object or to the same value. */
    private void changesOfAField() throws Exception {
        request(WATCH, count(), Wire.encode(INSTANCE_ONLY, kept));
        expectAccess(WRITE | CHANGE, kept, (byte) 'I', 0, (byte) 'I', 5);
        expectAccess(WRITE | CHANGE, kept, (byte) 'I', 5, (byte) 'I', 6);
        expectEnd();
    }

    private void readsAndWritesAfterASkip() throws Exception {
        int request = request(WATCH, count(), Wire.encode(INSTANCE_ONLY, kept),
                Wire.encode(ACCESS, (byte) (READ | WRITE)), Wire.encode(SKIP, 1));
        expectAccess(READ, kept, (byte) 'I', 5, (byte) 'I', 5);
        expectAccess(WRITE, kept, (byte) 'I', 5, (byte) 'I', 5);
        Debuggee.checkEqual(3L, wire.ask(200, 8, request).getLong());
    }

    private void anElementAndALocal() throws Exception {
        long weights = Wire.skip(wire.ask(9, 2, kept, 1, wire.member(4, stop.type(), "weights")), 5).getLong();
        request(WATCH, Wire.encode(ELEMENT_ONLY, weights, 0));
        request(WATCH, Wire.encode(LOCAL_ONLY, stop.thread(), 0, 0));
        expectAccess(WRITE | CHANGE, 0, (byte) 'I', 4, (byte) 'I', 5);
        expectAccess(WRITE | CHANGE, weights, (byte) 'D', Double.doubleToLongBits(0.5), (byte) 'D', Double.doubleToLongBits(2));
        expectAccess(ENDED, 0, (byte) 'V', (byte) 'V');
        expectEnd();
    }

    /** Forced collections may come first. */
    private void collections() throws Exception {
        request(COLLECTION);
        ByteBuffer event = next(COLLECTION);
        while (event.get() == 0) {
            event = next(COLLECTION);
        }
        Debuggee.check(event.getLong() >= event.getLong(), "no more in use than before");
    }

    private void aPromotion() throws Exception {
        long young = wire.ask(1, 11, "young").getLong();
        wire.ask(9, 7, young);
        request(PROMOTION, Wire.encode(INSTANCE_ONLY, young));
        while (wire.events.isEmpty()) {
            Debuggee.check(Wire.skip(wire.ask(202, 5, young), 8).get() != 4, "an event once it is old");
            wire.ask(202, 11, (byte) 0);
        }
        ByteBuffer event = wire.event(PROMOTION);
        Debuggee.checkEqual(0L, event.getLong(event.position()));
        Debuggee.checkEqual(young, Wire.skip(event, THREAD_AND_LOCATION + 1).getLong());
        Debuggee.checkEqual((byte) 4, Wire.skip(wire.ask(202, 5, young), 8).get());
    }

    @Override
    public void close() throws IOException {
        wire.close();
        debuggee.close();
    }

    interface Script {
        void run(Vendor client) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        for (Script script : List.<Script>of(Vendor::changesOfAField, Vendor::readsAndWritesAfterASkip,
                Vendor::anElementAndALocal, Vendor::collections, Vendor::aPromotion)) {
            try (Vendor client = new Vendor()) {
                script.run(client);
            }
        }
    }
}
