<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hopbound</groupId>
    <artifactId>hopbound-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>hopbound-broker-plugin</artifactId>
  <name>Hopbound broker plug-in</name>
  <description>Folds long paths inside a stock RocketMQ broker, with no client changed.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <plugin.jar>${project.build.directory}/hopbound-broker.jar</plugin.jar>
    <!-- The brokers that the tests run on, the tags that they leave out, and the brokers' JDK. -->
    <plugin.brokers>5.5.0</plugin.brokers>
    <plugin.excludedTags>slow</plugin.excludedTags>
    <java8.home/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-broker-plugin-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.rocketmq</groupId>
      <artifactId>rocketmq-broker</artifactId>
      <version>${rocketmq.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.rocketmq</groupId>
      <artifactId>rocketmq-container</artifactId>
      <version>${rocketmq.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-embedded-broker</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.hopbound</groupId>
      <artifactId>hopbound-rocketmq</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-api</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${plugin.jar}</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <minimizeJar>true</minimizeJar>
              <entryPoints>
                <entryPoint>dev.hopbound.plugin.HopboundListener</entryPoint>
                <entryPoint>dev.hopbound.plugin.HopboundAgent</entryPoint>
              </entryPoints>
              <relocations>
                <relocation>
                  <pattern>dev.hopbound.internal</pattern>
                  <shadedPattern>dev.hopbound.plugin.internal</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>**/package-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Premain-Class>dev.hopbound.plugin.HopboundAgent</Premain-Class>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <excludedGroups>${plugin.excludedTags}</excludedGroups>
          <!-- A class's scenarios mostly wait, so they run side by side. -->
          <properties>
            <configurationParameters>
              junit.jupiter.execution.parallel.enabled=true
              junit.jupiter.execution.parallel.config.strategy=fixed
              junit.jupiter.execution.parallel.config.fixed.parallelism=8
              junit.jupiter.execution.parallel.config.fixed.max-pool-size=8
            </configurationParameters>
          </properties>
          <systemPropertyVariables>
            <plugin.jar>${plugin.jar}</plugin.jar>
            <plugin.brokers>${plugin.brokers}</plugin.brokers>
            <plugin.brokers.java>${java8.home}</plugin.brokers.java>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Every scenario on four brokers. With -Djava8.home=DIR the brokers run on that JDK. -->
    <profile>
      <id>all-brokers</id>
      <properties>
        <plugin.brokers>4.7.0,4.9.7,5.1.4,5.5.0</plugin.brokers>
        <plugin.excludedTags/>
      </properties>
    </profile>

    <!-- The main scenarios on each minor version. -->
    <profile>
      <id>broker-versions</id>
      <properties>
        <plugin.brokers>4.7.0,4.8.0,4.9.7,5.0.0,5.1.4,5.2.0,5.3.3,5.4.0,5.5.0</plugin.brokers>
      </properties>
    </profile>
  </profiles>
</project>
