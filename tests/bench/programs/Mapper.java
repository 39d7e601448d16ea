// sizes: 1200 6
import java.lang.reflect.*;
import java.util.*;

/** Copies beans by reflection, behind a proxy. */
public class Mapper {
    public static class Person {
        private String name = "Ada";
        private int age = 36;

        public String getName() { return name; }
        public void setName(String name) { this.name = name; }
        public int getAge() { return age; }
        public void setAge(int age) { this.age = age; }
    }

    public interface Copier {
        Person copy(Person person);
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        List<Method[]> properties = new ArrayList<>();
        for (String name : List.of("Name", "Age")) {
            Method getter = Person.class.getMethod("get" + name);
            properties.add(new Method[] {getter, Person.class.getMethod("set" + name, getter.getReturnType())});
        }
        Constructor<Person> constructor = Person.class.getConstructor();
        Field age = Person.class.getDeclaredField("age");
        Copier copier = (Copier) Proxy.newProxyInstance(Copier.class.getClassLoader(), new Class<?>[] {Copier.class}, (proxy, method, values) -> {
            Person copy = constructor.newInstance();
            for (Method[] property : properties) {
                property[1].invoke(copy, property[0].invoke(values[0]));
            }
            age.setInt(copy, (age.getInt(copy) + 1) % 1000);
            return copy;
        });
        Person person = new Person();
        for (int i = 0; i < rounds * 100_001; i++) {
            person = copier.copy(person);
        }
        System.out.println(person.getAge());
    }
}
