// sizes: 2000 2
import java.security.MessageDigest;
import java.util.*;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Fingerprints files as a repository does, and signs a short token for each. */
public class Digests {
    public static void main(String[] arguments) throws Exception {
        Random random = new Random(1);
        byte[] file = new byte[100_000];
        random.nextBytes(file);
        Mac signer = Mac.getInstance("HmacSHA256");
        signer.init(new SecretKeySpec(file, 0, 32, "HmacSHA256"));
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            int length = random.nextInt(file.length);
            for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
                MessageDigest digest = MessageDigest.getInstance(algorithm);
                digest.update(file, 0, length);
                sum += Base64.getUrlEncoder().encodeToString(signer.doFinal(digest.digest())).hashCode();
            }
        }
        System.out.println(sum);
    }
}
