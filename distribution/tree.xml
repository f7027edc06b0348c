<?xml version="1.0" encoding="UTF-8"?>
<!-- What a release holds. The packages are made from this list, and so carry nothing that lingers in target/tailrace/. -->
<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
           xsi:schemaLocation="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0 https://maven.apache.org/xsd/assembly-component-2.2.0.xsd">
  <fileSets>
    <fileSet>
      <directory>../scripts/launchers</directory>
      <outputDirectory>bin</outputDirectory>
      <includes>
        <include>tail*</include>
      </includes>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>..</directory>
      <outputDirectory/>
      <includes>
        <include>*.sample</include>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>docs/**</include>
        <include>samples/**</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>../scripts</directory>
      <outputDirectory/>
      <includes>
        <include>*.service</include>
      </includes>
    </fileSet>
  </fileSets>

  <files>
    <file>
      <source>VERSION</source>
      <outputDirectory/>
      <filtered>true</filtered>
    </file>
    <file>
      <source>../scripts/launchers/launch.sh</source>
      <outputDirectory>lib</outputDirectory>
      <filtered>true</filtered>
    </file>
    <file>
      <source>../scripts/launchers/share-classes.sh</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/debezium</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <scope>provided</scope>
      <excludes>
        <exclude>org.jspecify:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</component>
