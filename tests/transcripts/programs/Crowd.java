/** Holds one object in a slot, beside more than a survivor space can take. */
public class Crowd {
    static final int[][] crowd = new int[20_000][25];

    public static void main(String[] args) {
        Crowd followed = new Crowd();
        System.out.println(followed != null);
    }
}
