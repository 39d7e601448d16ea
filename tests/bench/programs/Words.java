// sizes: 90 1
import java.io.*;
import java.util.*;

/** Reads text, and splits, normalises and indexes its words. */
public class Words {
    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Random random = new Random(9);
        StringBuilder book = new StringBuilder();
        for (int i = 0; i < 200_000; i++) {
            book.append(Integer.toString((int) Math.abs(random.nextGaussian() * 9000), 36).replace('a', 'A')).append(i % 12 == 11 ? ".\n" : " ");
        }
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            Map<String, List<Integer>> index = new HashMap<>();
            BufferedReader reader = new BufferedReader(new StringReader(book.toString()));
            int number = 0;
            for (String line; (line = reader.readLine()) != null; number++) {
                for (String word : line.trim().split(" ")) {
                    index.computeIfAbsent(word.toLowerCase(Locale.ROOT).replace(".", ""), unused -> new ArrayList<>()).add(number);
                }
            }
            total += String.join(",", new TreeSet<>(index.keySet())).hashCode();
        }
        System.out.println(total);
    }
}
