package shop;

public class Cart {
    public static int price(int items) {
        return items * 3;
    }

    public static void main(String[] args) {
        System.out.println(price(2));
    }
}
