<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hopbound</groupId>
    <artifactId>hopbound-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hopbound-rocketmq</artifactId>
  <name>Hopbound for RocketMQ</name>
  <description>Producer and consumer hooks that keep a resent RocketMQ message from growing.</description>

  <properties>
    <module.name>dev.hopbound.rocketmq</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-propagation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
      <version>${caffeine.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.rocketmq</groupId>
      <artifactId>rocketmq-client</artifactId>
      <version>${rocketmq.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>${slf4j.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-conformance</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-embedded-broker</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <!-- A second SLF4J provider beside Logback. -->
        <exclusion>
          <groupId>io.github.aliyunmq</groupId>
          <artifactId>rocketmq-shaded-slf4j-api-bridge</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <!-- For an MDC that works. 1.3 is the last line that runs on Java 8. -->
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <version>1.3.15</version>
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
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>${jqwik.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
