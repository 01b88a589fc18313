<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hopbound</groupId>
    <artifactId>hopbound-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hopbound-cli</artifactId>
  <name>Hopbound command-line tool</name>
  <description>Tells why a message is too large and which queues are at risk.</description>

  <dependencies>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-rocketmq</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
