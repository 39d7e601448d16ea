// arguments: one two
public class Hello {
    public static void main(String[] arguments) {
        System.out.println("Hello");
        for (String argument : arguments) {
            System.err.println(argument);
        }
    }
}
