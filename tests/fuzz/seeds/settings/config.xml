<?xml version="1.0"?>
<!-- note -->
<performous>
  <entry name="audio/video_delay" type="float" value="0.1"/>
  <entry name="a"><stringvalue>b</stringvalue></entry>
</performous>
