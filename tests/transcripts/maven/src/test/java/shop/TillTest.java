package shop;

import static org.junit.Assert.assertEquals;

public class TillTest {
    @org.junit.Test
    public void prices() throws Exception {
        assertEquals(15, Cart.price(5));
        Meeting.of("till", "cart");
    }
}
