import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

public class Serve extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        request.getSession().setAttribute("seen", true);
        response.setContentType("text/plain; charset=UTF-8");
        response.getWriter().print(request.getReader().readLine().repeat(Integer.parseInt(request.getParameter("times"))));
    }

    static CompletableFuture<String> ask(HttpClient client, int port, int times) {
        URI uri = URI.create("http://127.0.0.1:" + port + (times % 50 == 0 ? "/absent" : "/repeat?times=" + times));
        HttpRequest request = HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofString("word " + times)).build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> response.statusCode() + " " + response.body().hashCode());
    }

    public static void main(String[] arguments) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(arguments[0]);
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "repeat", new Serve());
        context.addServletMappingDecoded("/repeat", "repeat");
        tomcat.start();

        int port = tomcat.getConnector().getLocalPort();
        HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        for (int first = 0; first < 400; first += 8) {
            List<CompletableFuture<String>> answers = IntStream.range(first, first + 8).mapToObj(times -> ask(client, port, times)).toList();
            System.out.println(answers.stream().map(CompletableFuture::join).toList());
        }
        tomcat.stop();
        tomcat.destroy();
    }
}
