description: "NVIDIA Blackwell, from Hopper and the best published matrix products"
runtime: cuda-blackwell
memory_efficiency:
  value: 82%
  status: estimated
  range: [72%, 90%]
  source: own-h100
  note: as Hopper
kernel_overhead:
  value: 3.2 us
  status: estimated
  range: [2.5 us, 4.5 us]
  source: own-h100
  note: as Hopper
matrix_rows:
  value: 16
  status: estimated
  range: [8, 64]
  source: The rows of one warp in a tensor core instruction
query_tile:
  value: 128
  status: estimated
  range: [64, 256]
  source: The usual tile of FlashAttention
gather_speed:
  value: 1.5
  status: estimated
  range: [0.7, 3]
  source: Neighbouring queries choose mostly the same rows and find them cached
scan_efficiency:
  value: 8%
  status: estimated
  range: [3%, 20%]
  source: Products of 64 rows with element-wise work between them
state_efficiency:
  value: 70%
  status: estimated
  range: [50%, 90%]
  source: "A little under a long read's share; each state is read and then written"
collective_latency:
  value: 1.66
  status: measured
  source: "NVIDIA's times of the engines' all-reduce on H100, B200 and GB200, ai-dynamo/aiconfigurator at 095f58a5; A contributor's times on 8 and 16 GB300, vllm-project/vllm pull request 53318"
  note: "fitted to 74 all-reduce rows, with a median error of 9.7%, and 12.3% with each system left out"
collective_speed:
  value: 0.929
  status: measured
  source: "NVIDIA's times of the engines' all-reduce on H100, B200 and GB200, ai-dynamo/aiconfigurator at 095f58a5; A contributor's times on 8 and 16 GB300, vllm-project/vllm pull request 53318"
  note: "fitted to 74 all-reduce rows, with a median error of 9.7%, and 12.3% with each system left out"
gemm:
  efficiency:
    value: 79%
    status: estimated
    range: [70%, 85%]
    source: ml-engineering
    note: gives the 1745 TFLOP/s of the best shape on B200
  efficiency_8bit:
    value: 78%
    status: estimated
    range: [65%, 82%]
    source: ml-engineering
    note: gives the 3433 TFLOP/s of the best shape on B200
  efficiency_4bit:
    value: 70%
    status: estimated
    range: [55%, 80%]
    source: own-h100
    note: Hopper loses a tenth when its peak doubles
  feed:
    value: 200 B
    status: estimated
    range: [64 B, 256 B]
    source: own-h100
    note: as Hopper
  write_efficiency:
    value: 90%
    status: estimated
    range: [60%, 100%]
    source: own-h100
    note: "a little below Hopper, for there is less arithmetic to hide it"
  exposed_share:
    value: 6%
    status: estimated
    range: [3%, 35%]
    source: own-h100
    note: as Hopper
  tail_share:
    value: 15%
    status: estimated
    range: [10%, 50%]
    source: own-h100
    note: as Hopper
  depth_latency:
    value: 0.7 us
    status: estimated
    range: [0.4 us, 1.5 us]
    source: own-h100
    note: as Hopper
  split_latency:
    value: 7.3 us
    status: estimated
    range: [4 us, 10 us]
    source: own-h100
    note: as Hopper
attention:
  efficiency:
    value: 58%
    status: estimated
    range: [40%, 70%]
    source: own-h100
    note: "below Hopper, for the products doubled in speed and softmax did not"
  softmax_share:
    value: 45%
    status: estimated
    range: [30%, 60%]
    source: "Hopper's softmax beside products that are twice as fast"
  decode_efficiency:
    value: 86%
    status: estimated
    range: [75%, 92%]
    source: own-h100
    note: "a little below Hopper, with twice the bandwidth to fill"
  overhead:
    value: 1.7 us
    status: estimated
    range: [1 us, 4 us]
    source: own-h100
    note: as Hopper
  tile_overhead:
    value: 2 us
    status: estimated
    range: [1 us, 6 us]
    source: own-h100
    note: as Hopper
  split_overhead:
    value: 3 us
    status: estimated
    range: [2 us, 5 us]
    source: own-h100
    note: as Hopper
  tail_share:
    value: 50%
    status: estimated
    range: [20%, 100%]
    source: own-h100
    note: as Hopper
  causal_imbalance:
    value: 100%
    status: estimated
    range: [35%, 100%]
    source: own-h100
    note: as Hopper
