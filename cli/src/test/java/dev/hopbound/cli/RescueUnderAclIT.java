package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.Account;
import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import dev.hopbound.cli.cluster.Credentials;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The permissions that docs/cli.md lists are enough, and one that is missing is named. */
@Tag("clusters")
class RescueUnderAclIT {
    private static final String SECRET = "a-long-secret";
    private static final String TOPIC = "guarded";
    private static final String GROUP = Scene.groupOf(TOPIC);

    @ParameterizedTest
    @CsvSource({
        "4.7.0, PUB, 'has Sub on the group GROUP (Pub, up to RocketMQ 4.9.3)'",
        "4.9.7, SUB, 'has Sub on the group GROUP'",
        "5.5.0, UPDATE, 'has Update on the topic guarded and on the group GROUP'"
    })
    void namesWhatIsMissingAndThenWorks(String version, String withheld, String named, @TempDir Path saved)
            throws Exception {
        List<String> onGroup = new ArrayList<>(Arrays.asList("SUB", "GET", "UPDATE"));
        if (version.equals("4.7.0")) {
            onGroup.add("PUB");
        }
        Account rescuer = account("rescuer", onGroup);
        onGroup.remove(withheld);
        try (StockCluster cluster = Scene.quick(version)
                        .acl(
                                Account.admin("operator", SECRET),
                                rescuer,
                                account("nearly-a-rescuer", onGroup),
                                Account.of("stranger", SECRET))
                        .start();
                Scene scene = new Scene(
                        cluster, TOPIC, saved, new AclClientRPCHook(new SessionCredentials("operator", SECRET)))) {
            scene.stickOn(scene.large("stuck"), scene.small("after"));
            assertThat(scene.rescue("--apply").err).contains("set ROCKETMQ_ACCESS_KEY");
            assertThat(rescueAs("stranger", scene).err).containsPattern("that the account has (Get|Sub) on the");
            Run nearly = rescueAs("nearly-a-rescuer", scene);
            assertThat(nearly.err).contains(named.replace("GROUP", GROUP)).doesNotContain(SECRET, "nearly-a-rescuer");
            assertThat(nearly.exitCode).isNotZero();
            assertThat(scene.committed()).isZero();

            Run run = rescueAs("rescuer", scene);

            assertThat(run.exitCode).as("%s", run).isZero();
            assertThat(scene.committed()).isPositive();
            scene.resume();
            assertThat(scene.awaitProcessed("stuck").getBody()).asString(UTF_8).isEqualTo("body of stuck");

            scene.parkAsVersion020();
            scene.makeDeadLettersReadable();
            Wait.until("the dead letter", () -> replayAs("rescuer", scene).out.startsWith("PARKED"));
            Run replay = replayAs("rescuer", scene, "--apply");
            assertThat(replay.out).as(replay.err).startsWith("REPLAYED");
            scene.awaitProcessed("order-7");
        }
    }

    private static Account account(String name, List<String> onGroup) {
        return Account.of(name, SECRET)
                .onTopic(TOPIC, "SUB", "GET", "UPDATE")
                .onTopic("%DLQ%" + GROUP, "SUB", "GET")
                .onGroup(GROUP, onGroup.toArray(new String[0]))
                .onGroup("TOOLS_CONSUMER", "SUB");
    }

    private static Run replayAs(String account, Scene scene, String... options) {
        return Run.withEnvironment(
                Samples.map(Credentials.ACCESS_KEY, account, Credentials.SECRET_KEY, SECRET),
                scene.replayArguments(options));
    }

    private static Run rescueAs(String account, Scene scene) {
        return scene.run(
                "rescue",
                Samples.map(Credentials.ACCESS_KEY, account, Credentials.SECRET_KEY, SECRET),
                scene::obey,
                "--apply");
    }
}
