// sizes: 1500 15
import java.math.*;
import java.time.*;
import java.time.format.*;
import java.util.*;

/** Formats invoices as text. */
public class Reports {
    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        DateTimeFormatter dates = DateTimeFormatter.ofPattern("dd MMM yyyy", Locale.ROOT);
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            StringBuilder page = new StringBuilder();
            for (int i = 0; i < 1000; i++) {
                BigDecimal price = BigDecimal.valueOf(i * 37L + round, 2).multiply(new BigDecimal("1.19")).setScale(2, RoundingMode.HALF_EVEN);
                page.append(String.format(Locale.ROOT, "%6d %-12s %10.2f %s%n", i, "item" + i, price, dates.format(LocalDate.ofEpochDay(18_000 + i))));
            }
            total += page.toString().hashCode();
        }
        System.out.println(total);
    }
}
