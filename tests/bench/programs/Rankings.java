// sizes: 30 1
import java.util.*;

/** Sorts objects by several keys, and arrays of numbers. */
public class Rankings {
    record Player(String name, int score, long joined) {}

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Random random = new Random(10);
        List<Player> players = new ArrayList<>();
        for (int i = 0; i < 150_000; i++) {
            players.add(new Player("player" + random.nextInt(50_000), random.nextInt(100), random.nextLong()));
        }
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(players, random);
            players.sort(Comparator.comparingInt(Player::score).reversed().thenComparing(Player::name).thenComparingLong(Player::joined));
            long[] times = players.stream().mapToLong(Player::joined).toArray();
            Arrays.sort(times);
            total += players.get(round).score + times[round] % 100;
        }
        System.out.println(total);
    }
}
