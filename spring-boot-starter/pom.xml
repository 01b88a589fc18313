<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hopbound</groupId>
    <artifactId>hopbound-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hopbound-spring-boot-starter</artifactId>
  <name>Hopbound Spring Boot starter</name>
  <description>Adds Hopbound to rocketmq-spring and to Spring Boot's tracing.</description>

  <dependencies>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-rocketmq</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
