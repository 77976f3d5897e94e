# Citations for the `source` of each figure. A repository is on github.com, written as owner/name:path.
cdna1: AMD CDNA white paper
cdna3: AMD CDNA 3 white paper
cdna5: AMD CDNA 5 white paper, https://www.amd.com/content/dam/amd/en/documents/products/technologies/cdna/amd-cdna5-whitepaper.pdf
amd-pages: AMD's product pages, as quoted at https://www.smfclearinghouse.com/blog/2026-09-15-amd-helios-rack-is-the-gpu
hot-chips: Notes on AMD's Hot Chips 2026 talks, lukebest/AI_infra_LLM_wiki:papers/hc2026-amd-helios-ualoe.md and hc2026-amd-instinct-mi455x.md
primus: AMD's measurements of 2-4 MI455X, AMD-AGI/Primus-Turbo:docs/flydsl_deepep_mi455_roofline.md at bb91bb41
amd-acceptance: AMD's acceptance measurements, ROCm/system-acceptance-docs:docs/mi300x/performance-bench.rst at 03609741
aiter: AMD's kernel measurements, ROCm/aiter:aiter/configs and op_tests/cpp/mha/README.md at e4048607
mi300x-gemm: Tuned INT8 products from ROCm/aiter:aiter/configs at e4048607, and FP8 products from samuel-bohman/AI-benchmarking-guide:Azure_Results at 2b25b696
aiconfigurator: NVIDIA, ai-dynamo/aiconfigurator at 095f58a5 (system descriptions, model configs and measured collectives)
ml-engineering: stas00/ml-engineering:compute/accelerator/README.md and network/README.md, August 2026
miopen: AMD's measured solver times, ROCm/MIOpen:src/kernels/*.HIP.fdb.txt.bz2 at 2d1fd997a (October 2024)
own-h100: This project's kernel timings on one H100 SXM (PyTorch 2.11, CUDA 13.0)
intel-pcie: Intel, Understanding PCI Express Throughput, https://www.intel.com/content/www/us/en/docs/programmable/683390/
intel-pcie-8b10b: Intel, AN 855, Protocol Overhead, https://www.intel.com/content/www/us/en/docs/programmable/683504/current/protocol-overhead.html
pcie-flit: https://glennklockwood.com/garden/PCIe-Gen6
cxl4: CXL Consortium on CXL 4.0, https://computeexpresslink.org/blog/introducing-the-cxl-4-0-specification-webinar-qa-recap-4386
pcie-bench: Neugebauer et al., Understanding PCIe performance for end host networking, SIGCOMM 2018, as quoted
nvlink-latency: arXiv 2504.09014 (H100) and 2607.16100 (GB200), as quoted
hgx: Press descriptions of HGX boards, https://factryze.ai/scale-atlas/interconnect/nvlink-nvswitch-topology
roce: https://pingdo.net/ai-infrastructure/roce-v2-header-overhead/
switch-power: The typical power of a Tomahawk 5 switch without optics, https://www.ipinfusion.com/technology/tomahawk-5/
tomahawk: A reseller's comparison of Broadcom switches, https://ai-stack.us/blogs/news/broadcom-tomahawk-ultra
scale-up-ethernet: Broadcom, Scale-Up Ethernet Framework, appendix A, as quoted
cdna2: AMD CDNA 2 white paper
cdna4: AMD CDNA 4 white paper
mi60: Press reports of the launch, https://www.golem.de/news/radeon-instinct-mi60-amd-hat-erste-grafikkarte-mit-7-nm-und-pcie-4-0-1811-137552.html
rocm: ROCm/ROCm:docs/conceptual/gpu-arch/mi250.md and docs/reference/gpu-arch-specs.rst, March 2025
rccl-models: ROCm/rccl:tools/topo_expl/models/topo_4p2h.xml and src/graph/topo.h, October 2024
gpu-aware-mpi: AMD's measurements, ROCm/rocm-blogs:blogs/software-tools-optimization/gpu-aware-mpi/README.md
frontier: olcf/olcf-user-docs:systems/frontier_user_guide.rst and its node diagram
mi350x-bringup: One user's MI350X measurements on early software, mhilgema-amd/proj:ihc_mi350x/README.md at f5e4dc31
gpu-benches: RRZE-HPC/gpu-benches:gpu-stream at 1038c5d0
lockwood: https://glennklockwood.com/garden/processors/B200
nvl72: Public descriptions of NVL72 that agree with each other; not checked against NVIDIA's own
cxl-intro: Das Sharma, Blankenship and Berger, An Introduction to the Compute Express Link Interconnect, arXiv 2306.11227, as quoted
cxl-bundles: A press guide to CXL 4.0, https://introl.com/blog/cxl-4-0-infrastructure-planning-guide-memory-pooling-2025
melody: Liu et al., arXiv 2409.14317, as quoted
ualink: UALink_200 Rev 1.0 specification, chapters 1 and 6
ualink-paper: UALink 1.0 white paper, as quoted
ualink-qa: UALink Consortium, https://ualinkconsortium.org/blog/a-deeper-dive-responding-to-the-ualink-200g-1-0-specification-webinar-qa-session-822
ultra-ethernet: Ultra Ethernet's design principles, arXiv 2508.08906, abstract
bailly: An interview with Broadcom, https://laserfocusworld.com/optics/article/14290374/broadcom-intros-bailly-a-co-packaged-optics-networking-switch
teraphy: A press report on Ayar Labs' TeraPHY, https://gazettabyte.com/?p=146250
aic-nccl: NVIDIA's NCCL times on 2-8 H100 and 4 GB200, ai-dynamo/aiconfigurator at 095f58a5
quickreduce: RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922
mi355x-scale: RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce
bert: google-research/bert:README.md and modeling.py
torchvision: pytorch/vision:torchvision/models/resnet.py, as quoted
mlperf-dlrm: mlcommons/inference:recommendation/dlrm_v2/pytorch/python/main.py at 02822ca3
blis: The BLIS project's vLLM runs on H100, inference-sim/training at ed5c1d26
rocm-vllm: AMD's vLLM runs on MI300X, ROCm/vllm:docs/dev-docker/README.md at 68af0558 and f8c9a385
aic-nvidia: NVIDIA's serving runs on H100 and H200, ai-dynamo/aiconfigurator:aic-core/src/aiconfigurator_core/systems/silicon_sample.csv at 095f58a5
own-h100-heat: Fitted to this project's step response of one H100 SXM, measurements/h100/heat/thermal.csv
scaled-h100: The measured H100, scaled by the power limit
heat-sink: An air-cooled heat sink of about 0.05 C/W and 700-1000 J/C at 700 W, scaled by the power limit; not measured
cold-plate: A cold plate of 0.02-0.03 C/W and 200-400 J/C at 700 W, scaled by the power limit; not measured
smi: Output of rocm-smi, amd-smi and nvidia-smi pasted in public repositories; not traced
amdsmi: ROCm/amdsmi:amdsmi_cli/README.md
idle-reports: Users' readings, ROCm/legacy-rocm-build issues 5219 and 5231
mi60-power: https://llmperf.net/categories/gpu/AMD-Radeon-Instinct-MI60-GPUs
mi455x-power: Press figures, https://huggingface.co/hardware/mi455x
hbm-refresh: Intel on HBM2 refresh, https://www.intel.com/content/www/us/en/support/programmable/articles/000076386.html
rocm-install: Output of amd-smi in AMD's guides JAX on ROCm installation (ROCm 7.0 and 7.2) and Ray on ROCm installation (7.0)
dstack: Output of nvidia-smi, dstackai/benchmarks:nvidia/8xh100/gpu-stats-after-loading.txt at 913d8517
nvidia-captures: NVIDIA's captures of nvidia-smi, NVIDIA/k8s-test-infra:tests/e2e/go/assertions/nvidiasmi/testdata/hardware/qx-b200.xml at 63018b86 and qx-gb300.xml at d2c1e25e
aic-b300: NVIDIA, ai-dynamo/aiconfigurator:aic-core/src/aiconfigurator_core/systems/b300_sxm.yaml at a0cac510
aic-gb300: NVIDIA, ai-dynamo/aiconfigurator:aic-core/src/aiconfigurator_core/systems/gb300.yaml at 0b077da5
lockwood-b300: https://glennklockwood.com/garden/processors/B300
verda: A cloud provider's table of Blackwell specifications, https://verda.com/blog/gb300-nvl72-architecture
device-queries: Device properties quoted in public repositories, several of which agree; not traced
start-up-logs: What is left unexplained in the start-up logs of vLLM and SGLang on H100, in llm-d-planner pull request 205 and vllm-project/vllm issue 21348
qwen3-next-config: The model's config.json, as in alibaba/InferSim:hf_configs/qwen3-next-80B-A3B_config.json at f2293dab
qwen3.8-config: The config.json of Qwen/Qwen3.8-Flash-Next at de4b8e4d on Hugging Face, by way of a public copy
vllm-0.36: The default of vLLM 0.36.0 for this model, vllm-project/vllm at 770a0d5e
vllm-source: vLLM 0.36.0, vllm-project/vllm at 770a0d5e, vllm/config/{parallel,attention,cache,vllm}.py, vllm/engine/arg_utils.py and vllm/distributed/device_communicators/custom_all_reduce.py
sglang-source: sgl-project/sglang:python/sglang/srt/distributed/device_communicators/custom_all_reduce_v2.py at 01ab4da; srt/arg_groups and srt/managers/scheduler.py of release 1.0.1
sglang-0.5.6: The defaults of SGLang 0.5.6, sgl-project/sglang
vllm-0.12: The defaults of vLLM 0.12, vllm-project/vllm at 4fd9d6a85
atom-source: ROCm/ATOM:atom/model_engine/{arg_utils,model_runner,prefill_delayer}.py at ffdf3bb5
trtllm-source: NVIDIA/TensorRT-LLM:tensorrt_llm/_torch/distributed/ops.py at 00458fc2 and cpp/tensorrt_llm/common/customAllReduceUtils.h at 005b299; tensorrt_llm/llmapi/llm_args.py at fcd3f316
aiter-source: ROCm/aiter:aiter/dist/device_communicators/custom_all_reduce.py at e4048607
deepep: deepseek-ai/DeepEP:csrc/kernels/internode.cu and internode_ll.cu at 29d31c0
mori: ROCm/mori:src/ops/dispatch_combine/internode_v1.cpp at 624002c8
trtllm-moe: NVIDIA/TensorRT-LLM, nvlink_one_sided.py at 010d713 and nvlink_two_sided.py at 0c8de69
nccl-source: NVIDIA/nccl:src/graph/tuning.cc at 5067397c
infiniband: Public descriptions of Quantum-2, Quantum-X800 and the packet format; not checked against NVIDIA's or the IBTA's own
xxrjun: NCCL on 10 H100 nodes, xxrjun/nccl-tests-cluster:benchmarks/example-cluster01 at 455de4f8
coreweave: CoreWeave's NCCL times on 1-20 GB200 racks, coreweave/nccl-tests:README.md at cb865533
oci-gb300: Oracle's NCCL times on GB300, oracle-quickstart/oci-gpu-quickstarts:nvidia/GB300 at 6a0abdc7
oci-b300: Oracle's NCCL times on B300, oracle-quickstart/oci-gpu-quickstarts:nvidia/B300 at 6a0abdc7
oci-mi355x: Oracle's RCCL times on 2-4 MI355X nodes, oracle-quickstart/oci-gpu-quickstarts:amd/MI355X at 6a0abdc7
aac-multinode: RCCL on 2-8 MI325X nodes, hisohara/ai-scripts:training/01_rccl-smoketest/README.md at 7b8b1ec2
amd-vultr: RCCL on 2 MI355X nodes, prasad-nair-amd/alibaba:README.md at 5410faae
gcp-a4x: Google's NCCL times on 8 and 32 GB200, docs.cloud.google.com/ai-hypercomputer/docs/nccl/test-gke-custom-a4x (CC-BY-4.0)
vultr-b200: A public report on 2 B200 nodes, B200 / Vultr POC cluster test summary, of 2026-05-18; its repository was not identified
aic-alltoall: NVIDIA's times of TensorRT-LLM's exchange on 8-64 GB200, ai-dynamo/aiconfigurator at 095f58a5
aic-deepep: NVIDIA's times of DeepEP on 1-8 H200 nodes, ai-dynamo/aiconfigurator at 095f58a5
aic-allreduce: NVIDIA's times of the engines' all-reduce on H100, B200 and GB200, ai-dynamo/aiconfigurator at 095f58a5
trtllm-blog18: NVIDIA's times on 8-64 GB200, NVIDIA/TensorRT-LLM:docs/source/blogs/tech_blog/blog18 at 27285e79
mori-internode: AMD's times on 2 MI355X nodes, ROCm/mori:README.md and python/mori/ops/tuning_configs at 624002c8
mori-gfx1250: AMD's times on 4 gfx1250, ROCm/mori:python/mori/ops/dispatch_combine_v2/hip_tuning_configs.py at 624002c8
mori-pr598: AMD's times on 4 gfx1250, ROCm/mori pull request 598
vllm-pr39080: A contributor's times on 8 MI355X, vllm-project/vllm pull request 39080
vllm-pr53318: A contributor's times on 8 and 16 GB300, vllm-project/vllm pull request 53318
aiter-pr5616: A contributor's times on 4 gfx1250, ROCm/aiter pull request 5616
mooncake-vllm: Mooncake's hand-offs under vLLM on H800, kvcache-ai/Mooncake:docs/source/performance/vllm at 3b5a5941
mooncake-sglang: Mooncake's hand-offs under SGLang on H20, kvcache-ai/Mooncake:docs/source/performance/sglang at 3b5a5941
nvbandwidth-h800: Output of nvbandwidth 0.2 on 8 H800, in a public tutorial; not traced
primus-roofline: AMD's measurements of one MI455X, AMD-AGI/Primus-Turbo:output/0930__roofline/REPORT.md at 93aeec2b
aiter-gfx1250: AMD's tuning tables for MI455X, ROCm/aiter:aiter/configs at e4048607, 01c0d091, 2cb2df23 and 9b8c0af3
inferencex-runs: SemiAnalysis's InferenceX runs, October 2025 to June 2026, as measurements/README.md cites them
atom-recipes: AMD's runs of MiniMax-M3 on MI355X, ROCm/ATOM:recipes/MiniMax-M3.md at d72060af and 6e565c5d
atom-runs: AMD's ATOM runs, ROCm/ATOM on gh-pages up to 526468ee
atom-mi455x: AMD's ATOM runs on MI455X, ROCm/ATOM:recipes/455-CI up to 9de9edfe
aisimulate: NVIDIA's kernel times, in the package aisimulate 0.13.0
pm9a3: Samsung's figures for the PM9A3, as quoted at https://heise.de/-4720224
pm1743: Samsung's figures for the PM1743, as quoted at https://www.clubic.com/pro/entreprises/samsung/actualite-400254-samsung-annonce-un-ssd-pci-5-0-atteignant-les-13-go-s-en-lecture-sequentielle.html
tco-2026: SemiAnalysis, July 2026 Pricing Surveys & AI Cloud TCO Model, the cost of owning at a hyperscaler's volume, as in SemiAnalysisAI/InferenceX-app:packages/constants/src/gpu-keys.ts
tco-2025: its August 2025 edition, as in SemiAnalysisAI/InferenceX-app:packages/app/src/lib/constants.ts at 77ca49a
