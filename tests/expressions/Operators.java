import java.nio.file.*;
import java.util.*;
import javax.tools.ToolProvider;

/**
 * Operators SEED COUNT FOLDER: writes a program that evaluates random expressions, and vdb commands
 * that assert that each has the same type and bits in the debugger.
 */
public class Operators {
    static final String[] INTEGRAL = {"byte", "short", "char", "int", "long"};
    static final String[] FLOATING = {"float", "double"};
    static final String[] WHOLE = {
        "0", "1", "-1", "31", "32", "63", "64", "127", "-128", "255", "65535", "'a'", "0x7fffffff", "0x80000000",
        "16777217", "1L", "0x7fffffffffffffffL", "0x8000000000000000L", "0x20000020000001L", "0x1000001000000001L"};
    static final String[] REAL = {
        "0.0", "-0.0", "0.1", "0.1f", "-2.5f", "1e300", "3e38f", "4.9e-324", "1e-45f", "2147483647.5", "-1e19",
        "Double.NaN", "Float.NEGATIVE_INFINITY"};
    static Random random;

    static String any(String... choices) { return choices[random.nextInt(choices.length)]; }

    /** Parentheses are left out at random where the result keeps its kind, to test precedence. */
    static String chain(String left, String operator, String right) { return left + " " + operator + " " + right; }

    static String whole(int depth) {
        return switch (depth == 0 ? random.nextInt(2) : random.nextInt(9)) {
            case 0 -> any(WHOLE).replace("-", " -");
            case 1 -> random.nextInt(6) == 0 ? "(+boxed)" : any(INTEGRAL) + random.nextInt(3);
            case 2 -> any("- ", "+ ", "~") + "(" + whole(depth - 1) + ")";
            case 3 -> "(" + any(INTEGRAL) + ") (" + number(depth - 1) + ")";
            case 4 -> chain(whole(depth - 1), any("/", "%"), "(" + whole(depth - 1) + " | 1)");
            case 5 -> "(" + truth(depth - 1) + " ? " + whole(depth - 1) + " : " + whole(depth - 1) + ")";
            default -> chain(whole(depth - 1), any("+", "-", "*", "&", "|", "^", "<<", ">>", ">>>"), whole(depth - 1));
        };
    }

    static String number(int depth) {
        return switch (depth == 0 ? random.nextInt(3) : random.nextInt(8)) {
            case 0 -> any(REAL).replace("-0", " -0");
            case 1 -> any(FLOATING) + random.nextInt(3);
            case 2 -> "(" + whole(depth) + ")";
            case 3 -> any("- ", "(float) ", "(double) ") + "(" + number(depth - 1) + ")";
            case 4 -> "(" + truth(depth - 1) + " ? " + number(depth - 1) + " : " + number(depth - 1) + ")";
            case 5 -> chain(number(depth - 1), any("/", "%"), "(" + any(FLOATING) + ") (" + number(depth - 1) + ")");
            default -> chain(number(depth - 1), any("+", "-", "*"), number(depth - 1));
        };
    }

    static String truth(int depth) {
        return switch (depth == 0 ? 0 : 1 + random.nextInt(4)) {
            case 0 -> any("true", "false", "yes");
            case 1 -> "!(" + truth(depth - 1) + ")";
            case 2 -> chain(truth(depth - 1), any("&&", "||", "&", "|", "^"), truth(depth - 1));
            default -> chain("+" + number(depth - 1), any("<", "<=", ">", ">=", "==", "!="), number(depth - 1));
        };
    }

    /** A compound assignment to a variable that no other expression reads, and that is set first. */
    static String update() {
        String type = any(INTEGRAL), variable = type + "Target";
        return "(" + variable + " = " + type + "0) * 0 + (" + variable + " "
            + any("+=", "-=", "*=") + " " + number(1) + ") + " + variable + any("++", "--") + " + " + variable;
    }

    public static void main(String[] arguments) throws Exception {
        random = new Random(Long.parseLong(arguments[0]));
        StringBuilder fields = new StringBuilder(), results = new StringBuilder();
        List<String> commands = new ArrayList<>(List.of("break Generated.stop", "run"));
        for (String type : List.of("byte", "short", "char", "int", "long", "float", "double")) {
            for (int i = 0; i < 3; i++) {
                String value = i == 0 ? any(WHOLE) : i == 1 ? any(REAL) : random.nextLong() + "L";
                fields.append("static %s %s%d = (%s) %s;\n".formatted(type, type, i, type, value));
            }
            String bits = type.equals("float") || type.equals("double") ? "Double.toHexString(v)" : "(long) v";
            fields.append("static %s %sTarget;\nstatic String show(%s v) { return \"%s \" + %s; }\n"
                .formatted(type, type, type, type, bits));
        }
        for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
            String expression = switch (i % 7) {
                case 0, 1, 2 -> whole(3);
                case 3, 4 -> number(3);
                case 5 -> truth(3);
                default -> update();
            };
            results.append("show(").append(expression).append("),\n");
            commands.add("assert show(" + expression + ").equals(expected[" + i + "])");
        }
        Path folder = Path.of(arguments[2]), source = folder.resolve("Generated.java");
        Files.write(folder.resolve("commands"), commands);
        Files.writeString(source, """
            public class Generated {
                static boolean yes = true;
                static Short boxed = -7;
                %s
                static String show(boolean v) { return "boolean " + v; }
                static String[] expected = {%s};
                static void stop() { }
                public static void main(String[] arguments) { stop(); }
            }
            """.formatted(fields, results));
        System.exit(ToolProvider.getSystemJavaCompiler().run(
            null, null, null, "-XDstringConcat=inline", "-proc:none", source.toString()));
    }
}
