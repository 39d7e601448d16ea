package demo;

public class Main {
    public static void main(String[] arguments) throws Exception {
        System.out.println(Main.class.getModule() + " " + ModuleLayer.boot().findModule("java.sql").isPresent()
                + " " + String.class.getDeclaredField("value").trySetAccessible());
    }
}
