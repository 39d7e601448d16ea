import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.compression.JdkZlibDecoder;
import io.netty.handler.codec.compression.JdkZlibEncoder;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import java.net.InetAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

public class Echo {
    static ChannelHandler onLine(BiConsumer<Channel, String> action) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new JdkZlibEncoder(), new JdkZlibDecoder(), new LineBasedFrameDecoder(100),
                        new StringDecoder(), new StringEncoder(), new SimpleChannelInboundHandler<String>() {
                            @Override
                            protected void channelRead0(ChannelHandlerContext context, String line) {
                                action.accept(channel, line);
                            }
                        });
            }
        };
    }

    static void goOn(Channel channel, String line) {
        if (Integer.parseInt(line) < 10_000) {
            channel.writeAndFlush(line + "\n");
        } else {
            System.out.println("counted to " + line);
            channel.close();
        }
    }

    public static void main(String[] arguments) throws Exception {
        EventLoopGroup loops = new NioEventLoopGroup(2);
        Channel server = new ServerBootstrap().group(loops).channel(NioServerSocketChannel.class)
                .childHandler(onLine((channel, line) -> channel.writeAndFlush(Integer.parseInt(line) + 1 + "\n")))
                .bind(InetAddress.getLoopbackAddress(), 0).sync().channel();
        Channel client = new Bootstrap().group(loops).channel(NioSocketChannel.class).handler(onLine(Echo::goOn))
                .connect(server.localAddress()).sync().channel();
        goOn(client, "0");
        client.closeFuture().sync();
        loops.shutdownGracefully(0, 10, TimeUnit.SECONDS).sync();
    }
}
