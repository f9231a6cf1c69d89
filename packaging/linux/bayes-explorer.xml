<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bayes-explorer">
    <comment>Bayes Explorer scene</comment>
    <sub-class-of type="application/json"/>
    <icon name="bayes-explorer"/>
    <glob pattern="*.bayes"/>
  </mime-type>
</mime-info>
