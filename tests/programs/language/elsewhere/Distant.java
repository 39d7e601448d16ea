package elsewhere;

public class Distant {
    String local() {
        return "Distant";
    }

    public String callLocal() {
        return local();
    }
}
