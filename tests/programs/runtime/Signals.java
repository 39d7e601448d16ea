// status: 143
import static support.Show.*;

import java.util.concurrent.LinkedBlockingQueue;
import sun.misc.Signal;

public class Signals {
    public static void main(String[] arguments) throws Exception {
        LinkedBlockingQueue<String> received = new LinkedBlockingQueue<>();
        for (String name : new String[] {"USR1", "WINCH"}) {
            Signal signal = new Signal(name);
            Signal.handle(signal, arrived -> received.add(arrived + " " + arrived.getNumber()));
            Signal.raise(signal);
            System.out.println(received.take());
        }
        value("unknown", () -> new Signal("NOPE"));
        for (String name : new String[] {"QUIT", "SEGV", "KILL"}) {
            value("reserved", () -> Signal.handle(new Signal(name), arrived -> { }));
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        for (String name : new String[] {"PIPE", "TERM"}) {
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + ProcessHandle.current().pid()).start().waitFor();
        }
        received.take();
    }
}
