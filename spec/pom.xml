<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hopbound</groupId>
    <artifactId>hopbound-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>hopbound-conformance</artifactId>
  <name>Hopbound conformance kit</name>
  <description>Generators, simulated legacy hops and a contract test for Hopbound's promises.</description>

  <properties>
    <module.name>dev.hopbound.conformance</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-propagation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The user brings the SDK, in the version that they run. -->
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-sdk</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>${jqwik.version}</version>
    </dependency>
    <!-- A MurmurHash64A that is not Hopbound's own, to check its digests against. -->
    <dependency>
      <groupId>commons-codec</groupId>
      <artifactId>commons-codec</artifactId>
      <version>1.23.0</version>
    </dependency>

    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-sdk-testing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-api</artifactId>
      <version>1.84.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.rabbitmq</groupId>
      <artifactId>amqp-client</artifactId>
      <version>5.38.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.dubbo</groupId>
      <artifactId>dubbo</artifactId>
      <version>3.3.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.alipay.sofa</groupId>
      <artifactId>tracer-core</artifactId>
      <version>4.0.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jaegertracing</groupId>
      <artifactId>jaeger-core</artifactId>
      <version>1.8.1</version>
      <scope>test</scope>
    </dependency>
    <!-- Jaeger's version. SOFATracer asks for an older one, and runs on this. -->
    <dependency>
      <groupId>io.opentracing</groupId>
      <artifactId>opentracing-api</artifactId>
      <version>0.33.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentracing</groupId>
      <artifactId>opentracing-util</artifactId>
      <version>0.33.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentracing</groupId>
      <artifactId>opentracing-noop</artifactId>
      <version>0.33.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>vectors</directory>
        <targetPath>dev/hopbound/conformance/vectors</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <toggleOffOn/>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <!-- Dubbo would probe the network interfaces, wait ten seconds to stop, and search for a logger. -->
            <dubbo.network.interface.ignored>.*</dubbo.network.interface.ignored>
            <dubbo.service.shutdown.wait>1</dubbo.service.shutdown.wait>
            <dubbo.application.logger>slf4j</dubbo.application.logger>
            <!-- SOFATracer would log under the home directory. -->
            <SOFA_TRACER_LOGGING_PATH>${project.build.directory}/sofa</SOFA_TRACER_LOGGING_PATH>
            <logging.path>${project.build.directory}/sofa</logging.path>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Measures the vectors: mutates the library, with them as its only tests. See vectors/README.md. -->
    <profile>
      <id>vector-mutation</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <configuration>
              <crossModule>true</crossModule>
              <targetClasses>dev.hopbound.*</targetClasses>
              <!-- The kit, the log guard, and what the specification does not describe: set-up, logs and warnings. -->
              <excludedClasses>
                <class>dev.hopbound.conformance.*</class>
                <class>dev.hopbound.logguard.*</class>
                <class>dev.hopbound.sdk.internal.*</class>
                <class>dev.hopbound.internal.log.*</class>
                <class>dev.hopbound.internal.*Setting*</class>
                <class>dev.hopbound.internal.Version</class>
                <class>dev.hopbound.internal.carrier.Growth</class>
              </excludedClasses>
              <targetTests>dev.hopbound.conformance.VectorsTest</targetTests>
              <outputFormats>HTML,XML</outputFormats>
            </configuration>
            <executions>
              <execution>
                <phase>process-test-classes</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
