description: "What all runtimes share"
kernel_time: {value: 1, status: published, source: By definition}
overhead_time: {value: 1, status: published, source: By definition}
sparse_time: {value: 1, status: published, source: By definition}
half_life: 215 d
kernel_gap: 0.82
overhead_gap: 0.756
sparse_gap: 3.17
