import java.io.ByteArrayInputStream;
import java.util.stream.IntStream;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.tools.ExecFileLoader;

public class Coverage {
    interface Subject {
        static String classify(int number) {
            if (number % 15 == 0) {
                return "both";
            }
            try {
                return number < 0 ? "negative" : String.valueOf(100 / (number % 7));
            } catch (ArithmeticException seventh) {
                return "seventh";
            }
        }

        static void neverCalled() {
            System.out.println(classify(-1));
        }
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(IntStream.range(1, 100_000).mapToObj(Subject::classify).distinct().toList());

        Object agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
        ExecFileLoader probes = new ExecFileLoader();
        probes.load(new ByteArrayInputStream((byte[]) agent.getClass().getMethod("getExecutionData", boolean.class).invoke(agent, false)));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(probes.getExecutionDataStore(), coverage)
                .analyzeClass(Coverage.class.getResourceAsStream("Coverage$Subject.class"), "Subject");
        coverage.getClasses().iterator().next().getMethods().forEach(method -> System.out.println(
                method.getName() + " " + method.getInstructionCounter() + " " + method.getBranchCounter()));
    }
}
