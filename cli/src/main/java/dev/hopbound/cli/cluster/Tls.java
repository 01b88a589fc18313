package dev.hopbound.cli.cluster;

import dev.hopbound.cli.output.UnusableInputException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Whom the tool trusts. A client certificate comes from Java's {@code javax.net.ssl.keyStore} settings. */
public final class Tls {
    private final SSLContext context;
    private final boolean checksName;

    private Tls(SSLContext context, boolean checksName) {
        this.context = context;
        this.checksName = checksName;
    }

    /** Trusts Java's authorities. They vouch for many, so a certificate must also name the server. */
    public static Tls withSystemTrust() {
        try {
            return new Tls(SSLContext.getDefault(), true);
        } catch (GeneralSecurityException e) {
            throw new UnusableInputException("Java's javax.net.ssl settings are unusable: " + e.getCause() + ".");
        }
    }

    /** Trusts only these certificates and what they signed, under any name: brokers announce bare IP addresses. */
    public static Tls trusting(Path certificates) {
        try (InputStream in = Files.newInputStream(certificates)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry(String.valueOf(trusted.size()), certificate);
            }
            if (trusted.size() == 0) {
                throw new IOException("it holds no certificate");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            return underAnyName(trust.getTrustManagers());
        } catch (IOException | GeneralSecurityException e) {
            throw new UnusableInputException("Cannot use --tls-ca " + certificates + ": " + e + ".");
        }
    }

    /** Encrypts, but believes any server. One with no certificate set up makes a new one at each start. */
    public static Tls unverified() {
        try {
            return underAnyName(new AnyServer());
        } catch (GeneralSecurityException e) {
            throw new UnusableInputException("Java's javax.net.ssl settings are unusable: " + e + ".");
        }
    }

    private static Tls underAnyName(TrustManager... trust) throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(clientKeys(), trust, null);
        return new Tls(context, false);
    }

    private static KeyManager[] clientKeys() throws GeneralSecurityException {
        String file = System.getProperty("javax.net.ssl.keyStore");
        if (file == null) {
            return new KeyManager[0];
        }
        char[] password =
                System.getProperty("javax.net.ssl.keyStorePassword", "").toCharArray();
        KeyStore store =
                KeyStore.getInstance(System.getProperty("javax.net.ssl.keyStoreType", KeyStore.getDefaultType()));
        try (InputStream in = Files.newInputStream(Paths.get(file))) {
            store.load(in, password);
        } catch (IOException e) {
            throw new UnusableInputException("Cannot read javax.net.ssl.keyStore: " + e + ".");
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, password);
        return keys.getKeyManagers();
    }

    Socket secure(Socket plain, String host) throws IOException {
        SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
        if (checksName) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        socket.startHandshake();
        return socket;
    }

    private static final class AnyServer implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String kind) throws CertificateException {
            throw new CertificateException("The tool has no clients");
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String kind) {
            // The user has asked for this by name.
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
