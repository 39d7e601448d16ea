package layered;

import java.util.concurrent.Callable;
import support.Show;

public class Member implements Callable<Object> {
    public Object call() {
        return new Object[] {Show.class, new Throwable().getStackTrace()[0]};
    }
}
