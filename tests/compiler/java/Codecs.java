import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.concurrent.Callable;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Usage: Codecs ROUNDS. Checks published test vectors until the code is compiled, and prints a digest of results on random inputs. */
public class Codecs extends Numbers {
    static final HexFormat HEX = HexFormat.of();
    static int rounds;

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static void expect(String expected, Callable<byte[]> work) throws Exception {
        for (int round = 0; round < rounds; round++) {
            String actual = HEX.formatHex(work.call());
            if (!actual.equals(expected)) {
                throw new AssertionError("round " + round + " gave " + actual + ", not " + expected);
            }
        }
    }

    static Cipher cipher(String mode, int direction, byte[] key, byte[] iv) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
        cipher.init(direction, new SecretKeySpec(key, "AES"),
                mode.equals("ECB") ? null : mode.equals("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv));
        return cipher;
    }

    static void expectCipher(String mode, String key, String iv, String plain, String secret) throws Exception {
        expect(secret, () -> cipher(mode, Cipher.ENCRYPT_MODE, HEX.parseHex(key), HEX.parseHex(iv)).doFinal(HEX.parseHex(plain)));
        expect(plain, () -> cipher(mode, Cipher.DECRYPT_MODE, HEX.parseHex(key), HEX.parseHex(iv)).doFinal(HEX.parseHex(secret)));
    }

    static void expectDigest(String algorithm, String digest) throws Exception {
        expect(digest, () -> MessageDigest.getInstance(algorithm).digest("abc".getBytes()));
    }

    static void publishedVectors() throws Exception {
        // RFC 1321, and the examples for FIPS 180.
        expectDigest("MD5", "900150983cd24fb0d6963f7d28e17f72");
        expectDigest("SHA-1", "a9993e364706816aba3e25717850c26c9cd0d89d");
        expectDigest("SHA-256", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        expectDigest("SHA-512", "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
                + "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f");
        // FIPS 197, appendix C.
        String counting = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f", block = "00112233445566778899aabbccddeeff";
        expectCipher("ECB", counting.substring(0, 32), "", block, "69c4e0d86a7b0430d8cdb78070b4c55a");
        expectCipher("ECB", counting.substring(0, 48), "", block, "dda97ca4864cdfe06eaf70a0ec0d7191");
        expectCipher("ECB", counting, "", block, "8ea2b7ca516745bfeafc49904b496089");
        // NIST SP 800-38A, appendix F.
        String key = "2b7e151628aed2a6abf7158809cf4f3c", plain = "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51";
        expectCipher("CBC", key, counting.substring(0, 32), plain, "7649abac8119b246cee98e9b12e9197d5086cb9b507219ee95db113a917678b2");
        expectCipher("CTR", key, "f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff", plain, "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff");
        // McGrew and Viega, The Galois/Counter Mode of Operation, test case 2.
        expectCipher("GCM", "00".repeat(16), "00".repeat(12), "00".repeat(16), "0388dace60b6a392f328c2b971b2fe78ab6e47d42cec13bdf53a67b21257bddf");
        // RFC 4648.
        expect(HEX.formatHex("Zm9vYmE=".getBytes()), () -> Base64.getEncoder().encode("fooba".getBytes()));
        expect(HEX.formatHex("foobar".getBytes()), () -> Base64.getDecoder().decode("Zm9vYmFy"));
    }

    static byte[] message() {
        return bytes(below(below(16) == 0 ? 10_000 : 600));
    }

    /** In two pieces, in place, in or outside the heap. */
    static byte[] run(Cipher cipher, byte[] input) throws GeneralSecurityException {
        int size = input.length + 16;
        ByteBuffer out = below(2) == 0 ? ByteBuffer.allocate(size) : ByteBuffer.allocateDirect(size);
        ByteBuffer in = out.duplicate().put(input).flip();
        cipher.update(in.limit(below(input.length + 1)), out);
        cipher.doFinal(in.limit(input.length), out);
        byte[] output = new byte[out.position()];
        out.get(0, output);
        return output;
    }

    static byte[] thereAndBack(String mode) throws GeneralSecurityException {
        byte[] key = bytes(16 + 8 * below(3)), iv = bytes(16), plain = message();
        plain = mode.equals("ECB") || mode.equals("CBC") ? Arrays.copyOf(plain, plain.length & -16) : plain;
        byte[] secret = run(cipher(mode, Cipher.ENCRYPT_MODE, key, iv), plain);
        if (!Arrays.equals(plain, run(cipher(mode, Cipher.DECRYPT_MODE, key, iv), secret))) {
            throw new AssertionError(mode + " lost the message");
        }
        return secret;
    }

    static byte[] damagedBase64() {
        byte[] digits = Base64.getMimeEncoder(4 * below(30), new byte[] {'\n'}).encode(message());
        if (digits.length > 0) {
            digits[below(digits.length)] = (byte) below(256);
        }
        try {
            return (below(2) == 0 ? Base64.getMimeDecoder() : Base64.getDecoder()).decode(digits);
        } catch (IllegalArgumentException refused) {
            return refused.getMessage().getBytes();
        }
    }

    static void print(String label, Callable<byte[]> work) throws Exception {
        long digest = 0;
        for (int round = 0; round < rounds; round++) {
            digest = mix(digest, Arrays.hashCode(work.call()));
        }
        System.out.println(label + " " + digest);
    }

    public static void main(String[] arguments) throws Exception {
        rounds = Integer.parseInt(arguments[0]);
        publishedVectors();
        for (String algorithm : "MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA-512/256".split(" ")) {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            print(algorithm, () -> {
                digest.update(message());
                return digest.digest(message());
            });
        }
        for (String mode : "ECB CBC CTR GCM CFB".split(" ")) {
            print(mode, () -> thereAndBack(mode));
        }
        for (Checksum sum : new Checksum[] {new CRC32(), new CRC32C()}) {
            print(sum.getClass().getSimpleName(), () -> {
                sum.update(bytes(below(2000)));
                return Long.toString(sum.getValue()).getBytes();
            });
        }
        print("Base64", Codecs::damagedBase64);
        print("Base64 for URLs", () -> Base64.getUrlDecoder().decode(Base64.getUrlEncoder().encode(message())));
    }
}
