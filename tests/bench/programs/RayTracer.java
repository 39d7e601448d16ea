// sizes: 75 1
import java.util.*;

/** Renders spheres with immutable vectors. */
public class RayTracer {
    record Vec(double x, double y, double z) {
        Vec plus(Vec o) { return new Vec(x + o.x, y + o.y, z + o.z); }
        Vec minus(Vec o) { return new Vec(x - o.x, y - o.y, z - o.z); }
        Vec times(double k) { return new Vec(x * k, y * k, z * k); }
        double dot(Vec o) { return x * o.x + y * o.y + z * o.z; }
        Vec unit() { return times(1 / Math.sqrt(dot(this))); }
    }
    record Ray(Vec origin, Vec direction) {}
    record Hit(double distance, Sphere sphere) {}
    record Sphere(Vec centre, double radius) {
        Optional<Hit> hit(Ray ray) {
            Vec offset = centre.minus(ray.origin);
            double along = offset.dot(ray.direction), gap = along * along - offset.dot(offset) + radius * radius;
            return gap < 0 || along < 1e-6 ? Optional.empty() : Optional.of(new Hit(along - Math.sqrt(gap), this));
        }
    }

    static double trace(List<Sphere> scene, Ray ray, int depth) {
        Hit nearest = null;
        for (Sphere sphere : scene) {
            Optional<Hit> hit = sphere.hit(ray);
            if (hit.isPresent() && (nearest == null || hit.get().distance < nearest.distance)) {
                nearest = hit.get();
            }
        }
        if (nearest == null || depth == 0) {
            return 0.2;
        }
        Vec point = ray.origin.plus(ray.direction.times(nearest.distance)), normal = point.minus(nearest.sphere.centre).unit();
        Vec bounce = ray.direction.minus(normal.times(2 * normal.dot(ray.direction)));
        return Math.max(0, normal.y) + 0.5 * trace(scene, new Ray(point, bounce), depth - 1);
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Random random = new Random(1);
        List<Sphere> scene = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            scene.add(new Sphere(new Vec(random.nextDouble() * 8 - 4, random.nextDouble() * 8 - 4, 6 + random.nextDouble() * 4), 0.6));
        }
        double light = 0;
        for (int pixel = 0; pixel < rounds * 250_000; pixel++) {
            light += trace(scene, new Ray(new Vec(0, 0, 0), new Vec(pixel % 500 / 500.0 - 0.5, pixel / 500 % 500 / 500.0 - 0.5, 1).unit()), 4);
        }
        System.out.println((long) light);
    }
}
