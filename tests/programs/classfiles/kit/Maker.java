package kit;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes a class exactly as told, however wrong. Code is text: instructions by their mnemonics with
 * their operands, separated by commas; "name:" for a label; "limits STACK SLOTS"; "catch FROM TO
 * HANDLER CLASS"; "frame SLOT... | OPERAND..."; "ldc TEXT" or "ldc TYPE NUMBER"; and "byte N"
 * for one raw byte.
 */
public class Maker extends ClassWriter implements Opcodes {
    public final String name;

    public Maker(int version, int access, String name, String superName, String... interfaces) {
        super(0);
        this.name = name;
        visit(version, access, name, null, superName, interfaces);
    }

    public Maker(String name, String superName, String... interfaces) {
        this(V11, ACC_PUBLIC, name, superName, interfaces);
    }

    public Maker(String name) {
        this(name, "java/lang/Object");
    }

    public static Maker anInterface(String name, String... interfaces) {
        return new Maker(V11, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, "java/lang/Object", interfaces);
    }

    public Maker with(Consumer<Maker> addition) {
        addition.accept(this);
        return this;
    }

    public Maker field(int access, String name, String descriptor) {
        visitField(access, name, descriptor, null, null);
        return this;
    }

    public Maker constructor(String superName) {
        return method(ACC_PUBLIC, "<init>()V", "aload 0, invokespecial " + superName + ".<init>()V, return");
    }

    public Maker run(String code) {
        return method(ACC_PUBLIC | ACC_STATIC, "run()Ljava/lang/Object;", code);
    }

    /** The code is null for an abstract or native method. */
    public Maker method(int access, String signature, String code) {
        int split = signature.indexOf('(');
        MethodVisitor method = visitMethod(access, signature.substring(0, split), signature.substring(split), null, null);
        if (code != null) {
            method.visitMaxs(8, 8);
            Map<String, Label> labels = new HashMap<>();
            for (String line : code.replace('\n', ',').split(",")) {
                if (!line.isBlank()) {
                    assemble(method, labels, line.trim().split(" "));
                }
            }
        }
        return this;
    }

    private static final Map<String, Integer> OPCODES = new HashMap<>();

    private static int constant(String name) {
        try {
            return Opcodes.class.getField(name.toUpperCase()).getInt(null);
        } catch (ReflectiveOperationException missing) {
            throw new IllegalArgumentException(name);
        }
    }

    private static Label label(Map<String, Label> labels, String name) {
        return labels.computeIfAbsent(name, unused -> new Label());
    }

    private static int number(String word) {
        return Integer.decode(word);
    }

    private static Object number(String type, String text) {
        return switch (type) {
            case "I" -> Integer.valueOf(text);
            case "J" -> Long.valueOf(text);
            case "F" -> Float.valueOf(text);
            default -> Double.valueOf(text);
        };
    }

    /** After the default target come those for -1, 0, 1 and so on; a lookup's keys are three times that. */
    private static void select(MethodVisitor method, Map<String, Label> labels, String[] words) {
        Label[] targets = Stream.of(words).skip(2).map(name -> label(labels, name)).toArray(Label[]::new);
        if (words[0].equals("tableswitch")) {
            method.visitTableSwitchInsn(-1, targets.length - 2, label(labels, words[1]), targets);
        } else {
            method.visitLookupSwitchInsn(label(labels, words[1]), IntStream.range(-1, targets.length - 1).map(key -> 3 * key).toArray(), targets);
        }
    }

    private static void assemble(MethodVisitor method, Map<String, Label> labels, String[] words) {
        switch (words[0]) {
            case "limits" -> method.visitMaxs(number(words[1]), number(words[2]));
            case "byte" -> method.visitInsn(number(words[1]));
            case "frame" -> frame(method, labels, words);
            case "catch" -> method.visitTryCatchBlock(label(labels, words[1]), label(labels, words[2]),
                    label(labels, words[3]), words.length > 4 ? words[4] : null);
            case "ldc" -> method.visitLdcInsn(words.length == 2 ? words[1] : number(words[1], words[2]));
            case "tableswitch", "lookupswitch" -> select(method, labels, words);
            case "iinc" -> method.visitIincInsn(number(words[1]), number(words[2]));
            case "multianewarray" -> method.visitMultiANewArrayInsn(words[1], number(words[2]));
            default -> {
                if (words[0].endsWith(":")) {
                    method.visitLabel(label(labels, words[0].replace(":", "")));
                } else {
                    instruction(method, labels, OPCODES.computeIfAbsent(words[0], Maker::constant), words);
                }
            }
        }
    }

    private static void instruction(MethodVisitor method, Map<String, Label> labels, int opcode, String[] words) {
        if (words.length == 1) {
            method.visitInsn(opcode);
        } else if (opcode == BIPUSH || opcode == SIPUSH || opcode == NEWARRAY) {
            method.visitIntInsn(opcode, number(words[1]));
        } else if (opcode <= ASTORE || opcode == RET) {
            method.visitVarInsn(opcode, number(words[1]));
        } else if (opcode <= JSR || opcode >= IFNULL) {
            method.visitJumpInsn(opcode, label(labels, words[1]));
        } else if (opcode >= NEW) {
            method.visitTypeInsn(opcode, words[1]);
        } else {
            String owner = words[1].substring(0, words[1].indexOf('.'));
            String member = words[1].substring(owner.length() + 1);
            int split = member.indexOf('(');
            if (opcode <= PUTFIELD) {
                method.visitFieldInsn(opcode, owner, member, words[2]);
            } else {
                method.visitMethodInsn(opcode, owner, member.substring(0, split), member.substring(split),
                        opcode == INVOKEINTERFACE || words.length > 2);
            }
        }
    }

    private static void frame(MethodVisitor method, Map<String, Label> labels, String[] words) {
        Object[][] rows = new Object[2][words.length];
        int[] counts = new int[2];
        for (int i = 1, row = 0; i < words.length; i++) {
            if (words[i].equals("|")) {
                row = 1;
                continue;
            }
            rows[row][counts[row]++] = switch (words[i]) {
                case "top" -> TOP;
                case "int" -> INTEGER;
                case "float" -> FLOAT;
                case "long" -> LONG;
                case "double" -> DOUBLE;
                case "null" -> NULL;
                case "this" -> UNINITIALIZED_THIS;
                default -> words[i].startsWith("@") ? label(labels, words[i].substring(1)) : words[i];
            };
        }
        method.visitFrame(F_FULL, counts[0], rows[0], counts[1], rows[1]);
    }
}
