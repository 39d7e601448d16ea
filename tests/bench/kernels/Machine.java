// sizes: 1600 25
/** A switch in a loop: a small stack machine that follows Collatz sequences. */
public class Machine {
    enum Code { PUSH, LOAD, STORE, ADD, MULTIPLY, HALVE, PARITY, JUMP, JUMP_IF_ZERO, STOP }

    record Step(Code code, int operand) {}

    static final Step[] PROGRAM = assemble("""
            LOAD 0, PUSH -1, ADD, JUMP_IF_ZERO 22, LOAD 1, PUSH 1, ADD, STORE 1,
            LOAD 0, PARITY, JUMP_IF_ZERO 18, LOAD 0, PUSH 3, MULTIPLY, PUSH 1, ADD, STORE 0, JUMP 0,
            LOAD 0, HALVE, STORE 0, JUMP 0, STOP""");

    static Step[] assemble(String text) {
        String[] lines = text.split(",");
        Step[] steps = new Step[lines.length];
        for (int i = 0; i < lines.length; i++) {
            String[] words = lines[i].strip().split(" ");
            steps[i] = new Step(Code.valueOf(words[0]), words.length > 1 ? Integer.parseInt(words[1]) : 0);
        }
        return steps;
    }

    static long run(long start) {
        long[] memory = {start, 0};
        long[] stack = new long[8];
        for (int next = 0, top = -1; ; ) {
            Step step = PROGRAM[next++];
            switch (step.code()) {
                case PUSH -> stack[++top] = step.operand();
                case LOAD -> stack[++top] = memory[step.operand()];
                case STORE -> memory[step.operand()] = stack[top--];
                case ADD -> stack[--top] += stack[top + 1];
                case MULTIPLY -> stack[--top] *= stack[top + 1];
                case HALVE -> stack[top] /= 2;
                case PARITY -> stack[top] %= 2;
                case JUMP -> next = step.operand();
                case JUMP_IF_ZERO -> next = stack[top--] == 0 ? step.operand() : next;
                case STOP -> {
                    return memory[1];
                }
            }
        }
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int start = 100 * Integer.parseInt(arguments[0]); start > 0; start--) {
            sum += run(start);
        }
        System.out.println(sum);
    }
}
