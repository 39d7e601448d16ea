/** Changes one body, and leaves the other as it was. */
public class Editable {
    String run() {
        return "first " + word();
    }

    String word() {
        return "edition".toUpperCase();
    }
}
