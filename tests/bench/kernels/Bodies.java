// sizes: 1000000 50000
import java.util.Random;

/** Floating point in fields: gravity between a few bodies. */
public class Bodies {
    double x, y, z, vx, vy, vz, mass;

    void attract(Bodies other, double time) {
        double dx = x - other.x, dy = y - other.y, dz = z - other.z;
        double square = dx * dx + dy * dy + dz * dz + 0.01;
        double pull = time / (square * Math.sqrt(square));
        vx -= dx * other.mass * pull;
        vy -= dy * other.mass * pull;
        vz -= dz * other.mass * pull;
        other.vx += dx * mass * pull;
        other.vy += dy * mass * pull;
        other.vz += dz * mass * pull;
    }

    static void advance(Bodies[] bodies, double time) {
        for (int i = 0; i < bodies.length; i++) {
            for (int j = i + 1; j < bodies.length; j++) {
                bodies[i].attract(bodies[j], time);
            }
        }
        for (Bodies body : bodies) {
            body.x += time * body.vx;
            body.y += time * body.vy;
            body.z += time * body.vz;
        }
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        Bodies[] bodies = new Bodies[16];
        for (int i = 0; i < bodies.length; i++) {
            Bodies body = bodies[i] = new Bodies();
            body.x = random.nextDouble();
            body.y = random.nextDouble();
            body.z = random.nextDouble();
            body.mass = random.nextDouble();
        }
        for (int step = Integer.parseInt(arguments[0]); step > 0; step--) {
            advance(bodies, 0.001);
        }
        System.out.println(bodies[0].x);
    }
}
