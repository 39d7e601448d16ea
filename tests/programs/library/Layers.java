// Modules made at run time: what they read and export decides what links.
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import support.Show;

public class Layers {
    /** Defines its own copy of layered.Member, which calls into the class path. */
    static class Copier extends ClassLoader {
        Copier() {
            super("copier", Layers.class.getClassLoader());
        }

        Class<?> copy() throws Exception {
            byte[] file = layered.Member.class.getResourceAsStream("Member.class").readAllBytes();
            return defineClass(null, file, 0, file.length);
        }
    }

    static ModuleLayer.Controller define(String name, String packageName, ClassLoader loader) {
        ModuleDescriptor descriptor =
                ModuleDescriptor.newModule(name).version("1.2").exports(packageName).build();
        ModuleReference reference = new ModuleReference(descriptor, null) {
            public ModuleReader open() {
                throw new UnsupportedOperationException();
            }
        };
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String wanted) {
                return Optional.of(reference).filter(unused -> wanted.equals(name));
            }

            public Set<ModuleReference> findAll() {
                return Set.of(reference);
            }
        };
        Configuration configuration =
                ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(name));
        return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), unused -> loader);
    }

    static void run(boolean readsClassPath) throws Exception {
        Copier loader = new Copier();
        ModuleLayer.Controller controller = define("made", "layered", loader);
        Class<?> member = loader.copy();
        if (readsClassPath) {
            controller.addReads(member.getModule(), Layers.class.getModule());
        }
        Show.value("call", () -> ((Callable<?>) member.getConstructor().newInstance()).call());
        Show.value("same name", () -> define("made", "other", loader));
        Show.value("same package", () -> define("other", "layered", loader));
        Show.value("reserved package", () -> define("other", "java.mine", loader));
    }

    public static void main(String[] arguments) throws Exception {
        run(false);
        run(true);
        Copier loader = new Copier();
        loader.copy();
        Show.value("already unnamed", () -> define("made", "layered", loader));
        Show.value("not exported", () -> jdk.internal.misc.VM.isBooted());
        Show.value("early classes", () -> List.of(Object.class.getModule(), int[].class.getModule(),
                String[].class.getModule(), void.class.getModule(), java.sql.Date.class.getModule()));
        Show.value("boot package", () -> List.of(String.class.getPackage().isSealed(),
                List.of(Package.getPackages()).contains(List.class.getPackage())));
    }
}
