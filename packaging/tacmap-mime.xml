<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tacmap">
    <comment>TacMap encounter</comment>
    <comment xml:lang="zh_CN">TacMap 遭遇</comment>
    <sub-class-of type="application/zip"/>
    <icon name="tacmap"/>
    <glob pattern="*.tacmap"/>
  </mime-type>
</mime-info>
