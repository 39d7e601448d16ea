// sizes: 1000 25
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;

/** Building, splitting, searching, formatting and encoding strings. */
public class Text {
    static final Pattern ADDRESS = Pattern.compile("([a-z]+)(\\d+)@([a-z]+)\\.org");
    static final String[] WORDS = {"alpha", "beta", "gamma", "delta", "épsilon", "zeta", "eta"};

    static long work(Random random) {
        StringBuilder builder = new StringBuilder();
        for (int i = 0; i < 1000; i++) {
            builder.append(WORDS[random.nextInt(WORDS.length)]).append(random.nextInt(100));
            builder.append(i % 10 == 0 ? "@example.org " : " ");
        }
        String text = builder.toString();
        long sum = text.toUpperCase(Locale.ROOT).replace("ETA", "e").getBytes(StandardCharsets.UTF_8).length;
        Map<String, String> index = new HashMap<>();
        for (String word : text.split(" ")) {
            index.put(word, word.substring(1) + ":" + word.indexOf('a'));
        }
        for (Matcher matcher = ADDRESS.matcher(text); matcher.find(); ) {
            sum += String.format("%s/%04d", matcher.group(1), Integer.parseInt(matcher.group(2))).hashCode();
        }
        return sum + String.join(",", index.values()).hashCode();
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            sum += work(random);
        }
        System.out.println(sum);
    }
}
