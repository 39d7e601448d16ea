import java.util.*;
import java.util.regex.*;

/**
 * Random text from a grammar. A name says only roughly what type it has: i and j are numbers, a and
 * b objects of the hierarchy, s and t anything. So some of the text is not legal Java.
 */
class ScopeExpressions {
    /** A rule's first alternatives, up to the empty one, do not recurse. */
    static final Map<String, List<String>> RULES = new HashMap<>();

    static void rule(String name, String... alternatives) {
        RULES.put(name, List.of(alternatives));
    }

    static {
        rule("probe", "", "\"\" + (@any)", "\"\" + (@any)", "text(@any)", "@call", "@call", "@call", "kind(@any)",
            "text(make(() -> @any))", "make(() -> @call)", "\"\" + make(() -> { if (@cond) return @num; var y = @num; return -y; })");
        rule("any", "@num", "@obj", "s", "t", "", "@num", "@obj", "@str", "@list", "null", "@cond ? @any : @any", "same(@any)",
            "either(@any, @any)", "@self.s", "@obj.t", "@obj.s", "@class.s", "arr", "ints", "bx", "bx.get()", "mp", "@box",
            "(Object) (@any)", "@list.get(0)", "Optional.ofNullable(@any).orElse(null)",
            "switch (@int) { case 0, 1 -> @any; case 2 -> { var z = @any; yield z; } default -> @any; }");
        rule("num", "i", "j", "i", "j", "@literal", "", "i", "j", "@obj.i", "@obj.j", "@self.i", "@self.j", "@class.i", "@class.j",
            "(@num @operator @num)", "(@cond ? @num : @num)", "(@cond ? @num : @num)", "-(@num)", "(@primitive) (@num)", "same(@num)",
            "Math.max(@num, @num)", "ns.get(0)", "ints[1]", "@list.size()", "new Box<>(@num).held", "LIMIT", "SMALL",
            "@list.stream().mapToDouble(p -> p.i + @num).sum()", "@list.stream().filter(p -> p.j > @num).count()",
            "(switch (@str) { case \"x\": yield @num; case \"y\": default: yield @num; })",
            "Optional.of(@num).map(p -> p @operator @num).get()");
        rule("int", "1", "2", "", "(int) (@num) % 4", "@list.size()");
        rule("literal", "1", "70", "300", "2L", "'c'", "1.5", "2.5f", "(byte) 3", "(short) 4");
        rule("operator", "+", "-", "*", "+", "/", "%", "&", "<<", ">>>", "^");
        rule("relation", "<", "<=", ">", ">=", "!= 0 +");
        rule("primitive", "int", "long", "char", "byte", "short", "float", "double");
        rule("obj", "a", "b", "", "a", "b", "this", "@obj.a", "@obj.b", "@self.a", "@list.get(0)", "mp.get(\"k\")", "arr[0]", "@box.held",
            "@box.get()", "bx.get().get()", "same(@obj)", "either(@obj, @obj)", "(@cond ? @obj : @obj)", "((@class) @obj)", "@obj.self()",
            "new @class()", "new K()", "new L()", "@obj.new Part()", "first(@list)", "Optional.of(@obj).get()",
            "mp.entrySet().iterator().next().getValue()", "mp.getOrDefault(\"none\", null)", "Lib.<A>same(@obj)",
            "@list.stream().map(p -> p.a).findFirst().get()", "@list.stream().map(A::self).toList().get(0)",
            "Collections.max(@list, Comparator.comparing(p -> \"\" + p.s))", "make(() -> @obj)", "make(K::new)");
        rule("box", "bx", "", "new Box<>(@obj)", "Box.of(@obj)", "new Box<A>(@obj)", "bx.held", "new Box<>(@obj).with(@any)",
            "new Box<>(@any).map(p -> @obj)");
        rule("list", "xs", "", "xs", "@self.xs", "List.of(@obj, @obj)", "Arrays.asList(arr)", "Arrays.asList(@obj)", "new ArrayList<>(@list)",
            "Collections.unmodifiableList(@list)", "(@cond ? @list : @list)", "@list.stream().collect(Collectors.toList())",
            "@list.stream().collect(Collectors.groupingBy(p -> 1, Collectors.mapping(p -> p.b, Collectors.toList()))).get(1)",
            "@list.stream().flatMap(p -> Stream.of(p.a, @obj)).toList()");
        rule("str", "\"x\"", "\"y\"", "", "@call", "(\"\" + @num)", "String.valueOf(@any)", "new StringBuilder().append(@any).toString()",
            "(@obj instanceof @class q ? \"\" + q.s : \"no\")", "Optional.of(@any).map(@referent::@method).get()");
        rule("cond", "true", "i > j", "", "@num @relation @num", "@cond && @cond", "@obj instanceof @class", "!(@obj instanceof @class r) || r.i > @num",
            "@obj == @obj", "false");
        rule("call", "m(@any)", "n(@any)", "", "m(@arguments)", "n(@arguments)", "@obj.m(@arguments)", "@obj.m(@any)", "@obj.n(@arguments)",
            "@self.m(@arguments)", "@class.n(@arguments)", "I.super.d()", "@self.d()", "f(@function)");
        // javac takes a conditional in parentheses for a reference here, against the JLS.
        rule("function", "() -> @obj", "() -> s", "() -> i", "() -> same(j)", "() -> @num + 1", "() -> { return j; }", "() -> { }", "(A p) -> p.i", "(A p) -> p.s", "(p, w) -> p", "@obj::self", "A::self");
        rule("arguments", "@any", "@any", "@num", "@obj", "@any, @any", "@num, @num", " ");
        rule("self", "this", "this", "super", "Main.this", "Main.super", "K.this", "L.this", "Inner.this");
        rule("class", "A", "B", "C", "K", "L", "K", "L", "Base", "I", "Main", "T");
        rule("referent", "this", "a", "super", "A", "Main", "K");
        rule("method", "m", "n");
    }

    static final Pattern REFERENCE = Pattern.compile("@([a-z]+)");

    static String expand(Random random, String text, int depth) {
        return REFERENCE.matcher(text).replaceAll(match -> {
            List<String> all = RULES.get(match.group(1));
            int end = all.indexOf("");
            List<String> choices = end < 0 ? all : depth > 0 || end == 0 ? all.subList(end + 1, all.size()) : all.subList(0, end);
            String chosen = choices.get(random.nextInt(choices.size()));
            return Matcher.quoteReplacement(expand(random, chosen, end < 0 ? depth : depth - 1 - random.nextInt(2)));
        });
    }
}
