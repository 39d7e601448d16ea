import java.util.HashMap;
import java.util.Map;

public class Config {
    final Map<String, String> settings = new HashMap<>();

    String lookup(String key) {
        return expand(settings.get(key));
    }

    String expand(String value) {
        return value.startsWith("$") ? lookup(value.substring(1)) : value;
    }

    public static void main(String[] arguments) {
        Config config = new Config();
        config.settings.put("logs", "$data");
        config.settings.put("data", "$home");
        config.settings.put("home", "$data");
        System.out.println(config.lookup("logs"));
    }
}
