description: "ROCm and AITER on CDNA 3, as on CDNA 4 but for what it states"
base: rocm-cdna4
launched: {value: 2023-12-06, status: published, source: "AMD's launch of MI300X"}
last_measured: {value: 2026-05-18, status: measured, source: atom-runs}
kernel_time:
  value: 1
  status: estimated
  range: [1, 1.43]
  source: "As on CDNA 4; its runs, nearly all of one model, ask for the upper end"
overhead_time:
  value: 1
  status: estimated
  range: [1, 2.78]
  source: "As on CDNA 4; its runs, nearly all of one model, ask for the upper end"
