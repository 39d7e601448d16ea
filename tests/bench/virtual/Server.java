import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;

/**
 * The JDK's HTTP server on virtual threads, with a client process that has a virtual thread for each
 * connection. No request is answered until all have arrived.
 */
public class Server {
    static int fetch(InetSocketAddress address, int id) throws Exception {
        try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
            String request = "GET /" + id + " HTTP/1.1\r\nHost: here\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes());
            var reader = new BufferedReader(new InputStreamReader(socket.getInputStream()), 256);
            return Integer.parseInt(reader.lines().toList().getLast());
        }
    }

    static void runClient(int connections, int port) throws Exception {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        List<Future<Integer>> answers = new ArrayList<>();
        for (int i = 0; i < connections; i++) {
            int id = i;
            answers.add(threads.submit(() -> fetch(address, id)));
        }
        long sum = 0;
        for (Future<Integer> answer : answers) {
            sum += answer.get();
        }
        System.out.println(sum);
    }

    static void runServer(int connections) throws Exception {
        CountDownLatch arrived = new CountDownLatch(connections);
        var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        HttpServer server = HttpServer.create(loopback, connections);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            try (exchange) {
                arrived.countDown();
                arrived.await();
                byte[] body = exchange.getRequestURI().getPath().substring(1).getBytes();
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        server.start();
        String vm = ProcessHandle.current().info().command().orElseThrow();
        new ProcessBuilder(vm, "-cp", System.getProperty("java.class.path"), "Server", "" + connections,
                           "" + server.getAddress().getPort()).inheritIO().start().waitFor();
        server.stop(0);
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 1) {
            runServer(Integer.parseInt(args[0]));
        } else {
            runClient(Integer.parseInt(args[0]), Integer.parseInt(args[1]));
        }
    }
}
