/** The class that hot swaps replace; the folders beside this file hold its other versions. */
public class Editable {
    String run() {
        return "first " + word();
    }

    String word() {
        return "version";
    }
}
