description: "ROCm and AITER on CDNA 3, as on CDNA 4 but for what it states"
base: rocm-cdna4
launched: 2023-12-06
last_measured: 2026-05-18
kernel_time: 1.1
overhead_time: 1.8
