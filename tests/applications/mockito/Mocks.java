import static org.mockito.Mockito.*;

import java.util.ArrayList;
import java.util.List;

public class Mocks {
    static final class Meter {
        int read(String name) {
            return name.length();
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] arguments) {
        Meter real = new Meter();
        Meter meter = mock(Meter.class);
        when(meter.read(startsWith("gas"))).thenReturn(7).thenCallRealMethod();
        System.out.println(List.of(meter.read("gas"), meter.read("gas"), meter.read("water"), real.read("water")));

        List<String> list = spy(new ArrayList<>());
        doReturn(100).when(list).size();
        list.add("one");
        System.out.println(list.size() + " " + list.get(0));
        try {
            verify(list, times(2)).add("one");
        } catch (AssertionError complaint) {
            System.out.println(complaint.getMessage());
        }
    }
}
