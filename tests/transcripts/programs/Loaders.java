import java.net.URL;
import java.net.URLClassLoader;

/** Runs shop.Cart once in each of two class loaders. */
public class Loaders {
    public static void main(String[] args) throws ReflectiveOperationException {
        URL classes = Loaders.class.getProtectionDomain().getCodeSource().getLocation();
        for (int i = 1; i <= 2; i++) {
            ClassLoader loader = new URLClassLoader(new URL[] {classes}, null);
            loader.loadClass("shop.Cart").getMethod("price", int.class).invoke(null, i);
        }
    }
}
