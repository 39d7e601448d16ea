import java.security.MessageDigest;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class Sealing {
    static final byte[] OUT = new byte[64];

    static void warm() {}

    public static void main(String[] arguments) throws Exception {
        Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new IvParameterSpec(new byte[16]));
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        for (int round = 1; round <= 4000; round++) {
            cipher.update(new byte[64], 0, 64, OUT);
            digest.update(OUT);
            if (round % 1000 == 0) {
                warm();
            }
        }
    }
}
