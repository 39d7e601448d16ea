package world;

/** Calls a generated class in stages, each long enough for its traps to have the code compiled again. */
public final class Calls {
    private static final int[] SURPRISES = {0, 0, 0, 0, 0, 3, 3, 10, 10, 30, 30, 0};
    private static final int TAME_STAGES = 5, CALLS = 32;
    /** Enough for on-stack replacement. */
    private static final int MANY_ROUNDS = 2500;

    private static Inputs inputs;
    private static int stage;
    private static long longStage;

    public static void start(long seed) {
        inputs = new Inputs(seed);
        inputs.clear();
        stage = 0;
        longStage = seed % 3;
        Outcome.startCase();
    }

    /** For a class that is to be compiled before its initialiser has ended. */
    public static void whileInitializing(Case made) {
        runUntil(made, TAME_STAGES);
    }

    public static void finish(Case made) {
        runUntil(made, SURPRISES.length);
        inputs.renew();
    }

    private static void runUntil(Case made, int end) {
        for (; stage < end; stage++) {
            inputs.surprises = SURPRISES[stage];
            inputs.renew();
            for (int call = 0; call < CALLS; call++) {
                inputs.rounds = call == 2 && stage == longStage ? MANY_ROUNDS : 2;
                call(made);
            }
        }
    }

    private static void call(Case made) {
        Outcome.startCall();
        try {
            Outcome.take(made.call(inputs));
        } catch (RuntimeException | Outcome.Enough thrown) {
            Outcome.takeThrown(thrown);
        }
    }
}
