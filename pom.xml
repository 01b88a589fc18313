<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.hopbound</groupId>
  <artifactId>hopbound-parent</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>

  <name>Hopbound</name>
  <description>Keeps tracing context small in middleware: a resent message is never larger than the time before.</description>
  <inceptionYear>2026</inceptionYear>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>
  <developers>
    <developer>
      <name>The Hopbound Authors</name>
    </developer>
  </developers>

  <modules>
    <module>testing/log-guard</module>
    <module>propagation</module>
    <module>spec</module>
    <module>testing/embedded-broker</module>
    <module>rocketmq-integration</module>
    <module>kafka-integration</module>
    <module>spring-boot-starter</module>
    <module>java-agent</module>
    <module>bom</module>
    <module>broker-plugin/core</module>
    <module>broker-plugin</module>
    <module>cli</module>
    <module>demo</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-25T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>8</maven.compiler.release>
    <!-- The last check asks for a Java 9 method. -->
    <errorprone.options>-XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/generated-sources/.* -Xep:JavaDurationGetSecondsToToSeconds:OFF</errorprone.options>

    <!-- A library module sets its name; one that is not published sets the skip. -->
    <module.name/>
    <maven.deploy.skip>false</maven.deploy.skip>
    <!-- Short runs are quicker without the optimising compiler. -->
    <unit.tests.argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</unit.tests.argLine>

    <opentelemetry.version>1.68.0</opentelemetry.version>
    <rocketmq.version>5.5.0</rocketmq.version>
    <caffeine.version>2.9.3</caffeine.version>
    <slf4j.version>2.0.20</slf4j.version>
    <jackson.version>2.23.0</jackson.version>
    <junit.version>5.14.5</junit.version>
    <jqwik.version>1.9.3</jqwik.version>
    <assertj.version>3.27.7</assertj.version>
    <dependency-plugin.version>3.11.0</dependency-plugin.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.opentelemetry</groupId>
        <artifactId>opentelemetry-bom</artifactId>
        <version>${opentelemetry.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>${assertj.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <compilerArgs>
              <arg>-Xlint:all,-options,-processing,-classfile,-path,-try</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <!-- Jupiter finds the log guard by autodetection. -->
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <argLine>${unit.tests.argLine}</argLine>
            <systemPropertyVariables>
              <junit.jupiter.extensions.autodetection.enabled>true</junit.jupiter.extensions.autodetection.enabled>
              <jqwik.reporting.onlyfailures>true</jqwik.reporting.onlyfailures>
              <!-- Saved inputs run as plain tests. Only the fuzz profile needs Jazzer's agent, which is slow and loud. -->
              <jazzer.hooks>false</jazzer.hooks>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <systemPropertyVariables>
              <junit.jupiter.extensions.autodetection.enabled>true</junit.jupiter.extensions.autodetection.enabled>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifest>
                <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
                <addDefaultEntries>false</addDefaultEntries>
              </manifest>
              <manifestEntries>
                <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>${dependency-plugin.version}</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Every module with tests gets the log guard. See docs/testing.md. -->
    <profile>
      <id>log-guard</id>
      <activation>
        <file>
          <exists>src/test/java</exists>
        </file>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.hopbound</groupId>
          <artifactId>hopbound-log-guard</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>

    <!-- The main job. The demo module's profile of the same name runs it. -->
    <profile>
      <id>demo</id>
      <properties>
        <maven.test.skip>true</maven.test.skip>
      </properties>
      <build>
        <defaultGoal>package</defaultGoal>
      </build>
    </profile>

    <profile>
      <id>benchmarks</id>
      <modules>
        <module>testing/benchmarks</module>
        <module>testing/benchmarks/broker-plugin</module>
      </modules>
    </profile>

    <!-- Separate projects that use the installed artifacts, so run install first. -->
    <profile>
      <id>adoption</id>
      <modules>
        <module>testing/adoption</module>
      </modules>
    </profile>

    <!-- Jazzer fuzzes one target a JVM: -Dtest='ParserFuzzTest#baggage'. -->
    <profile>
      <id>fuzz</id>
      <properties>
        <unit.tests.argLine>-XX:+UseSerialGC</unit.tests.argLine>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <environmentVariables>
                <JAZZER_FUZZ>1</JAZZER_FUZZ>
              </environmentVariables>
              <systemPropertyVariables>
                <!-- Without its hooks Jazzer sees no coverage, and passes all the same. -->
                <jazzer.hooks>true</jazzer.hooks>
                <jazzer.instrument>dev.hopbound.**</jazzer.instrument>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- What a published version has besides its jars. See docs/releasing.md. -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <configuration>
              <skipSource>${maven.deploy.skip}</skipSource>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <skip>${maven.deploy.skip}</skip>
              <sourceFileExcludes>
                <exclude>**/internal/**</exclude>
              </sourceFileExcludes>
              <doclint>all,-missing</doclint>
              <detectOfflineLinks>false</detectOfflineLinks>
              <notimestamp>true</notimestamp>
              <locale>en</locale>
              <quiet>true</quiet>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Compares this build with the last release, so run .ci/build-release first. -->
    <profile>
      <id>compatibility</id>
      <modules>
        <module>testing/compatibility</module>
      </modules>
    </profile>

    <!-- The formatter check and Error Prone on all code, and NullAway on the source alone. -->
    <profile>
      <id>lint</id>
      <modules>
        <module>testing/adoption</module>
      </modules>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Werror</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.hopbound -XepOpt:NullAway:AcknowledgeRestrictiveAnnotations=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
