// sizes: 1250 5
import java.util.*;
import java.util.function.*;

/** Moves particles that are listed in a grid, with events for listeners. */
public class Simulation {
    enum Wall { LEFT, RIGHT }
    static class Particle {
        double x, y, speedX, speedY;
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Random random = new Random(13);
        List<Particle> particles = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            Particle particle = new Particle();
            particle.x = random.nextDouble() * 100;
            particle.y = random.nextDouble() * 100;
            particle.speedX = random.nextDouble() - 0.5;
            particles.add(particle);
        }
        Map<Wall, Integer> hits = new EnumMap<>(Wall.class);
        List<Consumer<Wall>> listeners = List.of(wall -> hits.merge(wall, 1, Integer::sum), Objects::requireNonNull);
        for (int round = 0; round < rounds; round++) {
            Map<Long, List<Particle>> grid = new HashMap<>();
            particles.forEach(each -> grid.computeIfAbsent((long) Math.floor(each.x / 3) * 1000 + (long) Math.floor(each.y / 3), unused -> new ArrayList<>()).add(each));
            for (List<Particle> cell : grid.values()) {
                for (Particle one : cell) {
                    for (Particle other : cell) {
                        double dx = one.x - other.x, dy = one.y - other.y;
                        one.speedY += 1e-5 * dy / (0.1 + Math.sqrt(dx * dx + dy * dy));
                    }
                }
            }
            for (Particle each : particles) {
                each.y += each.speedY;
                if ((each.x += each.speedX) < 0 || each.x > 100) {
                    each.speedX = -each.speedX;
                    listeners.forEach(listener -> listener.accept(each.x < 0 ? Wall.LEFT : Wall.RIGHT));
                }
            }
        }
        System.out.println(hits);
    }
}
