package writer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Choices for one class. Each class leaves out much of the language, so that what is left meets itself. */
final class Dice {
    /**
     * CASTS is tests, merges and chains of loads, on few objects of changing class, in loops that call and
     * store so little that their loads can move. NUMBERS is arithmetic, arrays and counters. OBJECTS is temporaries
     * that need not be allocated.
     */
    enum Theme { ANYTHING, CASTS, NUMBERS, OBJECTS }

    final Theme theme;
    private final SplittableRandom random;
    private final Map<Object, Boolean> allowed = new HashMap<>();
    private final int breadth;

    Dice(long seed) {
        random = new SplittableRandom(seed);
        theme = pick(Theme.ANYTHING, Theme.ANYTHING, Theme.CASTS, Theme.CASTS, Theme.NUMBERS, Theme.OBJECTS);
        breadth = theme == Theme.CASTS ? 75 : pick(25, 40, 60, 90);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean chance(int percent) {
        return below(100) < percent;
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[below(choices.length)];
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Prefers the last ones. */
    <T> T pickLate(List<T> choices) {
        return choices.get(Math.max(below(choices.size()), chance(50) ? choices.size() - 1 - below(2) : 0));
    }

    /** Gives one answer for a feature throughout the class. */
    boolean allows(Object feature) {
        return allowed.computeIfAbsent(feature, unused -> chance(breadth));
    }

    <T> T pickAllowed(List<T> choices) {
        T choice = pick(choices);
        for (int tries = 0; tries < 12 && !allows(choice); tries++) {
            choice = pick(choices);
        }
        return choice;
    }
}
