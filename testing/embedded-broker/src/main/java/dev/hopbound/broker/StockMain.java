package dev.hopbound.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.rocketmq.namesrv.NamesrvStartup;

/**
 * The main class of a {@link StockCluster}'s processes: {@code StockMain namesrv|broker FILE}. It runs RocketMQ's own
 * start-up, answers the commands on its input, and halts when that input ends, so it cannot outlive its parent.
 */
final class StockMain {
    static final String NAME_SERVER = "namesrv";
    static final String BROKER = "broker";

    static final String COMPANION = "stock.companion";
    static final String FACTORY = "stock.factory";

    static final String START = "start";
    static final String STOP = "stop";
    static final String TOPIC = "topic";
    static final String OFFSET = "offset";
    static final String RECORDS = "records";
    static final String ACCOUNT = "account";
    static final String ANSWER = "answer:";

    private static final long PATIENCE_MINUTES = 5;

    private StockMain() {}

    public static void main(String[] args) {
        PrintStream answers = System.out;
        System.setOut(System.err);
        ExecutorService worker = Executors.newSingleThreadExecutor();
        ExecutorService overseer = Executors.newSingleThreadExecutor();
        Future<Commands> server = worker.submit(() -> load(args[0], new String[] {"-c", args[1]}));
        try {
            // This thread only reads, so it sees the parent go even in the middle of a command.
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                String[] command = line.split("\t", -1);
                Callable<String> task = () -> server.get().answer(command);
                overseer.execute(() -> answerOrHalt(worker.submit(task), answers));
            }
        } catch (Exception e) {
            System.err.println("Cannot read commands: " + e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static Commands load(String role, String[] options) throws Exception {
        if (role.equals(BROKER)) {
            // This and the START command are the two halves of BrokerStartup.main.
            return new BrokerCommands(BrokerFactory.chosen().create(options));
        }
        NamesrvStartup.main(options);
        return command -> "";
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // The parent shows this process's error output.
    private static void answerOrHalt(Future<String> answer, PrintStream answers) {
        try {
            answers.println(ANSWER + answer.get(PATIENCE_MINUTES, TimeUnit.MINUTES));
            answers.flush();
        } catch (Exception e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    interface Commands {
        String answer(String[] command) throws Exception;
    }
}
