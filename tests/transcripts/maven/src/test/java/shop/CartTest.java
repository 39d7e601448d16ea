package shop;

import static org.junit.Assert.assertEquals;

public class CartTest {
    @org.junit.Test
    public void prices() throws Exception {
        assertEquals(6, Cart.price(2));
        Meeting.of("cart", "till");
    }
}
