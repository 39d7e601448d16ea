import java.net.*;

/** Runs a class from a folder that is not on the class path, so vdb does not have its file. */
public class Isolate {
    public static void main(String[] args) throws Exception {
        URL[] path = {new java.io.File(args[0]).toURI().toURL()};
        Class<?> main = new URLClassLoader(path, null).loadClass(args[1]);
        main.getMethod("main", String[].class).invoke(null, (Object) args);
    }
}
