// until: 21 (JDK 25 has no security manager)
// A security manager sees each protection domain on the stack, down to a doPrivileged.
// options: -Djava.security.manager=allow
import java.lang.invoke.MethodType;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.Permission;
import java.security.Policy;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.concurrent.FutureTask;
import support.Show;

public class Permissions {
    static final ProtectionDomain NOTHING = new ProtectionDomain(null, new java.security.Permissions());
    static final PrivilegedAction<Object> READ = () -> System.getProperty("file.separator");

    static Object inNewThread() {
        FutureTask<Object> task = new FutureTask<>(READ::run);
        new Thread(task).start();
        try {
            return task.get();
        } catch (Exception thrown) {
            return thrown;
        }
    }

    public static void main(String[] arguments) {
        AccessControlContext restricted = new AccessControlContext(new ProtectionDomain[] {NOTHING});
        Policy.setPolicy(new Policy() {
            public boolean implies(ProtectionDomain domain, Permission permission) {
                return !permission.getName().equals("user.home")
                        && !permission.getName().equals("accessClassInPackage.sun.misc");
            }
        });
        // After this the class loader, which would refuse too, is not asked again.
        MethodType.fromMethodDescriptorString("()Lsun/misc/Unsafe;", Permissions.class.getClassLoader());
        System.setSecurityManager(new SecurityManager());
        Show.value("granted", READ::run);
        Show.value("denied", () -> System.getProperty("user.home"));
        Show.value("closed package", () -> sun.misc.Unsafe.class);
        Show.value("restricted", () -> AccessController.doPrivileged(READ, restricted));
        Show.value("regained", () -> AccessController.doPrivileged(
                (PrivilegedAction<Object>) () -> AccessController.doPrivileged(READ), restricted));
        Show.value("inherited", () -> AccessController.doPrivileged(
                (PrivilegedAction<Object>) Permissions::inNewThread, restricted));
    }
}
