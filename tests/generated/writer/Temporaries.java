package writer;

import java.util.function.Supplier;

/** Writes a block whose objects need not be allocated: they are merged, nested, locked, compared and looked at. */
final class Temporaries {
    /** A, B and C are cells, K is one that is never written, N is a box, and R is a short array. */
    private static final String[] STEPS = {
        "A = new Cell(<int>);", "A = new Cell(<int>);", "A = new Cell(B);", "A = A.plus(<int>);", "A = B;",
        "A = <boolean> ? new Cell(1) : new Cell(<int>);", "{ Cell old = A; A = B; B = old; }",
        "A.count += <int>;", "A.count++;", "A.wide = <long>;", "A.real += 1.5;", "A.tiny += <int>;", "A.letter--;", "A.inner = B;",
        "SUM A.total();", "SUM A.id + B.count;", "SUM (A == B ? 1 : 2);", "SUM (A.inner == B ? 1 : 2);",
        "SUM (A.inner == null ? 0 : A.inner.count++);", "SUM A.divide(<divisor>);", "SUM ((Object) A instanceof Cell ? 1 : 2);",
        "if (never) Cell.published = A;", "SUM (Cell.published == A ? 1 : 2);", "SUM <int[]>[<index>];",
        "K = <boolean> ? Cell.SHARED : new Cell(<int>);", "K = K.plus(1);", "K = <boolean> ? K : new Cell(2);",
        "SUM K.id + (long) K.real + (long) K.single;", "SUM (K == Cell.SHARED ? 1 : 2);",
        "N = N + <int> * 50;", "SUM N;", "SUM java.util.Optional.ofNullable(<boolean> ? null : K).map(cell -> cell.id).orElse(0);",
        "R[0] += <int>;", "R[1] = (byte) (R[0] * 77);", "SUM R[1] + R.length;", "R = new byte[] {1, R[0]};"};

    private final Expressions values;
    private final Dice dice;
    private final String name;
    private final Supplier<String> look;

    Temporaries(Expressions values, Supplier<String> look) {
        this.values = values;
        this.dice = values.dice;
        this.name = values.newName();
        this.look = look;
    }

    private String named(String form) {
        int first = dice.below(3);
        return form.replaceAll("\\bA\\b", name + "c" + first).replaceAll("\\bB\\b", name + "c" + (first + 1 + dice.below(2)) % 3)
                .replaceAll("\\b[KNR]\\b", name + "$0").replace("SUM", "sum = sum * 31 +");
    }

    private String steps(int depth) {
        StringBuilder text = new StringBuilder("{\n");
        for (int count = 1 + dice.below(depth + 3); count > 0; count--) {
            text.append(step(depth)).append('\n');
        }
        return text + "}\n";
    }

    private String step(int depth) {
        if (depth == 0 || dice.chance(60)) {
            return dice.chance(4) ? look.get() : values.fill(named(dice.pick(STEPS)), 0);
        }
        String counter = values.newName();
        return switch (dice.below(6)) {
            case 0, 1 -> "for (int %1$s = 0; %1$s < 3; %1$s++) ".formatted(counter) + steps(depth - 1);
            case 2 -> named("synchronized (A) ") + steps(depth - 1);
            case 3 -> "try " + steps(depth - 1) + "catch (RuntimeException " + counter + ") " + steps(0);
            default -> values.fill("if (<boolean>) ", 0) + steps(depth - 1) + "else " + steps(0);
        };
    }

    String block() {
        return "{\n" + named("Cell %1$sc0 = new Cell(1), %1$sc1 = new Cell(2), %1$sc2 = new Cell(3), K = new Cell(4);\n".formatted(name)
                + "Integer N = 100;\nbyte[] R = new byte[2];\n") + steps(2) + named("SUM A.total() + K.id + N + R[0];\n}\n");
    }
}
