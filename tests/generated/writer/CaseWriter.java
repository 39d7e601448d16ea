package writer;

import static writer.Expressions.name;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import world.Inputs;
import world.Things;
import writer.Dice.Theme;
import writer.Expressions.Helper;
import writer.Expressions.Role;
import writer.Expressions.Variable;

/**
 * Writes the source of one class: a method with loops, and helpers for it to inline. Everywhere,
 * `never` is false and `small` is from 1 to 7, until the inputs start to surprise.
 */
public final class CaseWriter {
    private static final String IMPORTS = """
            import static world.Things.*;
            import java.util.Arrays;
            import java.util.Objects;
            import java.util.function.IntUnaryOperator;
            import kit.Frames;
            import world.*;
            """;

    /** Its initialiser writes what its user may just have read. */
    private static final String LAZY = "static class Lazy {\nstatic int number = ++total + ++CONSTANT.value;\n}\n";

    private static final List<Class<?>> FEW_CLASSES = List.of(Things.Left.class, Things.Leaf.class, Things.Right.class,
            Things.Left[].class, Things.Base[].class, int[].class, Things.Pair.class);

    private final String name;
    private final Dice dice;
    private final Expressions values;
    private final StringBuilder overrides = new StringBuilder();
    private int methodCount;

    public CaseWriter(long seed) {
        name = "Case" + seed;
        dice = new Dice(seed);
        values = new Expressions(dice);
    }

    public int methodCount() {
        return methodCount;
    }

    private void startMethod() {
        methodCount++;
        values.scope = new ArrayList<>(List.of(new Variable("small", int.class, int.class, Role.FIXED)));
    }

    private String helperMethod(String name, Class<?> result, List<Class<?>> parameters) {
        startMethod();
        StringJoiner header = new StringJoiner(", ", name(result) + " " + name + "(", ") {\n").add("boolean never, int small");
        for (Class<?> type : parameters) {
            Class<?> usual = type == Object.class ? Things.Left.class : type;
            header.add(name(type) + " " + values.declare(type, usual, dice.pick(Role.FIXED, Role.ASSIGNED)));
        }
        Supplier<String> exit = () -> result == int.class ? "return (int) sum + " + values.of(result, 1) + ";\n"
                : "{\ntotal += sum;\nreturn " + values.of(result, 1) + ";\n}\n";
        return header + "long sum = 0;\n" + new Statements(values, 3, 2, exit).sequence(dice.below(3)) + exit.get() + "}\n";
    }

    /** A virtual one is overridden by a class that is loaded late. */
    private String helper(List<Variable> outer) {
        values.scope = outer;
        String name = "help" + values.helpers.size();
        Class<?> result = values.anyType();
        List<Class<?>> parameters = new ArrayList<>();
        for (int count = dice.pick(1, 1, 2, 3, 8); count > 0; count--) {
            parameters.add(dice.chance(25) ? Object.class : values.anyType());
        }
        boolean isVirtual = dice.chance(35);
        String text = (isVirtual ? "" : "static ") + (dice.chance(15) ? "synchronized " : "") + helperMethod(name, result, parameters);
        if (isVirtual) {
            overrides.append(helperMethod(name, result, parameters));
        }
        values.helpers.add(new Helper((isVirtual ? "self." : "") + name + "(never, small, ", result, parameters));
        return text;
    }

    /** Declares a parameter, and returns its argument. */
    private String parameter() {
        Role role = dice.pick(Role.FIXED, Role.FIXED, Role.ASSIGNED);
        if (dice.theme == Theme.CASTS) {
            return object(dice.pick(FEW_CLASSES), role, dice.pick(0, 0, 20), dice.pick(0, 40, 40, 40));
        }
        if (dice.chance(dice.theme == Theme.NUMBERS ? 50 : 25)) {
            Class<?> type = dice.pickAllowed(Expressions.PRIMITIVES);
            values.declare(type, type, role);
            return type == boolean.class ? "inputs.coin()" : Expressions.cast(type, type == int.class || type == long.class ? "inputs.number()" : "inputs.real()");
        }
        Class<?> usual = dice.theme == Theme.NUMBERS ? dice.pickAllowed(Statements.NUMBER_ARRAYS)
                : dice.chance(45) ? dice.pick(FEW_CLASSES) : dice.pickAllowed(Inputs.CLASSES);
        return object(usual, role, dice.pick(0, 0, 0, 0, 20), dice.pick(0, 0, 0, 40));
    }

    private String object(Class<?> usual, Role role, int nulls, int others) {
        Class<?> type = dice.theme == Theme.NUMBERS ? usual : values.supertypeOf(usual);
        values.declare(type, usual, role);
        return "inputs.object(%s.class, %s.class, %d, %d)".formatted(name(type), name(usual), nulls, others);
    }

    private String body() {
        boolean isLong = dice.chance(12);
        Statements statements = new Statements(values, isLong ? 4 : Inputs.LONGEST, dice.pick(3, 6, 12), () -> "return sum;\n");
        String start = switch (dice.chance(60) ? dice.theme : Theme.ANYTHING) {
            case CASTS -> statements.declaration();
            case NUMBERS -> statements.arrayLoop() + statements.arrayLoop();
            case ANYTHING, OBJECTS -> statements.sequence(dice.below(3));
        };
        return start
                + (isLong ? statements.loop("for (int %1$s = 0, round = 0; round < rounds; %1$s = ++round & 7)", 1, Role.COUNTER) : statements.loop())
                + statements.sequence(dice.below(2));
    }

    public String write() {
        startMethod();
        StringJoiner arguments = new StringJoiner(", ");
        for (int count = dice.theme == Theme.CASTS ? dice.pick(1, 1, 2) : 2 + dice.below(5); count > 0; count--) {
            arguments.add(parameter());
        }
        List<Variable> parameters = values.scope;
        StringBuilder members = new StringBuilder();
        for (int count = dice.below(dice.theme == Theme.CASTS ? 2 : 4); count > 0; count--) {
            members.append(helper(parameters));
        }
        values.scope = parameters;
        members.append("static long run(int rounds, boolean never");
        parameters.forEach(parameter -> members.append(", " + name(parameter.type()) + " " + parameter.name()));
        members.append(") {\nlong sum = 0;\n" + body() + "return sum;\n}\n");
        if (members.indexOf("Later") >= 0) {
            members.append("static class Later extends %s {\nstatic %1$s make() {\nreturn new Later();\n}\n%s}\n".formatted(name, overrides));
        }
        if (dice.chance(8)) {
            members.append("static {\nCalls.whileInitializing(self);\n}\n");
        }
        return IMPORTS + "public class %s implements Case {\nstatic %1$s self = new %1$s();\n".formatted(name)
                + "public long call(Inputs inputs) {\nreturn run(inputs.rounds, inputs.surprise(), (int) inputs.number(), " + arguments + ");\n}\n"
                + members + (members.indexOf("Lazy") >= 0 ? LAZY : "") + "}\n";
    }
}
