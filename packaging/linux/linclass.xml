<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-linclass">
    <comment>linclass run</comment>
    <sub-class-of type="application/zip"/>
    <icon name="linclass"/>
    <glob pattern="*.linclass"/>
  </mime-type>
</mime-info>
