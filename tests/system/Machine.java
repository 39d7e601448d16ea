/** Prints the largest heap and the number of processors. */
public class Machine {
    public static void main(String[] arguments) {
        Runtime runtime = Runtime.getRuntime();
        System.out.printf("%d MiB, %d%n", runtime.maxMemory() >> 20, runtime.availableProcessors());
    }
}
