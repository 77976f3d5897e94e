<system><cpu><pci busid="0000:00:00.0" class="0x030200" device="0x2335"
link_speed="32.0 GT/s PCIe" link_width="16">
<gpu dev="0" sm="90" rank="0">
<nvlink target="0000:a0:00.0" count="8" tclass="0x068000"/>
<nvlink target="0000:a1:00.0" count="10" tclass="0x068000"/>
</gpu></pci><pci busid="0000:01:00.0" class="0x030200" device="0x2335"
link_speed="32.0 GT/s PCIe" link_width="16">
<gpu dev="1" sm="90" rank="1">
<nvlink target="0000:a0:00.0" count="8" tclass="0x068000"/>
<nvlink target="0000:a1:00.0" count="10" tclass="0x068000"/>
</gpu></pci></cpu></system>
