<system version="2">
  <cpu numaid="0">
    <pci busid="0000:10:00.0" class="0x060400" link_speed="32.0 GT/s PCIe" link_width="16">
      <pci busid="0000:1A:00.0" device="0x74a1" link_speed="32.0 GT/s PCIe" link_width="16">
        <gpu dev="0" sm="304" gcn="gfx942" rank="2">
          <xgmi target="0000:1b:00.0" count="2"/>
        </gpu>
      </pci>
      <pci busid="0000:1b:00.0" device="0x74a1" link_speed="32.0 GT/s PCIe" link_width="16">
        <gpu dev="1" sm="304" gcn="gfx942" rank="0">
          <xgmi target="0000:1a:00.0" count="2"/>
          <xgmi target="0000:91:00.0" count="1"/>
        </gpu>
      </pci>
      <pci busid="0000:1c:00.0" class="0x020000"><nic><net name="eth0" speed="1000"/></nic></pci>
    </pci>
  </cpu>
  <cpu numaid="1">
    <pci busid="0000:90:00.0" class="0x060400" link_speed="16 GT/s" link_width="8">
      <pci busid="0000:91:00.0" device="0x74a1" link_speed="32.0 GT/s PCIe" link_width="16">
        <gpu dev="2" sm="304" gcn="gfx942" rank="1">
          <xgmi target="0000:1b:00.0" count="1"/>
        </gpu>
      </pci>
    </pci>
  </cpu>
</system>
