import java.io.File;
import java.util.*;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Prints what VisualVM's reader finds in each export of Exported, into a file beside it. */
public class ReadExport {
    static String fields(List<FieldValue> values, String pattern) {
        Map<String, String> found = new TreeMap<>();
        values.stream().filter(value -> value.getField().getName().matches(pattern))
                .forEach(value -> found.put(value.getField().getName(), value.getValue()));
        return found.toString();
    }

    static List<String> read(Heap heap) {
        List<String> lines = new ArrayList<>();
        JavaClass main = heap.getJavaClassByName("Exported");
        List<Instance> samples =
                ((ObjectArrayInstance) main.getValueOfStaticField("samples")).getValues();
        lines.add(fields(main.getStaticFieldValues(), "static.*"));
        lines.add(fields(samples.get(49_999).getFieldValues(), ".*"));
        lines.add(samples.get(0).getJavaClass().getInstancesCount() + " samples");
        for (Instance each : ((ObjectArrayInstance) main.getValueOfStaticField("arrays")).getValues()) {
            List<String> values = ((PrimitiveArrayInstance) each).getValues();
            lines.add(each.getJavaClass().getName() + " " + values.size()
                    + values.subList(Math.max(0, values.size() - 2), values.size()));
        }
        Instance link = (Instance) samples.get(7).getValueOfField("link");
        for (int step = 0; step < 3; step++, link = link.getNearestGCRootPointer()) {
            lines.add("held: " + link.getJavaClass().getName());
        }
        lines.add(main.getClassLoader().getJavaClass().getName());
        lines.add(heap.getSystemProperties().getProperty("java.specification.version"));
        Instance local = heap.getJavaClassByName("Exported$Local").getInstances().get(0);
        JavaFrameGCRoot root = (JavaFrameGCRoot) heap.getGCRoots(local).iterator().next();
        StackTraceElement[] stack = root.getThreadGCRoot().getStackTrace();
        lines.add(stack[root.getFrameNumber()].getMethodName() + " from " + stack[stack.length - 1]);
        return lines;
    }

    public static void main(String[] paths) throws Exception {
        for (String path : paths) {
            java.nio.file.Files.write(new File(path + ".txt").toPath(),
                    read(HeapFactory.createHeap(new File(path))));
        }
    }
}
