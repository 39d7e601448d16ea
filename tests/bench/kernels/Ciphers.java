// sizes: 30000 10
import java.nio.ByteBuffer;
import java.util.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Seals and opens records of the sizes that TLS has, with AES-GCM, and stores some under AES-CBC. */
public class Ciphers {
    static final SecretKeySpec KEY = new SecretKeySpec(new byte[32], "AES");

    static byte[] seal(Cipher cipher, int direction, long number, byte[] record, int length) throws Exception {
        byte[] nonce = ByteBuffer.allocate(12).putLong(number).array();
        cipher.init(direction, KEY, new GCMParameterSpec(128, nonce));
        cipher.updateAAD(nonce, 0, 5);
        return cipher.doFinal(record, 0, length);
    }

    public static void main(String[] arguments) throws Exception {
        Cipher sender = Cipher.getInstance("AES/GCM/NoPadding"), receiver = Cipher.getInstance("AES/GCM/NoPadding");
        Cipher store = Cipher.getInstance("AES/CBC/PKCS5Padding");
        store.init(Cipher.ENCRYPT_MODE, KEY, new IvParameterSpec(new byte[16]));
        Random random = new Random(1);
        byte[] page = new byte[16_384];
        random.nextBytes(page);
        long sum = 0;
        for (int number = Integer.parseInt(arguments[0]); number > 0; number--) {
            int length = random.nextBoolean() ? page.length : 1 + random.nextInt(1500);
            byte[] sealed = seal(sender, Cipher.ENCRYPT_MODE, number, page, length);
            byte[] opened = seal(receiver, Cipher.DECRYPT_MODE, number, sealed, sealed.length);
            sum += sealed[length] + (number % 8 == 0 ? store.doFinal(opened)[length - 1] : 0);
        }
        System.out.println(sum);
    }
}
