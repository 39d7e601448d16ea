package kit;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Writes valid code that no compiler would: jumps anywhere with operands waiting, slots that change
 * their type, subroutines, and handlers that go back into loops. Slot 0 is fuel, so the code ends.
 */
public class Generator {
    public static final String DESCRIPTOR = "(IIJFDLjava/lang/Object;)J";

    private static final String TYPES = "IIIJJFDAA";
    private static final String ELEMENTS = "ZCFDBSIJA"; // in the order of newarray's codes
    private static final int ARRAYS = 16, SPARE = 26, LOCKS = 40, RETURN_ADDRESS = 48, WIDE = 300;

    /** Each is operand types, a result type, and instructions that map the one to the other. */
    private static final String[] OPERATIONS = {
        "II I iadd isub imul iand ior ixor ishl ishr iushr idiv irem", "I I ineg i2b i2c i2s",
        "JJ J ladd lsub lmul land lor lxor ldiv lrem", "JI J lshl lshr lushr", "J J lneg",
        "FF F fadd fsub fmul fdiv frem", "F F fneg", "DD D dadd dsub dmul ddiv drem", "D D dneg",
        "JJ I lcmp", "FF I fcmpl fcmpg", "DD I dcmpl dcmpg", "J I l2i", "F I f2i", "D I d2i",
        "I J i2l", "F J f2l", "D J d2l", "I F i2f", "J F l2f", "D F d2f", "I D i2d", "J D l2d", "F D f2d",
    };

    /** Each is an instruction, the values that it takes (1 or 2 cells), and those that it leaves. */
    private static final String[] SHUFFLES = {
        "pop 1 -", "pop2 11 -", "pop2 2 -", "swap 11 ba", "dup 1 aa", "dup_x1 11 bab", "dup_x2 111 cabc",
        "dup_x2 21 bab", "dup2 11 abab", "dup2 2 aa", "dup2_x1 111 bcabc", "dup2_x1 12 bab",
        "dup2_x2 1111 cdabcd", "dup2_x2 112 cabc", "dup2_x2 211 bcabc", "dup2_x2 22 bab",
    };

    private static final String[] TESTS = {
        "I ifeq ifne iflt ifge ifgt ifle", "II if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple",
        "A ifnull ifnonnull", "AA if_acmpeq if_acmpne",
    };

    private final Random random;
    private final int callees;
    private final List<String> code = new ArrayList<>();
    private final int wideBase;
    private final boolean tangled; // loops may have several entries
    private int current; // block
    private int labels;

    /** The code may call T.m0 and onwards, `callees` of them. */
    public Generator(Random random, int callees) {
        this.random = random;
        this.callees = callees;
        this.tangled = random.nextInt(5) == 0;
        this.wideBase = random.nextInt(4) == 0 ? WIDE : 8;
    }

    private void emit(String... lines) {
        code.addAll(List.of(lines));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private char pickFrom(String letters) {
        return letters.charAt(random.nextInt(letters.length()));
    }

    private String label() {
        return "l" + labels++;
    }

    private static char widened(char type) {
        return "ZBCS".indexOf(type) >= 0 ? 'I' : type;
    }

    private static String prefix(char type) {
        return type == 'J' ? "l" : type == 'Z' ? "b" : String.valueOf(Character.toLowerCase(type));
    }

    private static String descriptor(char type) {
        return type == 'A' ? "Ljava/lang/Object;" : String.valueOf(type);
    }

    private static int place(char type) {
        return "IJ.FD.A".indexOf(type);
    }

    /** A parameter, or a second variable of the same type. */
    private int slot(char type) {
        return place(type) + (random.nextBoolean() ? 1 : wideBase);
    }

    private void take(char type) {
        emit("invokestatic kit/World.take(" + descriptor(type) + ")V");
    }

    private void constant(char type) {
        String fraction = pick("NaN", "-0.0", "Infinity", "-Infinity", "0.5", "3e9", "-1e19", "1e-42", "-7.25");
        emit(switch (type) {
            case 'I' -> pick("iconst_" + pick("m1", "0", "1", "2", "3", "4", "5"), "bipush " + (byte) random.nextInt(),
                    "sipush " + (short) random.nextInt(), "ldc I " + (1 << random.nextInt(32)), "ldc I " + random.nextInt());
            case 'J' -> pick("lconst_" + random.nextInt(2), "ldc J -1", "ldc J " + (1L << random.nextInt(64)), "ldc J " + (random.nextLong() >> random.nextInt(64)));
            case 'F' -> pick("fconst_" + random.nextInt(3), "ldc F " + fraction);
            case 'D' -> pick("dconst_" + random.nextInt(2), "ldc D " + fraction);
            default -> pick("aconst_null", "ldc text", "aload " + (ARRAYS + random.nextInt(ELEMENTS.length())));
        });
    }

    private void values(String types, int depth) {
        for (char type : types.toCharArray()) {
            value(type, depth - 1);
        }
    }

    private void jumpSometimes(String target, int depth) {
        String[] test = pick(TESTS).split(" ");
        values(test[0], depth);
        emit(test[1 + random.nextInt(test.length - 1)] + " " + target);
    }

    private void world(int depth) {
        int way = random.nextInt(12);
        if (way < 8) {
            emit("aload " + (ARRAYS - 1));
        } else if (way == 8) {
            value('A', depth - 1);
            emit("checkcast kit/World");
        } else {
            String name = pick("kit/World", "kit/World$Halving", "kit/World$Counting");
            emit("new " + name, "dup");
            value('I', depth - 1);
            emit("invokespecial " + name + ".<init>(I)V");
        }
    }

    private void element(char type, int depth) {
        emit("aload " + (ARRAYS + ELEMENTS.indexOf(type)));
        value('I', depth - 1);
        emit("bipush " + (random.nextInt(12) == 0 ? 15 : 7), "iand");
    }

    private void newArray(char type) {
        emit(type == 'A' ? "anewarray " + pick("java/lang/Object", "java/lang/Object", "kit/World") : "newarray " + (4 + ELEMENTS.indexOf(type)));
    }

    private void operation(char type, int depth) {
        String[] operation;
        do {
            operation = pick(OPERATIONS).split(" ");
        } while (operation[1].charAt(0) != type);
        values(operation[0], depth);
        emit(operation[2 + random.nextInt(operation.length - 2)]);
    }

    private void special(char type, int depth) {
        int way = random.nextInt(4);
        if (type == 'A' && way == 0) {
            values("II", depth);
            emit("iconst_3", "irem", "swap", "iconst_1", "iand", "multianewarray [[[J 2");
        } else if (type == 'A') {
            world(depth);
        } else if (type == 'I' && way == 0) {
            value('A', depth - 1);
            emit("instanceof " + pick("kit/World", "kit/World$Counting", "java/lang/Comparable", "[Ljava/lang/Object;", "[I"));
        } else if (type == 'I' && way == 1) {
            emit("aload " + (ARRAYS + random.nextInt(ELEMENTS.length())), "arraylength");
        } else if (type == 'I') {
            world(depth);
            value(way == 2 ? 'I' : 'A', depth - 1);
            emit(way == 2 ? "invokevirtual kit/World.step(I)I" : "invokeinterface java/lang/Comparable.compareTo(Ljava/lang/Object;)I");
        } else if (type == 'J' && callees > 0 && way == 0) {
            emit("iconst_2");
            values("IJFDA", depth - 1);
            emit("invokestatic T.m" + random.nextInt(callees) + DESCRIPTOR);
        } else {
            values("" + type + type, depth);
            emit("invokestatic java/lang/Math." + pick("min", "max") + "(" + type + type + ")" + type);
        }
    }

    private void value(char type, int depth) {
        char stored = type == 'I' ? pickFrom("IZBCS") : type;
        switch (random.nextInt(depth <= 0 ? 4 : 14)) {
            case 0 -> constant(type);
            case 1, 2 -> emit(prefix(type) + "load " + slot(type));
            case 3 -> emit("getstatic kit/World.static" + type + " " + descriptor(type));
            case 4 -> {
                world(depth);
                emit("getfield kit/World.field" + stored + " " + descriptor(stored));
            }
            case 5 -> {
                element(stored, depth);
                emit(prefix(stored) + "aload");
            }
            case 6 -> {
                String other = label(), end = label();
                jumpSometimes(other, depth);
                value(type, depth - 1);
                emit("goto " + end, other + ":");
                value(type, depth - 1);
                emit(end + ":");
            }
            case 7 -> {
                value(type, depth - 1);
                emit(prefix(type) + "store " + (SPARE + 2 * depth));
                statement(depth - 1);
                emit(prefix(type) + "load " + (SPARE + 2 * depth));
            }
            case 8 -> special(type, depth);
            default -> {
                if (type == 'A') {
                    special(type, depth);
                } else {
                    operation(type, depth);
                }
            }
        }
    }

    private void shuffle(int depth) {
        String[] shuffle = pick(SHUFFLES).split(" ");
        StringBuilder types = new StringBuilder();
        shuffle[1].chars().forEach(size -> types.append(pickFrom(size == '1' ? "IFA" : "JD")));
        values(types.toString(), depth);
        emit(shuffle[0]);
        new StringBuilder(shuffle[2].replace("-", "")).reverse().chars().forEach(letter -> take(types.charAt(letter - 'a')));
    }

    private void locked(int depth) {
        String start = label(), handler = label(), end = label();
        world(depth);
        emit("dup", "astore " + (LOCKS + depth), "monitorenter", start + ":");
        statement(depth - 1);
        emit("aload " + (LOCKS + depth), "monitorexit", "goto " + end);
        emit(handler + ":", "aload " + (LOCKS + depth), "monitorexit", "athrow", end + ":");
        emit("catch " + start + " " + handler + " " + handler);
    }

    /** A counted loop over an array, which may run off its end. */
    private void loop(int depth) {
        String top = label(), end = label();
        int counter = SPARE + 2 * depth;
        char type = pickFrom(ELEMENTS);
        int array = ARRAYS + ELEMENTS.indexOf(type);
        emit(pick("iconst_0", "iconst_0", "iconst_3", "iconst_m1"), "istore " + counter, top + ":", "iload " + counter,
                pick("bipush 8", "iconst_5", "bipush 9", "aload " + array + ", arraylength"), "if_icmpge " + end);
        emit("aload " + array, "iload " + counter, prefix(type) + "aload");
        take(widened(type));
        statement(depth - 1);
        emit("iinc " + counter + " " + (1 + random.nextInt(2)), "goto " + top, end + ":");
    }

    private void statement(int depth) {
        char type = pickFrom(TYPES), stored = pickFrom(ELEMENTS);
        switch (random.nextInt(depth <= 0 ? 7 : 12)) {
            case 0, 1, 2 -> {
                value(type, depth - 1);
                emit(prefix(type) + "store " + slot(type));
            }
            case 3 -> {
                value(type, depth - 1);
                emit("putstatic kit/World.static" + type + " " + descriptor(type));
            }
            case 4 -> emit("iinc " + slot('I') + " " + pick("1", "-1", "100", "-3000"));
            case 5 -> emit("invokestatic kit/Frames.look()I", "pop");
            case 6 -> {
                value(type, depth - 1);
                take(type);
            }
            case 7 -> {
                world(depth);
                value(widened(stored), depth - 1);
                emit("putfield kit/World.field" + stored + " " + descriptor(stored));
            }
            case 8 -> {
                element(stored, depth);
                value(widened(stored), depth - 1);
                emit(prefix(stored) + "astore");
            }
            case 9 -> shuffle(depth);
            case 10 -> loop(depth);
            default -> locked(depth);
        }
    }

    private void start() {
        for (char type : "IJFDA".toCharArray()) {
            emit(prefix(type) + "load " + (1 + place(type)), prefix(type) + "store " + (wideBase + place(type)));
        }
        for (char type : ELEMENTS.toCharArray()) {
            emit("bipush 8");
            newArray(type);
            emit("astore " + (ARRAYS + ELEMENTS.indexOf(type)));
        }
        emit("new kit/World", "dup", "iload 1", "invokespecial kit/World.<init>(I)V", "astore " + (ARRAYS - 1));
    }

    private void loadAll(String types) {
        types.chars().forEach(type -> emit(prefix((char) type) + "load " + slot((char) type)));
    }

    private void takeAll(String types) {
        new StringBuilder(types).reverse().chars().forEach(type -> take((char) type));
    }

    private String block(int blocks) {
        int target = random.nextInt(blocks);
        return "b" + (tangled || target >= current ? target : 0);
    }

    private void leaveBlock(int blocks) {
        switch (random.nextInt(6)) {
            case 0 -> {
                value('I', 2);
                emit("iconst_4", "irem", String.join(" ", pick("tableswitch", "lookupswitch"), block(blocks), block(blocks), block(blocks), block(blocks)));
            }
            case 1 -> {
                world(1);
                emit("astore " + (ARRAYS - 1), "goto " + block(blocks));
            }
            default -> jumpSometimes(block(blocks), 2);
        }
    }

    public String method() {
        int blocks = 1 + random.nextInt(6);
        boolean subroutine = random.nextInt(8) == 0;
        String waiting = pick("", "", "I", "AJ", "DAF");
        emit("limits 80 " + Math.max(wideBase + 8, RETURN_ADDRESS + 1));
        start();
        loadAll(waiting);
        for (current = 0; current < blocks; current++) {
            emit("b" + current + ":", "iinc 0 -1", "iload 0", "ifle exit");
            for (int count = random.nextInt(4); count >= 0; count--) {
                statement(4);
            }
            emit(subroutine ? "jsr subroutine" : "nop");
            leaveBlock(blocks);
        }
        emit("goto b0", "exit:");
        takeAll(waiting);
        loadAll("IIJFDAA");
        takeAll("IIJFDAA");
        emit("lload 2", "lreturn");
        for (String caught : new String[] {pick("java/lang/ArithmeticException", "java/lang/NullPointerException"), "java/lang/RuntimeException"}) {
            String handler = label();
            emit("catch b" + random.nextInt(Math.min(blocks, 2)) + " exit " + handler + " " + caught, handler + ":");
            take('A');
            loadAll(waiting);
            emit("goto " + block(blocks));
        }
        if (subroutine) {
            emit("subroutine:", "astore " + RETURN_ADDRESS);
            statement(3);
            emit("ret " + RETURN_ADDRESS);
        }
        return String.join(",", code);
    }
}
