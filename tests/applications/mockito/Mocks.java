import static org.mockito.Mockito.*;

import java.util.Arrays;

public class Mocks {
    

    public static void main(String[] arguments) {
        Meter real = new Meter();
        Meter meter = mock(Meter.class);
        when(meter.read(startsWith("gas"))).thenReturn(7).thenCallRealMethod();
        System.out.println(Arrays.asList(meter.read("gas"), meter.read("gas"), meter.read("water"), real.read("water")));

        Meter spied = spy(real);
        doReturn(100).when(spied).read("oil");
        System.out.println(spied.read("oil") + " " + spied.read("coal"));
        try {
            verify(spied, times(2)).read("coal");
        } catch (AssertionError complaint) {
            System.out.println(complaint.getMessage());
        }
    }
}

final class Meter {
    int read(String name) {
        return name.length();
    }
}
