package shop;

import java.nio.file.Files;
import java.nio.file.Path;

/** With MEET set, two tests wait for each other, so they pass only in JVMs that run side by side. */
class Meeting {
    static void of(String own, String other) throws Exception {
        if (System.getenv("MEET") != null) {
            Files.writeString(Path.of(own + ".here"), "");
            while (!Files.exists(Path.of(other + ".here"))) {
                Thread.sleep(10);
            }
        }
    }
}
