import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Long searches in a history: their progress, cancelling them, the cap on checkpoints, and bad times. */
public final class Searches {
    private static final int CANCELLED = 903, NOT_FOUND = 41, ILLEGAL_ARGUMENT = 103, THREAD_NOT_SUSPENDED = 13;
    /** The checkpoints at the start and at the end, and the present. */
    private static final int FEWEST_REPLAYERS = 3;

    private final History history;
    private final Wire wire;

    private Searches(History history) {
        this.history = history;
        wire = history.wire;
    }

    private static byte[] packet(int set, int command, Object... fields) throws IOException {
        byte[] body = Wire.encode(fields);
        return Wire.encode(11 + body.length, 1, (byte) 0, (byte) set, (byte) command, body);
    }

    private void refusesBadTimes() throws IOException {
        for (String time : List.of("", "soon", "1.2", "-1", "1.2.3x", "99999999999999999999")) {
            Debuggee.checkEqual(ILLEGAL_ARGUMENT, wire.send(History.SET, History.GOTO, time).error());
        }
        Debuggee.checkEqual(99, wire.send(255, 2, (byte) 1).error()); // the back ends' own commands
    }

    private void cancelsGoto() throws IOException {
        String start = history.now();
        wire.socket.getOutputStream().write(Wire.encode(packet(History.SET, History.GOTO, "end"), packet(200, 2)));
        Debuggee.checkEqual(CANCELLED, wire.nextReply().error());
        wire.nextReply();
        Debuggee.checkEqual(start, history.now());
    }

    private void keepsToTheCap() throws IOException {
        Debuggee.checkEqual(NOT_FOUND, wire.send(History.SET, History.GOTO, "999999999999").error());
        ByteBuffer progress = wire.event(History.PROGRESS);
        Debuggee.check(progress.getLong() >= 0 && progress.getLong() > 0, "progress towards that time");
        history.goTo("end");
        while (history.debuggee.process.descendants().count() > FEWEST_REPLAYERS) {
            history.now(); // those that were dropped are on their way out
        }
    }

    private void interruptsReverseSearch() throws IOException {
        String end = history.now();
        // The loop meets this breakpoint each time, and in the wrong thread: the search is slow.
        long idleThread = Wire.skip(wire.ask(1, 4), 12).getLong();
        history.request(History.BREAKPOINT, history.entry(wire.findClass("LLengthy;"), "next").asModifier(),
                Wire.encode((byte) 3, idleThread));
        wire.events.clear();
        wire.ask(History.SET, History.DIRECTION, (byte) 1);
        wire.ask(1, 9);
        ByteBuffer progress = wire.event(History.PROGRESS);
        Debuggee.check(progress.getLong() < progress.getLong(), "progress towards the start");
        Debuggee.check(wire.findClass("LLengthy;") != 0, "an answer during the search");
        Debuggee.checkEqual(THREAD_NOT_SUSPENDED, wire.send(History.SET, History.NOW).error());
        wire.ask(1, 8);
        Debuggee.checkEqual(end, history.now());
    }

    public static void main(String[] arguments) throws Exception {
        try (History history = new History(false, List.of("Lengthy"), List.of(), "-XX:CheckpointMemory=1m")) {
            Searches searches = new Searches(history);
            history.wire.ask(15, 1, History.PROGRESS, (byte) 0, 0);
            searches.refusesBadTimes();
            searches.cancelsGoto();
            searches.keepsToTheCap();
            searches.interruptsReverseSearch();
        }
    }
}
