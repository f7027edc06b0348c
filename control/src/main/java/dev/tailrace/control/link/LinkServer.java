package dev.tailrace.control.link;

import dev.tailrace.control.Background;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The publisher's end of the {@link AgentLink}. It takes the socket over from any earlier holder. */
public final class LinkServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LinkServer.class);

    private final Path socket;
    private final Object inode;
    private final ServerSocketChannel server;
    private final Function<LinkRequest, LinkReply> handler;
    private final ExecutorService threads = Executors.newCachedThreadPool(Background.threads("link"));

    /** The handler is called on many threads at once. */
    public LinkServer(Path socket, Function<LinkRequest, LinkReply> handler) throws IOException {
        this.socket = socket;
        this.handler = handler;
        Files.deleteIfExists(socket);
        server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        inode = Files.getAttribute(socket, "unix:ino");
        threads.execute(this::accept);
    }

    private void accept() {
        try {
            while (true) {
                SocketChannel caller = server.accept();
                threads.execute(() -> answer(caller));
            }
        } catch (IOException e) {
            if (server.isOpen()) LOG.warn("The agent link no longer answers: {}", e.getMessage());
        }
    }

    private void answer(SocketChannel caller) {
        try (caller) {
            AgentLink.send(caller, handler.apply(AgentLink.receive(caller, LinkRequest.class)));
        } catch (IOException e) {
            LOG.debug("A caller left the agent link early: {}", e.getMessage());
        }
    }

    @Override
    public void close() throws IOException {
        if (Files.exists(socket) && inode.equals(Files.getAttribute(socket, "unix:ino"))) Files.delete(socket);
        server.close();
        threads.shutdown();
    }
}
