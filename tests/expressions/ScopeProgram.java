import java.util.*;

/**
 * A random program in two packages, in which a few names are declared again and again: as fields of
 * every access, locals, captured variables, imports, member and local classes, and overloads. Each
 * declaration and each probe has a line of its own, which can be left out if javac refuses it.
 */
class ScopeProgram {
    static final String STOP = "stop();";
    static final String MAIN = "app/Main.java";

    /** A name's possible types, each with an initialiser in which # is a new number. */
    static final Map<String, List<String>> VARIABLES = new TreeMap<>();
    static final List<String> SIGNATURES = List.of(
        "(int x)", "(long x)", "(double x)", "(char x)", "(short x)", "(float x)", "(Integer x)", "(Long x)", "(Character x)",
        "(Number x)", "(Object x)", "<U> (U x)", "(String x)", "(CharSequence x)", "(Comparable<?> x)", "<U extends Comparable<U>> (U x)",
        "(Base x)", "(A x)", "<U extends A & I> (U x)", "(B x)", "(C x)", "(I x)", "(List<A> x)", "(List<? extends B> x)",
        "(Collection<? super B> x)", "<U extends A> (Iterable<U> x)", "(Box<? extends A> x)", "(Number[] x)", "(Object... x)", "(int... x)",
        "(A... x)", "(long x, long... y)", "(int x, Object y)", "(Object x, Object y)", "(double x, double y)", "<U> (U x, List<U> y)", "()");

    static {
        List<String> numbers = List.of("int=#", "long=#L", "char=(char) (48 + # % 70)", "byte=(byte) #", "short=(short) #", "double=#.5",
            "float=#.25f", "Integer=#", "Long=#L", "Character=(char) (48 + # % 70)", "Short=(short) #", "Double=#.5");
        List<String> objects = List.of("A=Pool.c", "A=Pool.b", "B=Pool.c", "B=Pool.b", "C=Pool.c", "Base=Pool.c", "I=Pool.c", "T=(T) Pool.c");
        List<String> others = List.of("String=\"s#\"", "Object=\"o#\"", "Object=#", "CharSequence=\"c#\"", "Number=#L", "Comparable<String>=\"k#\"");
        for (String name : List.of("i", "j")) VARIABLES.put(name, numbers);
        for (String name : List.of("a", "b")) VARIABLES.put(name, objects);
        for (String name : List.of("s", "t")) VARIABLES.put(name, others);
        VARIABLES.put("xs", List.of("List<A>=Arrays.asList(Pool.c, Pool.b)", "List<? extends B>=Arrays.asList(Pool.c)", "List<B>=Arrays.asList(Pool.c)",
            "List<? super B>=Arrays.asList(Pool.c)", "List=Arrays.asList(Pool.c)", "List<T>=Arrays.asList((T) Pool.c)"));
        VARIABLES.put("ns", List.of("List<Integer>=List.of(#)", "List<? extends Long>=List.of(#L)", "List<Character>=List.of('n')"));
        VARIABLES.put("mp", List.of("Map<String, A>=Collections.singletonMap(\"k\", Pool.c)", "Map<String, ? extends B>=Collections.singletonMap(\"k\", Pool.c)"));
        VARIABLES.put("bx", List.of("Box<A>=new Box<>(Pool.c)", "Box<Box<B>>=new Box<>(new Box<>(Pool.c))", "Box<?>=new Box<>(Pool.c)", "BoxOfB=new BoxOfB()"));
        VARIABLES.put("arr", List.of("A[]=new C[] {Pool.c}", "B[]={Pool.c, Pool.b}"));
        VARIABLES.put("ints", List.of("int[]={#, #}", "Integer[]={#, #}"));
    }

    final Map<String, List<String>> files = new TreeMap<>();
    /** By line of the main file. */
    final Map<Integer, String> probes = new TreeMap<>();
    private final Random random;
    private List<String> lines;
    private int serial;

    ScopeProgram(long seed) {
        random = new Random(seed);
        library();
        hierarchy();
        mainClass();
    }

    private <E> E oneOf(List<E> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String oneOf(String... choices) {
        return oneOf(List.of(choices));
    }

    private void line(String... texts) {
        lines.addAll(List.of(texts));
    }

    private void file(String path) {
        files.put(path, lines = new ArrayList<>());
        line("package " + path.split("/")[0] + ";", "import java.util.*;", "import java.util.function.*;", "import java.util.stream.*;");
    }

    private String declaration(String name) {
        String[] parts = oneOf(VARIABLES.get(name)).split("=", 2);
        return parts[0] + " " + name + " = " + parts[1].replace("#", "" + ++serial) + ";";
    }

    private String access() {
        return oneOf("private ", "", "protected ", "public ", "public ");
    }

    /** A static field that held an object would depend on the order of initialisation. */
    private void members(String owner, int percent) {
        for (String name : VARIABLES.keySet()) {
            boolean isStatic = "ijst".contains(name) && random.nextInt(3) == 0;
            if (random.nextInt(100) < percent) line(access() + (isStatic ? oneOf("static ", "static final ") : "") + declaration(name));
        }
        for (String name : List.of("m", "n")) {
            for (int count = random.nextInt(100) < percent ? 2 + random.nextInt(8) : 0; count > 0; count--) {
                method(access() + (name.equals("n") ? "static " : ""), owner, name);
            }
        }
    }

    private void method(String modifiers, String owner, String name) {
        String signature = oneOf(SIGNATURES);
        int open = signature.indexOf('(');
        line(modifiers + signature.substring(0, open) + "String " + name + signature.substring(open) + " { return \"" + owner + signature + "\"; }");
    }

    private void body(String name, int percent) {
        members(name, percent);
        line("public String toString() { return \"" + name + "\"; }", "public String d() { return \"" + name + "\"; }");
    }

    private void library() {
        file("lib/Base.java");
        line("public class Base {");
        body("Base", 70);
        line(access() + "static class L { public static String s = \"Base.L\"; }", "}");
        file("lib/Box.java");
        line("public class Box<V> {", "public V held;", "public Box(V v) { held = v; }", "public V get() { return held; }",
            "public static <W> Box<W> of(W w) { return new Box<>(w); }", "public <W> Box<W> with(W w) { return new Box<>(w); }",
            "public <W> Box<W> map(Function<? super V, ? extends W> f) { return new Box<>(f.apply(held)); }",
            "public String toString() { return \"Box \" + held; }", "}");
        file("lib/K.java");
        line("public class K {", "public static String s = \"lib.K\";", "public String toString() { return s; }", "}");
        file("lib/Lib.java");
        line("public class Lib {", "public static final int LIMIT = 70000, SMALL = 66;",
            "public static Map<Integer, String> seen = new TreeMap<>();", "public static void stop() { }",
            "public static void see(int line, String value) { seen.put(line, value); }",
            "public static String text(Object o) { return o == null ? \"null\" : o.getClass().getName() + \" \" + o; }",
            "public static <U> U same(U u) { return u; }", "public static <U> U either(U u, U v) { return v; }",
            "public static <U> U first(Iterable<? extends U> all) { return all.iterator().next(); }",
            "public static <U> U make(Supplier<U> maker) { return maker.get(); }",
            "public static " + declaration("i"), "public static " + declaration("t"));
        for (String type : List.of("boolean", "byte", "char", "short", "int", "long", "float", "double", "Character", "Integer", "Long",
                "Double", "Number", "String", "CharSequence", "Base", "Object")) {
            line("public static String kind(" + type + " x) { return \"" + type + "\"; }");
        }
        for (String type : List.of("Runnable", "Supplier<Object>", "IntSupplier", "DoubleSupplier", "BinaryOperator<Object>")) {
            if (random.nextInt(4) > 0) line("public static String f(" + type + " x) { return \"" + type + "\"; }");
        }
        for (int count = 0; count < 4; count++) method("public static ", "Lib", "n");
        line("}");
    }

    private void hierarchy() {
        file("app/A.java");
        line("import lib.*;", "class Pool {", "static B b;", "static C c;", "}",
            "class BoxOfB extends Box<B> { BoxOfB() { super(Pool.c); } }", "interface I {", declaration("j"), declaration("s"),
            "default String m(Cloneable x) { return \"I\"; }", "default String d() { return \"I\"; }", "}", "class A extends Base {", "A self() { return this; }", "class Part extends B {");
        body("Part", 30);
        line("}");
        body("A", 80);
        line("}", "class B extends A implements I {", "B self() { return this; }");
        body("B", 70);
        line("}", "class C extends B {");
        body("C", 70);
        line("}");
    }

    private void mainClass() {
        file(MAIN);
        line("import lib.Base;", "import lib.Box;", "import lib.Lib;", oneOf("import lib.K;", "import lib.*;"), "import static lib.Lib.*;");
        line("public class Main<T extends " + oneOf("A", "B", "A & I") + "> extends " + oneOf("Object", "Object", "Base", "A") + " {");
        body("Main", 90);
        if (random.nextBoolean()) {
            line(oneOf("", "static ", "private ") + "class K extends " + oneOf("A", "C") + " {");
            body("Main.K", 50);
            line("}");
        }
        line("class Inner extends " + oneOf("Object", "Base", "A", "B", "Main<C>") + " implements I {");
        body("Inner", 40);
        runner("inner", 1, List.of());
        line("}");
        runner("run", 3, List.of());
        line("public static void main(String[] arguments) {", "for (int n = 0; n < 4; n++) { Pool.b = new B(); Pool.c = new C(); }",
            "Main<C> main = new Main<>();", "main.new Inner().inner();", "main.run();", "}", "}");
    }

    private void runner(String name, int depth, List<String> classes) {
        line(oneOf("", "", "<T extends B> ") + "void " + name + "() {");
        block(depth, classes, new HashSet<>());
        line("}");
    }

    private void probes() {
        line(STOP);
        for (int count = 0; count < 60; count++) {
            int number = lines.size() + 1;
            probes.put(number, ScopeExpressions.expand(random, "@probe", 2 + random.nextInt(4)));
            line("try { see(" + number + ", " + probes.get(number) + "); } catch (RuntimeException | IncompatibleClassChangeError e) { }");
        }
    }

    /** `taken` holds the names that this method may not declare again. */
    private void block(int depth, List<String> classes, Set<String> taken) {
        for (String name : VARIABLES.keySet()) {
            if (random.nextInt(4) == 0 && taken.add(name)) line(declaration(name));
        }
        probes();
        for (int count = 0; depth > 0 && count < 2; count++) {
            line("{");
            nested(depth - 1, classes, new HashSet<>(taken));
            line("}");
        }
    }

    private void nested(int depth, List<String> classes, Set<String> taken) {
        String parent = oneOf("Object", "Base", "A", "B", "C");
        String local = oneOf("K", "L");
        int kind = random.nextInt(3);
        if (kind == 0) {
            String[] form = oneOf("b|((Consumer<A>) @ -> {|}).accept(Pool.c);", "xs|List.of(List.<A>of(Pool.c)).forEach(@ -> {|});",
                "bx|Stream.of(Pool.c).map(Box<A>::new).map(@ -> {|return 1; }).toList();",
                "ns|Consumer<List<? extends Number>> c# = @ -> {|}; c#.accept(List.of(1));",
                "mp|Optional.of(Map.of(\"k\", Pool.b)).ifPresent((Map<String, B> @) -> {|});").replace("#", "" + ++serial).split("\\|");
            line(form[1].replace("@", taken.add(form[0]) ? form[0] : "unused" + serial));
            block(depth, classes, taken);
            line(form[2]);
        } else if (kind == 1 || classes.contains(local)) {
            line("new " + parent + "() {");
            body("anonymous" + ++serial, 25);
            runner("go", depth, classes);
            line("}.go();");
        } else {
            List<String> within = new ArrayList<>(classes);
            within.add(local);
            line("class " + local + " extends " + parent + " {");
            body(local + ++serial, 30);
            runner("go", depth, within);
            line("}", "new " + local + "().go();");
            probes();
        }
    }
}
