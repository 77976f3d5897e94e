description: "ROCm and AITER on CDNA 5, as on CDNA 4 but for what it states"
base: rocm-cdna4
launched: 2026-07-23
last_measured: 2026-11-28
kernel_time: 1.05
overhead_time: 1.05
sparse_time: 4
