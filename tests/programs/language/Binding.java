import static support.Show.*;

import elsewhere.Distant;
import java.util.List;

/** Which method a call selects, and which field a name means. */
public class Binding {
    interface Top { default String name() { return "Top"; } static String fixed() { return "static"; } }
    interface Left extends Top { default String name() { return "Left " + hidden(); } private String hidden() { return "private"; } }
    interface Right extends Top {}
    interface Again extends Top { String name(); }
    static class Diamond implements Right, Left {}
    static class Explicit implements Left, Right { public String name() { return "Explicit " + Left.super.name(); } }
    static class Provider { public String name() { return "Provider"; } }
    static class ClassWins extends Provider implements Left, Again {}
    abstract static class Miranda implements Again { String twice() { return name() + name(); } }
    static class Concrete extends Miranda { public String name() { return "Concrete"; } }

    static class Parent implements Comparable<Parent> {
        String field = "parent";
        static String statically() { return "parent"; }
        private String own() { return "parent"; }
        Object covariant() { return own(); }
        public int compareTo(Parent other) { return 1; }
    }

    static class Child extends Parent {
        String field = "child";
        static String statically() { return "child"; }
        String own() { return "child"; }
        String covariant() { return own() + " of " + super.covariant(); }
    }

    public static class Near extends Distant {
        String local() { return "Near"; }
    }

    static class D1 extends Child {} static class D2 extends D1 {} static class D3 extends D2 {}
    static class D4 extends D3 {} static class D5 extends D4 {} static class D6 extends D5 {}
    static class D7 extends D6 {} static class D8 extends D7 {}

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] arguments) {
        for (Top top : List.of(new Right() {}, new Diamond(), new Explicit(), new ClassWins(), new Concrete(), (Again) () -> "lambda")) {
            System.out.println(top.name());
        }
        value("abstract class", () -> ((Miranda) new Concrete()).twice() + Top.fixed());
        Parent parent = new D8();
        value("hiding", () -> List.of(parent.field, ((Child) parent).field, parent.statically(), parent.own(), parent.covariant()));
        value("bridge", () -> ((Comparable) parent).compareTo("text"));
        value("another package", () -> new Near().callLocal() + " " + new Near().local());
        value("Object's methods through an interface", () -> ((Top) new Diamond()).getClass().getName());
        for (Object deep : List.of(new D5(), new D6(), new D7(), new D8())) {
            System.out.println(List.of(deep instanceof D6, deep instanceof D7, deep instanceof D8, deep instanceof Comparable, deep instanceof Top));
        }
    }
}
