/** Prints what it was started with. */
public class Surroundings {
    public static void main(String[] args) throws Exception {
        System.out.println(String.join("|", args));
        System.out.println(System.getProperty("colour") + " " + System.getenv("SHAPE") + " " + System.getenv("HOME"));
        System.out.println(System.getProperty("user.dir") + " " + System.in.read());
        System.out.write(new byte[] {'"', 0, (byte) 0xff, '\n'});
        System.err.print("Content-Length: 2\r\n\r\n{}");
        System.exit(3);
    }
}
