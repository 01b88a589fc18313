<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <root level="OFF"/>
</configuration>
