<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hopbound</groupId>
    <artifactId>hopbound-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>hopbound-kafka</artifactId>
  <name>Hopbound for Kafka</name>
  <description>Kafka interceptors that keep the tracing headers of a resent record from growing.</description>

  <properties>
    <module.name>dev.hopbound.kafka</module.name>
    <kafka.version>4.4.0</kafka.version>
    <!-- Clients from 4.0 on need Java 11, so one test runs this one in a JVM of its own, on the JDK named next. -->
    <kafka.java8.version>3.9.1</kafka.java8.version>
    <agent.version>2.34.0</agent.version>
    <java8.home>${java.home}</java8.home>
    <expected.java>${java.specification.version}</expected.java>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-propagation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
      <scope>provided</scope>
    </dependency>

    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-conformance</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-sdk</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-sdk-testing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry.instrumentation</groupId>
      <artifactId>opentelemetry-kafka-clients-2.6</artifactId>
      <version>2.34.0-alpha</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>${kafka.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>${slf4j.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>${slf4j.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.kafka</groupId>
                  <artifactId>kafka-clients</artifactId>
                  <version>${kafka.java8.version}</version>
                </artifactItem>
                <artifactItem>
                  <groupId>io.opentelemetry.javaagent</groupId>
                  <artifactId>opentelemetry-javaagent</artifactId>
                  <version>${agent.version}</version>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx768m</argLine>
          <systemPropertyVariables>
            <java8.home>${java8.home}</java8.home>
            <expected.java>${expected.java}</expected.java>
            <java8.client>${project.build.directory}/dependency/kafka-clients-${kafka.java8.version}.jar</java8.client>
            <java.agent>${project.build.directory}/dependency/opentelemetry-javaagent-${agent.version}.jar</java.agent>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
