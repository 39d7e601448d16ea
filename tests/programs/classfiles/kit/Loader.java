package kit;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Defines the class files that it was given before it asks its parent. */
public class Loader extends ClassLoader {
    private final Map<String, byte[]> files = new HashMap<>();
    public Consumer<String> onRequest = name -> {};

    public Loader(String name, ClassLoader parent) {
        super(name, parent);
    }

    public Loader(Maker... classes) {
        this("test", Loader.class.getClassLoader());
        add(classes);
    }

    public Loader add(String name, byte[] file) {
        files.put(name.replace('/', '.'), file);
        return this;
    }

    public Loader add(Maker... classes) {
        for (Maker maker : classes) {
            add(maker.name, maker.toByteArray());
        }
        return this;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        onRequest.accept(name);
        byte[] file = files.get(name);
        return file == null ? super.loadClass(name, resolve) : defineClass(name, file, 0, file.length);
    }

    public static byte[] fileOf(String name) throws IOException {
        try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
            return in.readAllBytes();
        }
    }

    /** Loads, verifies and initialises a class, and says how that went. */
    public String link(String name) {
        try {
            Class.forName(name, true, this);
            return "linked";
        } catch (Throwable thrown) {
            return describe(thrown);
        }
    }

    /** Calls the class's static method "run", and says what it gave. */
    public String run(String name) {
        try {
            return "gave " + Class.forName(name, true, this).getMethod("run").invoke(null);
        } catch (java.lang.reflect.InvocationTargetException thrown) {
            return describe(thrown.getCause());
        } catch (Throwable thrown) {
            return describe(thrown);
        }
    }

    /** Without identity hashes, or a VerifyError's frames and listing. */
    public static String describe(Throwable thrown) {
        String text = thrown.toString();
        for (String section : new String[] {"\n  Current Frame:", "\n  Bytecode:"}) {
            text = text.contains(section) ? text.substring(0, text.indexOf(section)) : text;
        }
        text = text.contains(" @") ? text.replaceAll(" @(0x)?[0-9a-f]{5,}", " @hash") : text;
        return text + (thrown.getCause() == null ? "" : "\n  from " + describe(thrown.getCause()));
    }
}
