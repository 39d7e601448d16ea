package writer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import world.Inputs;
import world.Things;
import writer.Dice.Theme;

/** Writes expressions over the variables in scope. */
final class Expressions {
    enum Role { FIXED, ASSIGNED, COUNTER }

    /** `usual` is the class that its value has, most of the time. */
    record Variable(String name, Class<?> type, Class<?> usual, Role role) {}

    /** `call` is the text before the arguments. */
    record Helper(String call, Class<?> result, List<Class<?>> parameters) {}

    static final List<Class<?>> PRIMITIVES = List.of(int.class, long.class, float.class, double.class, boolean.class);
    static final List<Class<?>> REFERENCES = Stream.concat(Stream.of(Object.class, Things.Shape.class), Inputs.CLASSES.stream()).toList();

    private static final Pattern HOLE = Pattern.compile("<([\\w\\[\\]]+)>");
    private static final Map<String, Class<?>> TYPES = new HashMap<>();

    static {
        Stream.concat(PRIMITIVES.stream(), REFERENCES.stream()).forEach(type -> TYPES.put(name(type), type));
    }

    final Dice dice;
    final List<Helper> helpers = new ArrayList<>();
    List<Variable> scope = new ArrayList<>();
    private int names;

    Expressions(Dice dice) {
        this.dice = dice;
    }

    static String name(Class<?> type) {
        return type.getSimpleName();
    }

    static String cast(Class<?> type, String value) {
        return "((" + name(type) + ") " + value + ")";
    }

    String newName() {
        return "v" + names++;
    }

    String declare(Class<?> type, Class<?> usual, Role role) {
        scope.add(new Variable(newName(), type, usual, role));
        return scope.get(scope.size() - 1).name;
    }

    /** Null if there is none. */
    Variable variable(Predicate<Variable> fits) {
        List<Variable> fitting = scope.stream().filter(fits).toList();
        return fitting.isEmpty() ? null : dice.pickLate(fitting);
    }

    /** Mostly one that is related to a variable's. */
    Class<?> referenceType() {
        Variable variable = variable(each -> !each.type.isPrimitive());
        return variable == null || dice.chance(15) ? dice.pickAllowed(REFERENCES) : relativeOf(variable.usual);
    }

    Class<?> relativeOf(Class<?> usual) {
        return dice.pick(REFERENCES.stream().filter(type -> type != Object.class
                && (type.isAssignableFrom(usual) || usual.isAssignableFrom(type))).toList());
    }

    Class<?> supertypeOf(Class<?> usual) {
        return dice.pick(REFERENCES.stream().filter(type -> type.isAssignableFrom(usual)).toList());
    }

    Class<?> anyType() {
        return dice.theme != Theme.NUMBERS && dice.chance(50) ? referenceType() : dice.chance(50) ? int.class : dice.pickAllowed(PRIMITIVES);
    }

    String fill(String form, int depth) {
        return HOLE.matcher(form).replaceAll(hole -> Matcher.quoteReplacement(fillHole(hole.group(1), depth)));
    }

    private String fillHole(String name, int depth) {
        return switch (name) {
            case "index" -> index(depth);
            case "class" -> name(referenceType());
            case "lambda" -> lambda(depth);
            default -> TYPES.containsKey(name) ? of(TYPES.get(name), depth) : fill(dice.pick(Grammar.formsOf(name)), depth);
        };
    }

    private String index(int depth) {
        Variable counter = variable(each -> each.role == Role.COUNTER);
        if (dice.theme == Theme.CASTS && dice.chance(80)) {
            return "0";
        }
        if (counter != null && dice.chance(55)) {
            return counter.name + dice.pick("", "", "", " + 1", " + small", " - 1 + small");
        }
        return dice.chance(70) ? dice.pick("0", "0", "1", "small") : "(" + of(int.class, depth - 1) + " & 15)";
    }

    private String lambda(int depth) {
        List<Variable> outer = scope;
        scope = new ArrayList<>(outer.stream().filter(each -> each.role == Role.FIXED).toList());
        String text = cast(TYPES.get("IntUnaryOperator"), declare(int.class, int.class, Role.FIXED) + " -> " + of(int.class, depth));
        scope = outer;
        return text;
    }

    private boolean isAtHand(MatchResult hole) {
        Class<?> type = TYPES.get(hole.group(1));
        return type == null || type.isPrimitive() || scope.stream().anyMatch(each -> type.isAssignableFrom(each.usual));
    }

    /** Prefers a form for whose objects there are variables. */
    String form(String name) {
        String form = dice.pickAllowed(Grammar.formsOf(name));
        for (int tries = 0; tries < 6 && !HOLE.matcher(form).results().allMatch(this::isAtHand); tries++) {
            form = dice.pickAllowed(Grammar.formsOf(name));
        }
        return form;
    }

    /** Null when no variable will do. A cast usually succeeds. */
    private String leaf(Class<?> type) {
        if (type.isPrimitive()) {
            Variable variable = dice.chance(80) ? variable(each -> each.type == type) : null;
            return variable != null ? variable.name : dice.pick(Grammar.formsOf(name(type) + " constant"));
        }
        boolean casts = dice.allows("casts") && dice.chance(40);
        Variable variable = variable(each -> type.isAssignableFrom(casts ? each.usual : each.type));
        return variable == null ? null : cast(type, "(Object) ".repeat(type.isAssignableFrom(variable.type) ? 0 : 1) + variable.name);
    }

    /** Its static type is `type`, or for an int a narrower one. */
    String of(Class<?> type, int depth) {
        String leaf = depth <= 0 || dice.chance(type.isPrimitive() ? 20 : 65) ? leaf(type) : null;
        if (leaf != null) {
            return leaf;
        }
        if (depth > 0 && dice.chance(10)) {
            String other = !type.isPrimitive() && dice.chance(15) ? cast(type, "null") : of(type, depth - 1);
            return "(" + of(boolean.class, depth - 1) + " ? " + of(type, depth - 1) + " : " + other + ")";
        }
        List<Helper> fitting = helpers.stream().filter(helper -> type.isAssignableFrom(helper.result)).toList();
        if (depth > 0 && !fitting.isEmpty() && dice.chance(25)) {
            return cast(type, call(dice.pick(fitting), depth - 1));
        }
        String form = depth < 0 ? Grammar.formsOf(name(type)).get(0) : form(name(type));
        return cast(type, fill(form, depth - 1));
    }

    String call(Helper helper, int depth) {
        return helper.parameters.stream().map(type -> of(type, depth)).collect(Collectors.joining(", ", helper.call, ")"));
    }

    /** A number that depends on what the value holds, read through its static type. */
    String use(String value, Class<?> type) {
        if (type.isPrimitive()) {
            String form = type == boolean.class ? "(%s ? 1 : 2)" : type == float.class || type == double.class ? "bits(%s)" : "%s";
            return form.formatted(value);
        }
        if (type.isArray()) {
            Class<?> component = type.getComponentType();
            Class<?> element = component.isPrimitive() && !PRIMITIVES.contains(component) ? int.class : component;
            return dice.chance(20) ? value + dice.pick(".length", ".length / 4") : use(value + "[" + index(1) + "]", element);
        }
        String hole = "<" + name(Things.Base.class.isAssignableFrom(type) && dice.chance(70) || type == Things.Leaf.class ? Things.Base.class : type) + ">.";
        List<String> forms = Stream.of("int", "long").flatMap(name -> Grammar.formsOf(name).stream()).filter(form -> form.startsWith(hole)).toList();
        if (forms.isEmpty() || dice.chance(10)) {
            return dice.pick("(%s == null ? 1 : 2)", "(%s.getClass() == (Object) Numbers.class ? 1 : 2)").formatted(value);
        }
        return hole.equals("<Base>.") && dice.chance(dice.theme == Theme.CASTS ? 85 : 40) ? value + ".next.value" : value + fill(dice.pickAllowed(forms).substring(hole.length() - 1), 1);
    }
}
