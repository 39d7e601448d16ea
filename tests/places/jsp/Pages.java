import java.io.File;
import java.net.URL;
import org.apache.catalina.startup.Tomcat;

/** Serves the folder `web` on a loopback port of its own, and asks for one page. */
public class Pages {
    public static void main(String[] args) throws Exception {
        java.util.logging.LogManager.getLogManager().reset();
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("base");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.addWebapp("", new File("web").getAbsolutePath());
        tomcat.start();
        URL page = new URL("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/index.jsp");
        System.out.println(new String(page.openStream().readAllBytes()).replace("\n", ""));
        System.exit(0);
    }
}
