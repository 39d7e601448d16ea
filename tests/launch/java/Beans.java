import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import javax.management.MBeanException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Prints flags by NAME, sets them by NAME=VALUE, and runs diagnostic commands by !OPERATION[,ARGUMENT]. */
public class Beans {
    public static void main(String[] arguments) throws Exception {
        HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String argument : arguments) {
            String[] parts = argument.split("[=,]");
            try {
                if (argument.startsWith("!")) {
                    System.out.print(command(parts[0].substring(1), parts.length > 1 ? parts[1] : null));
                } else if (parts.length > 1) {
                    flags.setVMOption(parts[0], parts[1]);
                } else {
                    VMOption flag = flags.getVMOption(argument);
                    System.out.println(argument + " " + flag.getValue() + " " + flag.getOrigin() + " " + flag.isWriteable());
                }
            } catch (IllegalArgumentException | MBeanException refusal) {
                System.out.println(argument + " is refused");
            }
        }
    }

    static Object command(String operation, String argument) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName bean = new ObjectName("com.sun.management:type=DiagnosticCommand");
        return argument == null
            ? server.invoke(bean, operation, null, null)
            : server.invoke(bean, operation, new Object[] {new String[] {argument}}, new String[] {String[].class.getName()});
    }
}
