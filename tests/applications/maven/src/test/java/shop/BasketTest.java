package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;

public class BasketTest {
    @Test
    public void refusesNegativePrices() {
        assertThrows(IllegalArgumentException.class, () -> new Basket().add("tea", -1));
    }

    @Test
    public void isForkedOnTheSameSortOfVm() throws Exception {
        assertEquals(System.getProperty("parent.vm"), System.getProperty("java.vm.name"));
        Files.writeString(Path.of(System.getProperty("report")), "total " + new Basket().add("tea", 350).total());
    }
}
