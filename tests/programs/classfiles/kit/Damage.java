package kit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.ClassReader;

/** A sound class file, and seeded ways to spoil it. */
public record Damage(String name, byte[] file, int poolEnd) {
    public static Damage of(String name, int version) throws IOException {
        byte[] file = Loader.fileOf(name);
        file[7] = (byte) version;
        return new Damage(name, file, new ClassReader(withVersion(file, 52)).header);
    }

    private static byte[] withVersion(byte[] file, int version) {
        byte[] copy = file.clone();
        copy[7] = (byte) version;
        return copy;
    }

    public static List<Damage> samples() throws IOException {
        List<Damage> all = new ArrayList<>();
        for (Class<?> sample : List.of(samples.Busy.class, samples.Busy.Point.class, samples.Busy.Shape.class)) {
            all.add(of(sample.getName(), 61));
        }
        all.add(of("samples.Plain", 49));
        all.add(of("samples.Plain", 50));
        return all;
    }

    /** Changes one byte, mostly past the constant pool and by little; `note` is told which. */
    public byte[] mutate(Random random, byte[] original, StringBuilder note) {
        byte[] copy = original.clone();
        int at = random.nextInt(5) == 0 ? random.nextInt(poolEnd) : poolEnd + random.nextInt(file.length - poolEnd);
        copy[at] = (byte) switch (random.nextInt(4)) {
            case 0 -> copy[at] + random.nextInt(7) - 3;
            case 1 -> copy[at] ^ 1 << random.nextInt(8);
            case 2 -> file[poolEnd + random.nextInt(file.length - poolEnd)];
            default -> random.nextInt(204);
        };
        note.append(' ').append(at).append('=').append(copy[at] & 255);
        return copy;
    }
}
