#!/usr/bin/env python3
"""Times GEMMs, attention or convolutions on this machine's GPU, as a table for `racksim calibrate`.

It needs PyTorch 2.5 or later, for ROCm or CUDA. Each time is the median of several replays of a graph, whose
calls take turns among copies of their inputs so that those do not stay in the cache.
"""

import argparse
import csv
import importlib
import itertools
import math
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Shape = dict[str, Any]
Call = Callable[[], object]

COLUMNS = {
    "gemm": ("m", "n", "k"),
    "attention": ("batch", "heads", "kv_heads", "head_dim", "q_len", "kv_len", "causal"),
    "conv": ("layout", "n", "c", "h", "w", "k", "r", "s", "stride", "pad", "groups"),
}
DTYPES = {"fp32": "float32", "fp16": "float16", "bf16": "bfloat16", "fp8": "float8_e4m3fn"}
ROTATED_BYTES = 2**30  # Four times the largest cache.
MOST_COPIES = 64
LEAST_CALLS = 8
REPLAYS = 7


def usual_shapes(kind: str) -> Iterator[tuple[Any, ...]]:
    """From those that the fixed cost dominates to those that reach the peak."""
    if kind == "gemm":
        weights = ((1024, 1024), (4096, 4096), (6144, 4096), (4096, 14336), (1280, 8192), (28672, 4096))
        for (n, k), m in itertools.product(weights, (1, 16, 64, 128, 256, 512, 2048, 8192)):
            yield m, n, k
    elif kind == "attention":
        for heads, kv_heads in ((32, 8), (16, 16), (8, 1)):
            for length in (256, 1024, 4096, 16384):
                yield 1, heads, kv_heads, 128, length, length, 1
            for batch, length in itertools.product((1, 8, 64), (512, 2048, 8192)):
                yield batch, heads, kv_heads, 128, 1, length, 0
    else:
        layers = (  # c, h and w, k, r and s, stride, groups
            (3, 224, 64, 7, 2, 1),
            (64, 56, 64, 3, 1, 1),
            (64, 56, 256, 1, 1, 1),
            (256, 14, 256, 3, 1, 1),
            (256, 56, 512, 1, 2, 1),
            (320, 64, 320, 3, 1, 1),
            (144, 56, 144, 3, 1, 144),
            (256, 56, 256, 3, 1, 32),
        )
        for layout, n, (c, h, k, r, stride, groups) in itertools.product(
            ("nchw", "nhwc"), (1, 16, 64), layers
        ):
            yield layout, n, c, h, h, k, r, r, stride, r // 2, groups


def read_shapes(path: Path, kind: str) -> list[Shape]:
    shapes: list[Shape] = []
    with path.open(newline="", encoding="utf-8-sig") as file:
        table = csv.DictReader(file)
        for row in table:
            try:
                shape = {name: row[name] if name == "layout" else int(row[name]) for name in COLUMNS[kind]}
                if shape.get("layout", "nchw") not in ("nchw", "nhwc"):
                    raise ValueError("the layout is nchw or nhwc")
            except (KeyError, TypeError, ValueError) as error:
                raise SystemExit(
                    f"{path}:{table.line_num}: needs {','.join(COLUMNS[kind])}: {error}"
                ) from None
            if shape not in shapes:
                shapes.append(shape)
    return shapes


class Bench:
    """Each kernel's method makes fresh inputs, and returns a call on them."""

    def __init__(self, dtype: str) -> None:
        try:
            self.torch: Any = importlib.import_module("torch")
        except ImportError:
            raise SystemExit("this needs PyTorch, built for ROCm or CUDA") from None
        if not self.torch.cuda.is_available():
            raise SystemExit("PyTorch sees no GPU")
        self.torch.backends.cudnn.benchmark = True  # On ROCm it has MIOpen search.
        self.torch.backends.cudnn.allow_tf32 = False
        architecture = getattr(self.torch.cuda.get_device_properties(0), "gcnArchName", "")
        # CDNA 3 has its own 8-bit format.
        suffix = "uz" if dtype == "fp8" and architecture.startswith("gfx94") else ""
        self.dtype = getattr(self.torch, DTYPES[dtype] + suffix)

    def random(self, *size: int) -> Any:
        return self.torch.randn(size, device="cuda", dtype=self.torch.float16).to(self.dtype)

    def gemm(self, m: int, n: int, k: int) -> Call:
        left, right = self.random(m, k), self.random(n, k).t()
        if self.dtype.itemsize > 1:
            return lambda: left @ right
        one = self.torch.ones((), device="cuda")
        return lambda: self.torch._scaled_mm(left, right, one, one, out_dtype=self.torch.bfloat16)

    def attention(
        self, batch: int, heads: int, kv_heads: int, head_dim: int, q_len: int, kv_len: int, causal: int
    ) -> Call:
        if causal and q_len != kv_len:
            raise RuntimeError("PyTorch's causal mask is racksim's only where q_len equals kv_len")
        queries = self.random(batch, heads, q_len, head_dim)
        keys, values = (self.random(batch, kv_heads, kv_len, head_dim) for _ in range(2))
        attend = self.torch.nn.functional.scaled_dot_product_attention
        return lambda: attend(queries, keys, values, is_causal=bool(causal), enable_gqa=heads != kv_heads)

    def conv(
        self,
        layout: str,
        n: int,
        c: int,
        h: int,
        w: int,
        k: int,
        r: int,
        s: int,
        stride: int,
        pad: int,
        groups: int,
    ) -> Call:
        order = self.torch.channels_last if layout == "nhwc" else self.torch.contiguous_format
        images = self.random(n, c, h, w).contiguous(memory_format=order)
        filters = self.random(k, c // groups, r, s).contiguous(memory_format=order)
        return lambda: self.torch.conv2d(images, filters, stride=stride, padding=pad, groups=groups)

    def time_us(self, kind: str, shape: Shape) -> float:
        cuda = self.torch.cuda
        make = getattr(self, kind)
        held = cuda.memory_allocated()
        calls = [make(**shape)]
        copies = min(MOST_COPIES, math.ceil(ROTATED_BYTES / max(1, cuda.memory_allocated() - held)))
        calls += [make(**shape) for _ in range(copies - 1)]
        calls *= math.ceil(LEAST_CALLS / copies)
        for call in calls[:3]:  # Libraries choose their kernels on first use, which a graph cannot hold.
            call()
        cuda.synchronize()
        graph = cuda.CUDAGraph()
        with cuda.graph(graph):
            for call in calls:
                call()
        graph.replay()
        times_ms: list[float] = []
        for _ in range(REPLAYS):
            start, end = (cuda.Event(enable_timing=True) for _ in range(2))
            start.record()
            graph.replay()
            end.record()
            end.synchronize()
            times_ms.append(start.elapsed_time(end))
        return statistics.median(times_ms) * 1e3 / len(calls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=COLUMNS)
    parser.add_argument("--device", required=True, help="the GPU's name in racksim's catalog, such as mi300x")
    parser.add_argument("--dtype", choices=DTYPES, default="bf16")
    parser.add_argument("--shapes", type=Path, help="a CSV of shapes, in place of the usual ones")
    arguments = parser.parse_args()
    kind, columns = arguments.kind, COLUMNS[arguments.kind]
    if arguments.dtype == "fp8" and kind != "gemm":
        parser.error("PyTorch has fp8 only for gemm")
    try:
        shapes = (
            read_shapes(arguments.shapes, kind)
            if arguments.shapes
            else [dict(zip(columns, values, strict=True)) for values in usual_shapes(kind)]
        )
    except OSError as error:
        parser.error(str(error))

    bench = Bench(arguments.dtype)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["device", "dtype", *columns, "time_us"])
    failed = 0
    for shape in shapes:
        try:
            time_us = bench.time_us(kind, shape)
        except RuntimeError as error:  # Out of memory, or a shape that the library lacks.
            print(f"left out {shape}: {error}", file=sys.stderr)
            failed += 1
            continue
        table.writerow([arguments.device, arguments.dtype, *shape.values(), f"{time_us:.2f}"])
        sys.stdout.flush()
    if failed:
        raise SystemExit(f"{failed} of {len(shapes)} shapes could not be measured")


if __name__ == "__main__":
    main()
