<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-galaxy-project">
    <comment>Galaxy project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="galaxy"/>
    <glob pattern="*.gxproject"/>
  </mime-type>
  <mime-type type="application/x-galaxy-model">
    <comment>Galaxy model</comment>
    <sub-class-of type="application/zip"/>
    <icon name="galaxy"/>
    <glob pattern="*.gxmodel"/>
  </mime-type>
  <mime-type type="text/x-arff">
    <comment>ARFF data</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.arff"/>
  </mime-type>
</mime-info>
