<?xml version="1.0" encoding="UTF-8"?>
<!-- Other formats also use some of these suffixes; the content settles those. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-life-rle">
    <comment>Life pattern (RLE)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.rle"/>
    <magic>
      <match type="string" offset="0" value="#CXRLE"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-macrocell">
    <comment>Life pattern (macrocell)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.mc"/>
    <magic>
      <match type="string" offset="0" value="[M2]"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-plaintext">
    <comment>Life pattern (plaintext)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.cells"/>
  </mime-type>
  <mime-type type="application/x-life-1-0x">
    <comment>Life pattern (Life 1.05 or 1.06)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life"/>
    <magic>
      <match type="string" offset="0" value="#Life 1.0"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-mcell">
    <comment>Life pattern (MCell)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.mcl"/>
    <magic>
      <match type="string" offset="0" value="#MCell"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-gzip">
    <comment>Life pattern (gzip)</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="lifescope"/>
    <glob pattern="*.rle.gz"/>
    <glob pattern="*.mc.gz"/>
    <glob pattern="*.cells.gz"/>
    <glob pattern="*.lif.gz"/>
  </mime-type>
</mime-info>
