import java.lang.reflect.Proxy;
import java.util.Arrays;

/** A proxy of the boot loader's lies in a package that has no location, and is not listed. */
public class BootPackages {
    public static void main(String[] arguments) {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, values) -> null);
        var names = Arrays.stream(Package.getPackages()).map(Package::getName).toList();
        System.out.println(names.contains("java.lang.reflect") + " " + names.contains(proxy.getClass().getPackageName()));
    }
}
