// sizes: 750 5
import java.util.*;
import java.util.regex.*;

/** Matches log lines with regular expressions. */
public class LogScan {
    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Pattern entry = Pattern.compile("(\\d+\\.\\d+\\.\\d+\\.\\d+) - (\\w+) \\[([^]]+)] \"(GET|POST) (\\S+)\" (\\d{3})");
        Pattern digits = Pattern.compile("/\\d+");
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            lines.add("10.0." + i % 255 + "." + i % 91 + " - user" + i % 17 + " [12/Mar/2024:10:" + i % 60 + "] \"" + (i % 3 == 0 ? "POST" : "GET") + " /shop/" + i + "/item" + i % 9 + "\" " + (200 + i % 4 * 100));
        }
        Map<String, Integer> counts = new TreeMap<>();
        for (int round = 0; round < rounds; round++) {
            for (String line : lines) {
                Matcher matcher = entry.matcher(line);
                if (matcher.find()) {
                    counts.merge(digits.matcher(matcher.group(5)).replaceAll("/N") + matcher.group(6), 1, Integer::sum);
                }
            }
        }
        System.out.println(counts.hashCode());
    }
}
