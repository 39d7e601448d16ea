// options: -Xms8m -Xmx8m
// collect-every: 5000
import java.lang.reflect.Field;
import support.Classes;
import support.Collect;

/** An old instance that spans many cards holds young objects from cards that are not adjacent. */
public class WideObjects {
    public static void main(String[] arguments) throws Exception {
        Class<?> type = Classes.inOwnLoader(Classes.file("Wide", 1000));
        Object wide = type.getConstructor().newInstance();
        Field[] fields = {type.getField("field0"), type.getField("field500"), type.getField("field999")};
        for (int round = 0; round < 2; round++) {
            for (Field field : fields) {
                field.set(wide, new StringBuilder(field.getName()).append(round));
            }
            for (int i = 0; i < 17; i++) {
                Collect.minor();
            }
            for (Field field : fields) {
                System.out.println(field.get(wide));
            }
        }
    }
}
