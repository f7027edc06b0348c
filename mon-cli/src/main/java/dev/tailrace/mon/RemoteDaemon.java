package dev.tailrace.mon;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.channel.DaemonClient;
import dev.tailrace.control.keys.Identity;
import dev.tailrace.control.keys.PublicKey;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.control.text.Terminal;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A daemon as its caller sees it: asked only once its key is known to be the right one.
 *
 * @param mayPrompt whether a person may be asked about an unknown key; not while other hosts are being asked too
 */
public record RemoteDaemon(Address address, Identity identity, boolean mayPrompt) {

    public Reply ask(Request request, Consumer<Reply> progress) {
        return ask(request, progress, null);
    }

    /** Gives {@code connected} the connection, so that another thread can end the wait by closing it. */
    public Reply ask(Request request, Consumer<Reply> progress, @Nullable Consumer<DaemonClient> connected) {
        PublicKey stranger;
        try (DaemonClient client = connect()) {
            if (connected != null) connected.accept(client);
            if (isTrusted(client.daemonKey())) return client.ask(request, progress);
            stranger = client.daemonKey();
        } catch (IOException e) {
            boolean onlyAsked = request.command() == Command.INVENTORY || request.command() == Command.LOGS;
            throw new Failure(
                    Failure.UNREACHABLE,
                    "The connection to " + address + " was lost: " + cause(e)
                            + (onlyAsked ? "." : ". The command may have taken effect."));
        }
        // The daemon would not wait for a person to think, so the question is put between two connections.
        pinOrRefuse(stranger);
        return ask(request, progress, connected);
    }

    private DaemonClient connect() {
        try {
            return DaemonClient.connect(address.resolve(), identity);
        } catch (UnknownHostException e) {
            throw new Failure(Failure.UNREACHABLE, "The host " + address.host() + " is not known. Check its name.");
        } catch (ConnectException e) {
            String remote = address.isLocal() ? "" : " A daemon serves other hosts only with listen= in agents.cfg.";
            throw new Failure(
                    Failure.UNREACHABLE,
                    "No daemon can be reached at " + address + ": " + cause(e)
                            + ". Start tailraced, or name its port with -s." + remote);
        } catch (IOException e) {
            throw new Failure(
                    Failure.UNREACHABLE,
                    "No tailraced answers at " + address + ": " + cause(e)
                            + ". Check the host and the port; sqdaemon speaks another protocol.");
        }
    }

    private boolean isTrusted(PublicKey key) {
        if (key.equals(identity.publicKey())) return true;
        Optional<PublicKey> pinned = KnownDaemons.ofUser().keyOf(address);
        if (pinned.isEmpty() || pinned.get().equals(key)) return pinned.isPresent();
        throw new Failure(
                Failure.REFUSED,
                "The daemon at " + address + " is not trusted: its key is " + key + ", not the pinned " + pinned.get()
                        + ". Someone may be posing as it. If its owner confirms the new key, run: "
                        + trustCommand(key));
    }

    private void pinOrRefuse(PublicKey key) {
        String unknown = "The daemon at " + address + " is not trusted yet. Its key is " + key + ".";
        if (!mayPrompt || !Terminal.confirms(unknown + "\nIs that the key that its owner gave you?")) {
            throw new Failure(Failure.REFUSED, unknown + " If its owner confirms that, run: " + trustCommand(key));
        }
        try {
            KnownDaemons.ofUser().pin(address, key);
        } catch (IOException e) {
            throw new Failure(Failure.FAILED, "The key cannot be pinned: " + DurableFile.explain(e) + ".");
        }
    }

    private String trustCommand(PublicKey key) {
        return "tailmon trust //" + address + " " + key;
    }

    private static String cause(IOException e) {
        return e instanceof EOFException ? "it was closed" : DurableFile.explain(e);
    }
}
