import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class BasketTest {
    @Test
    public void addsWhileShown() throws InterruptedException {
        for (int round = 0; round < 20; round++) {
            Basket basket = new Basket();
            basket.add(10);
            assertEquals(10, basket.total());
            Thread display = new Thread(basket::total, "display");
            display.start();
            basket.add(20);
            display.join();
            assertEquals(30, basket.total());
        }
    }
}
