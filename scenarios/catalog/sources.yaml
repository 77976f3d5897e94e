# Citations for the `source` of each figure. A repository is on github.com, written as owner/name:path.
cdna1: AMD CDNA white paper
cdna3: AMD CDNA 3 white paper
cdna5: AMD CDNA 5 white paper, https://www.amd.com/content/dam/amd/en/documents/products/technologies/cdna/amd-cdna5-whitepaper.pdf
amd-pages: AMD's product pages, as quoted at https://www.smfclearinghouse.com/blog/2026-09-15-amd-helios-rack-is-the-gpu
hot-chips: Notes on AMD's Hot Chips 2026 talks, lukebest/AI_infra_LLM_wiki:papers/hc2026-amd-helios-ualoe.md and hc2026-amd-instinct-mi455x.md
primus: AMD's measurements of 2-4 MI455X, AMD-AGI/Primus-Turbo:docs/flydsl_deepep_mi455_roofline.md at bb91bb41
amd-acceptance: AMD's acceptance measurements, ROCm/system-acceptance-docs:docs/mi300x/performance-bench.rst at 03609741
aiter: AMD's kernel measurements, ROCm/aiter:aiter/configs and op_tests/cpp/mha/README.md at e4048607
aiconfigurator: NVIDIA, ai-dynamo/aiconfigurator at 095f58a5 (system descriptions, model configs and measured collectives)
ml-engineering: stas00/ml-engineering:compute/accelerator/README.md and network/README.md, August 2026
own-h100: This project's kernel timings on one H100 SXM (PyTorch 2.11, CUDA 13.0)
intel-pcie: Intel, Understanding PCI Express Throughput, https://www.intel.com/content/www/us/en/docs/programmable/683390/
pcie-flit: https://glennklockwood.com/garden/PCIe-Gen6
cxl4: CXL Consortium on CXL 4.0, https://computeexpresslink.org/blog/introducing-the-cxl-4-0-specification-webinar-qa-recap-4386
pcie-bench: Neugebauer et al., Understanding PCIe performance for end host networking, SIGCOMM 2018, as quoted
nvlink-latency: arXiv 2504.09014 (H100) and 2607.16100 (GB200), as quoted
hgx: Press descriptions of HGX boards, https://factryze.ai/scale-atlas/interconnect/nvlink-nvswitch-topology
roce: https://pingdo.net/ai-infrastructure/roce-v2-header-overhead/
tomahawk: A reseller's comparison of Broadcom switches, https://ai-stack.us/blogs/news/broadcom-tomahawk-ultra
scale-up-ethernet: Broadcom, Scale-Up Ethernet Framework, appendix A, as quoted
