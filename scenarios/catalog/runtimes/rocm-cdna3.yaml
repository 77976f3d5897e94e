description: ROCm and AITER on CDNA 3, as on CDNA 4 but for what it states
base: rocm-cdna4
launched:
  value: 2023-12-06
  status: published
  source: AMD's launch of MI300X
last_measured:
  value: 2026-05-18
  status: measured
  source: atom-runs
kernel_time: '1.93482'
overhead_time: '2.93088'
gemm_speed: 194.699%
