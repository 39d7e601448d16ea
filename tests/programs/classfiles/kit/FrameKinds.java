package kit;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;
import org.objectweb.asm.tree.analysis.*;

/** What a method's frame holds at each call, worked out by the JDK's bytecode library and not by a VM. */
final class FrameKinds extends Analyzer<BasicValue> implements Opcodes {
    /** A letter for each cell: I, F, A, or J or D for the second of two. Any other cell is '-'. */
    record Site(String slots, String operands) {}

    private static final class Offset extends LabelNode {
        final int offset;

        Offset(int offset) {
            this.offset = offset;
        }
    }

    private final Map<Integer, Site> sites = new HashMap<>();
    private final BitSet[] successors;
    private final BitSet[] live;
    private final AbstractInsnNode[] code;

    /** Puts an Offset before every instruction of a method that has any label. */
    static ClassNode read(byte[] file) {
        ClassNode node = new ClassNode();
        new ClassReader(file) {
            @Override
            protected Label readLabel(int offset, Label[] labels) {
                for (int i = labels[0] == null ? 0 : labels.length; i < labels.length; i++) {
                    labels[i] = new Label();
                    labels[i].info = new Offset(i);
                }
                return labels[offset];
            }
        }.accept(node, ClassReader.SKIP_FRAMES);
        return node;
    }

    FrameKinds(String owner, MethodNode method) throws AnalyzerException {
        super(new BasicInterpreter());
        code = method.instructions.toArray();
        successors = new BitSet[code.length];
        live = new BitSet[code.length];
        boolean hasSubroutine = false;
        for (int i = 0; i < code.length; i++) {
            successors[i] = new BitSet();
            live[i] = new BitSet();
            hasSubroutine |= code[i].getOpcode() == JSR;
        }
        if (!hasSubroutine) {
            Frame<BasicValue>[] frames = analyze(owner, method);
            findLiveReferences();
            for (int i = 0, offset = 0; i < code.length; i++) {
                offset = code[i] instanceof Offset label ? label.offset : offset;
                if (code[i] instanceof MethodInsnNode call && frames[i] != null) {
                    sites.put(offset, describe(frames[i], call, live[i]));
                }
            }
        }
    }

    /** Null if no method is called there, or if HotSpot may have rewritten the code. */
    Site at(int offset) {
        return sites.get(offset);
    }

    @Override
    protected void newControlFlowEdge(int from, int to) {
        successors[from].set(to);
    }

    @Override
    protected boolean newControlFlowExceptionEdge(int from, int to) {
        return true;
    }

    /** HotSpot forgets a reference that will not be read again. */
    private void findLiveReferences() {
        for (boolean changed = true; changed;) {
            changed = false;
            for (int i = code.length - 1; i >= 0; i--) {
                BitSet now = new BitSet();
                for (int next = successors[i].nextSetBit(0); next >= 0; next = successors[i].nextSetBit(next + 1)) {
                    now.or(live[next]);
                }
                if (code[i] instanceof VarInsnNode access) {
                    now.set(access.var, access.getOpcode() == ALOAD);
                }
                changed |= !now.equals(live[i]);
                live[i] = now;
            }
        }
    }

    private static String cells(BasicValue value) {
        return value.isReference() ? "A" : value.getType() == null ? "-" : "-".repeat(value.getSize() - 1) + value.getType().getDescriptor();
    }

    private static Site describe(Frame<BasicValue> frame, MethodInsnNode call, BitSet live) {
        StringBuilder slots = new StringBuilder(), operands = new StringBuilder();
        while (slots.length() < frame.getLocals()) {
            BasicValue value = frame.getLocal(slots.length());
            slots.append(value.isReference() && !live.get(slots.length()) ? "-" : cells(value));
        }
        int arguments = Type.getArgumentTypes(call.desc).length + (call.getOpcode() == INVOKESTATIC ? 0 : 1);
        for (int i = 0; i < frame.getStackSize() - arguments; i++) {
            operands.append(cells(frame.getStack(i)));
        }
        return new Site(slots.toString(), operands.toString());
    }
}
