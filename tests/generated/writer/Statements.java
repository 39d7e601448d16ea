package writer;

import static writer.Expressions.cast;
import static writer.Expressions.name;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import writer.Dice.Theme;
import writer.Expressions.Role;
import writer.Expressions.Variable;
import world.Inputs;

/** Writes the body of one method, which adds what it sees to `sum`. Every loop is short. */
final class Statements {
    private enum Kind { DECLARE, ASSIGN, EFFECT, REREAD, JUMP, LOOK, OVERRIDE, IF, TEST, MERGE, LOOP, ARRAY_LOOP, TRY, SWITCH, LOCK, TEMPORARIES }

    private static final Map<Theme, List<Kind>> KINDS = Map.of(
            Theme.ANYTHING, kinds("DECLARE DECLARE ASSIGN EFFECT EFFECT REREAD JUMP LOOK OVERRIDE IF TEST MERGE LOOP LOOP ARRAY_LOOP TRY SWITCH LOCK TEMPORARIES"),
            Theme.OBJECTS, kinds("TEMPORARIES"),
            Theme.CASTS, kinds("DECLARE ASSIGN ASSIGN IF TEST TEST TEST TEST MERGE MERGE MERGE LOOP"),
            Theme.NUMBERS, kinds("DECLARE ASSIGN ASSIGN EFFECT EFFECT JUMP IF IF LOOP LOOP ARRAY_LOOP ARRAY_LOOP TRY SWITCH"));

    static final List<Class<?>> NUMBER_ARRAYS = List.of(int[].class, int[].class, int[].class, long[].class, byte[].class,
            char[].class, short[].class, float[].class, double[].class);

    private final Expressions values;
    private final Dice dice;
    private final Supplier<String> exit;
    private final List<String> loops = new ArrayList<>(); // their labels
    private int trips; // how many the loops that are still to be opened may multiply to
    private int statements; // how many may still have statements inside them

    Statements(Expressions values, int trips, int statements, Supplier<String> exit) {
        this.values = values;
        this.dice = values.dice;
        this.trips = trips;
        this.statements = statements;
        this.exit = exit;
    }

    private static List<Kind> kinds(String names) {
        return Stream.of(names.split(" ")).map(Kind::valueOf).toList();
    }

    private int depth() {
        return dice.theme == Theme.CASTS ? dice.pick(0, 0, 0, 1) : dice.pick(0, 1, 1, 2, 2, 3);
    }

    private String fill(String form) {
        return values.fill(form, depth());
    }

    private static String add(String number) {
        return "sum = sum * 31 + " + number + ";\n";
    }

    private String use(String value, Class<?> type) {
        return add(values.use(value, type));
    }

    /** The variables that `text` declares go out of scope after it. */
    private String scoped(Supplier<String> text) {
        int count = values.scope.size();
        String written = text.get();
        values.scope.subList(count, values.scope.size()).clear();
        return written;
    }

    String sequence(int count) {
        StringBuilder text = new StringBuilder();
        while (count-- > 0) {
            text.append(statement());
        }
        return text.toString();
    }

    private String block(String first) {
        return scoped(() -> "{\n" + first + sequence(dice.pick(0, 0, 1, 2) + (first.isEmpty() ? 1 : 0)) + "}\n");
    }

    private String statement() {
        Kind kind = dice.pickAllowed(KINDS.get(dice.theme));
        if (dice.theme != Theme.CASTS && dice.chance(20) || kind.compareTo(Kind.IF) >= 0 && statements-- <= 0) {
            Class<?> type = dice.theme == Theme.CASTS ? int.class : values.anyType();
            return use(values.of(type, depth()), type);
        }
        return switch (kind) {
            case DECLARE -> declaration();
            case ASSIGN -> assignment();
            case EFFECT -> fill(values.form("effect")) + ";\n";
            case JUMP -> "if (" + condition() + ") " + jump();
            case REREAD -> reread();
            case LOOK -> look();
            case OVERRIDE -> "if (never) self = Later.make();\n";
            case IF -> "if (" + condition() + ") " + block("") + (dice.chance(50) ? "else " + block("") : "");
            case TEST -> test();
            case MERGE -> merge();
            case LOOP -> loop();
            case ARRAY_LOOP -> trips >= Inputs.SHORTEST ? arrayLoop() : loop();
            case TRY -> attempt();
            case SWITCH -> choice();
            case LOCK -> lock();
            case TEMPORARIES -> new Temporaries(values, this::look).block();
        };
    }

    /** With operands waiting. */
    private String look() {
        return add(fill("<int> * (<long> + Frames.look())"));
    }

    /** One object is locked within itself, and again straight after its release. */
    private String relock() {
        String held = values.newName(), enter = "synchronized (" + held + ") ";
        String owned = add("(Thread.holdsLock(" + held + ") ? 1 : 2)");
        return "{\nworld.Things.Base " + held + " = " + fill("<Base>") + ";\n"
                + enter + "{\n" + enter + block(dice.chance(50) ? look() : "") + (dice.chance(50) ? owned : "")
                + add(held + fill(".divide(<divisor>)")) + "}\n"
                + (dice.chance(50) ? add(held + ".value") : "") + enter + block("") + owned + "}\n";
    }

    private String lock() {
        if (dice.chance(50)) {
            return relock();
        }
        return fill("synchronized (<Base>) ") + (dice.chance(30) ? "{\n" + lock() + "}\n" : block(dice.chance(30) ? look() : ""));
    }

    /** Reads a place before and after something that may write it under another name. */
    private String reread() {
        String place = dice.pick("<Base>.value", "<Base>.next.value", "<int[]>[1]");
        String read = add(values.fill(place, 0));
        return read + values.fill(values.form("write of " + place), 0) + ";\n" + read;
    }

    private String condition() {
        Variable counter = values.variable(each -> each.role() == Role.COUNTER);
        return counter != null && dice.chance(dice.theme == Theme.CASTS ? 85 : 35) ? counter.name() + dice.pick(" % 2 == 0", " > 1", " != small", " >= 15", " < 0")
                : dice.chance(20) ? "never" : fill("<boolean>");
    }

    private String jump() {
        if (!loops.isEmpty() && dice.chance(85)) {
            return dice.pick("continue ", "continue ", "continue ", "break ") + dice.pickLate(loops) + ";\n";
        }
        return dice.chance(75) ? exit.get() : "throw new Problem();\n";
    }

    /** Often another name for an object. */
    String declaration() {
        Variable same = dice.theme == Theme.CASTS ? values.variable(each -> !each.type().isPrimitive()) : null;
        if (same != null) {
            return name(same.type()) + " " + values.declare(same.type(), same.usual(), Role.ASSIGNED) + " = " + same.name() + ";\n";
        }
        Class<?> usual = values.anyType();
        Class<?> type = usual.isPrimitive() ? usual : values.supertypeOf(usual);
        String value = values.of(usual, depth());
        return name(type) + " " + values.declare(type, usual, dice.pick(Role.FIXED, Role.ASSIGNED)) + " = " + value + ";\n";
    }

    /** An assignment that never runs leaves a phi that merges nothing. */
    private String assignment() {
        Variable variable = values.variable(each -> each.role() == Role.ASSIGNED);
        return variable == null ? declaration()
                : (dice.chance(dice.theme == Theme.CASTS ? 85 : 25) ? "if (never) " : "") + variable.name() + " = " + values.of(variable.usual(), depth()) + ";\n";
    }

    /** A variable, a field or an element, which may be read again. */
    private record Subject(String text, Class<?> type, Class<?> usual) {}

    private Subject subject() {
        Variable variable = values.variable(each -> !each.type().isPrimitive());
        if (variable == null || dice.chance(10)) {
            return new Subject(values.fill(dice.pick("<Base>.any", "anything"), 0), Object.class, world.Things.Left.class);
        }
        return new Subject(variable.name(), variable.type(), variable.usual());
    }

    /** A condition under which the subject may be used as the type. */
    private String guard(Subject subject, Class<?> type) {
        if (type.isAssignableFrom(subject.type) && dice.chance(70)) {
            return subject.text + " != null";
        }
        String object = cast(Object.class, subject.text);
        return dice.pick("%s instanceof %s", "%s instanceof %s", "%s instanceof %s", "%2$s.class.isInstance(%1$s)",
                "%s != null && %1$s.getClass() == %s.class").formatted(object, name(type));
    }

    private static String view(Subject subject, Class<?> type) {
        return cast(type, type.isAssignableFrom(subject.type) ? subject.text : "(Object) " + subject.text);
    }

    private String useOrStore(String variable, Class<?> type) {
        return Object[].class.isAssignableFrom(type) && dice.chance(30)
                ? variable + "[0] = " + values.of(type.getComponentType(), 0) + ";\n" : use(variable, type);
    }

    /** Reads what needs no test of the subject's class. */
    private String glance(Subject subject) {
        boolean isArray = Object[].class.isAssignableFrom(subject.type);
        return add(isArray && dice.chance(80) ? dice.pick("(%s[0] == null ? 1 : 2)", "%s.length").formatted(subject.text) : values.use(subject.text, Object.class));
    }

    private String test() {
        Subject subject = subject();
        Class<?> type = dice.chance(85) ? values.relativeOf(subject.usual) : values.referenceType();
        String before = dice.chance(40) ? glance(subject) : "";
        Supplier<String> inside = () -> {
            String variable = values.declare(type, type, Role.FIXED);
            return name(type) + " " + variable + " = " + view(subject, type) + ";\n" + useOrStore(variable, type);
        };
        String guard = dice.chance(10) ? "never" : guard(subject, type);
        return before + (dice.chance(30) ? "if (!(" + guard + ")) " + jump() + inside.get()
                : "if (" + guard + ") " + scoped(() -> block(inside.get())));
    }

    /** Each way into the merge makes its own test, often of one object. */
    private String merge() {
        Subject first = subject();
        Class<?> type = first.type != Object.class && dice.chance(40) ? first.type : values.relativeOf(first.usual);
        String variable = values.newName();
        boolean chained = dice.chance(50);
        StringBuilder text = new StringBuilder(name(type) + " " + variable + ";\n");
        for (int way = 0; way < 2; way++) {
            Subject subject = dice.chance(50) ? first : subject();
            Class<?> tested = values.relativeOf(type);
            tested = type.isAssignableFrom(tested) && dice.chance(60) ? tested : type;
            String assignment = variable + " = " + view(subject, tested) + ";\n";
            text.append(chained ? "if (" + guard(subject, tested) + ") " + assignment + "else "
                    : (way == 0 ? "if (" + condition() + ")" : "else") + " {\nif (!(" + guard(subject, tested) + ")) " + jump() + assignment + "}\n");
        }
        text.append(chained ? jump() : "");
        values.scope.add(new Variable(variable, type, type, Role.FIXED));
        return text + useOrStore(variable, type);
    }

    /** `header` has %1$s for the counter. */
    String loop(String header, int count, Role role) {
        int outerTrips = trips;
        trips /= count;
        String label = "l" + values.newName();
        loops.add(label);
        String text = scoped(() -> label + ": " + header.replace("%1$s", values.declare(int.class, int.class, role))
                + " {\n" + sequence(1 + dice.below(4)) + "}\n");
        loops.remove(label);
        trips = outerTrips;
        return text;
    }

    String loop() {
        if (trips >= Inputs.LONGEST && dice.chance(20)) {
            return loop(values.fill("for (int %1$s = 0; %1$s < <int[]>.length; %1$s++)", 0), Inputs.LONGEST, Role.COUNTER);
        }
        int count = Math.max(1, Math.min(trips, dice.pick(3, 4, 6, 12)));
        String header = dice.chance(60) ? "0; I < N; I++" : dice.pick("N; I > 0; I--", "N - 1; I >= 0; I--", "1; I <= N; I++",
                "0; I < 2 * N; I += 2", "N; I >= 0; I -= 3", "0; I != N; I++", "small % 8; I < N; I++", "0; I < small % 16 + N / 2; I++",
                "small; I < small + N && I - small < N; I++", "small; I <= small + N && I - small < N; I += 2",
                "small + N; I > small && small + N - I < N; I -= 2", "0; I++ < N;",
                "small, Ileft = N; Ileft > 0; I++, Ileft--", "small, Ileft = N; I < small + 2 * N && Ileft-- > 0; I += 3");
        return loop("for (int I = ".concat(header).replace("I", "%1$s").replace("N", "" + count) + ")", count, Role.COUNTER);
    }

    /** Of the kind that runs on vectors. Its arrays may be one, at different offsets. */
    String arrayLoop() {
        Variable array = values.variable(each -> NUMBER_ARRAYS.contains(each.usual()));
        Class<?> type = array == null ? dice.pick(NUMBER_ARRAYS) : array.usual();
        Class<?> element = type.getComponentType();
        boolean isReal = element == float.class || element == double.class;
        String target = values.newName(), source = values.newName(), counter = values.newName(), total = values.newName();
        Supplier<String> term = () -> dice.chance(25) ? dice.pick("small", "3", "200", target + "[1]")
                : dice.pick(target, source, source) + "[" + counter + dice.pick("", "", "", " + 1", " - 1", " + small", " + small - 1", " - (1 - small)") + "]";
        String value = term.get();
        for (int terms = dice.below(3); terms > 0; terms--) {
            value = "(" + value + (isReal ? dice.pick(" + ", " - ", " * ", " / ") + term.get()
                    : dice.chance(20) ? values.fill(" <shift> ", 0) + dice.pick(1, 7, 33) : values.fill(" <operator> ", 0) + term.get()) + ")";
        }
        if (!isReal && element != long.class && dice.chance(30)) {
            value = dice.pick("Math.min(%s, %s)", "Math.max(%2$s, %1$s)", "Math.abs(%s - %s)").formatted(value, term.get());
        }
        String reduction = dice.pick("%s += %s;\n", "%s += %s;\n", "%s ^= %s;\n", "%s |= %s;\n", "%s &= ~%s;\n", "%s = %2$s;\n",
                "%s = Math.max(%1$s, %s);\n", "%s = Math.min(%2$s, %1$s);\n");
        String store = "%s[%s] = (%s) %s;\n".formatted(target, counter + dice.pick("", "", " + 1"), name(element), value);
        String body = isReal || dice.chance(55) ? store : dice.pick("", store) + reduction.formatted(total, value);
        return "%s %s = %s, %s = %s;\n".formatted(name(type), target, values.of(type, 0), source, values.of(type, 0))
                + "%s %s = %d;\n".formatted(element == long.class ? "long" : dice.pick("int", "int", "long"), total, dice.pick(0, 0, -1, 5))
                + "for (int %1$s = %2$s; %1$s < Math.min(%3$s.length, %4$s.length) - %5$s; %1$s++) {\n%6$s}\n"
                        .formatted(counter, dice.pick("1", "1", "small % 8"), target, source, dice.pick("1", "7", "7"), body)
                + add(total) + use(target, type);
    }

    private String attempt() {
        String text = "try " + block("");
        boolean catches = dice.chance(80);
        for (String caught : new String[] {dice.pick("NullPointerException", "ClassCastException", "IndexOutOfBoundsException | Problem"), "RuntimeException"}) {
            if (catches && (caught.startsWith("Runtime") || dice.chance(40))) {
                String exception = values.newName();
                text += "catch (" + caught + " " + exception + ") " + block("Outcome.caught(" + exception + ");\n");
            }
        }
        return !catches || dice.chance(20) ? text + "finally " + scoped(() -> "{\n" + sequence(1) + "}\n") : text;
    }

    private String choice() {
        StringBuilder text = new StringBuilder("switch (" + fill(dice.pick("(int) <int>", "<index>", "<int> & 7")) + ") {\n");
        int key = dice.pick(0, 0, 0, 1, 1, -2, -2, Integer.MIN_VALUE, Integer.MAX_VALUE - 7);
        int gap = key > 0 ? 1 : dice.pick(1, 1, 1, 1, 2, 3, 1000);
        for (int cases = 2 + dice.below(7); cases > 0; cases--, key += gap) {
            text.append("case " + key + ": " + (dice.chance(30) ? block("") : add("" + cases)) + (dice.chance(75) ? "break;\n" : ""));
        }
        return text + (dice.chance(50) ? "default: " + block("") : "") + "}\n";
    }
}
