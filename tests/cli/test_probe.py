import pytest

STAR = """
system:
  nodes:
    gpu: {kind: accelerator, model: mi300x, count: 8}
    switch: {kind: switch}
    pool: {kind: memory, capacity: 1 TB}
  links:
    up: {from: gpu, to: switch, bandwidth: 50 GB/s, latency: 1 us}
    far: {from: switch, to: pool, bandwidth: 10 GB/s, latency: 2 us}
  collectives: ideal
"""


@pytest.fixture
def star(cli):
    return cli.write("star.yaml", STAR)


def collective(system, op="all_reduce", ranks=8, size="800 MB"):
    return ["probe", "collective", "--system", system, "--op", op, "--ranks", ranks, "--bytes", size]


def copy(system, source="gpu0", target="gpu1", size="1 GB"):
    return ["probe", "copy", "--system", system, "--from", source, "--to", target, "--bytes", size]


def test_a_ring_takes_its_steps_and_its_bytes(cli, star):
    answer = cli.json(*collective(star), "--algorithm", "ring")
    seconds = 14 * 2e-6 + 1.75 * 800e6 / 50e9
    assert answer["time_s"] == pytest.approx(seconds)
    assert answer["bus_bytes_per_s"] == pytest.approx(1.75 * 800e6 / seconds)
    assert (answer["bound"], answer["algorithm"], answer["steps"]) == ("bandwidth", "ring", 14)


def test_a_library_adds_its_costs(cli, star):
    library = "system.collectives={launch: 10 us, memory_passes: 2, simple: {efficiency: 50%}}"
    answer = cli.json(*collective(star, "all_gather"), "--set", library)
    assert answer["latency_s"] == pytest.approx(10e-6 + 2e-6 + 2 * 800e6 / 5.3e12, rel=0.01)
    assert answer["transfer_s"] == pytest.approx(7 / 8 * 800e6 / 25e9)


def test_a_size_may_be_a_plain_number(cli, star):
    assert cli.json(*collective(star, size=1048576)) == cli.json(*collective(star, size="1 MiB"))


def test_one_rank_costs_nothing(cli):
    answer = cli.json(*collective("h100-node", ranks=1))
    assert (answer["time_s"], answer["algorithm"], answer["bus_bytes_per_s"]) == (0, None, None)


def test_more_ranks_add_copies(cli):
    one, three = (cli.json(*collective("mi300x-node", "all_to_all", ranks)) for ranks in (8, 20))
    assert (one["domains"], three["domains"]) == (1, 3)
    assert three["time_s"] > 16 / 20 * 800e6 / 50e9  # What leaves a rank of the last node, at 400 Gb/s.


@pytest.mark.parametrize(
    ("system", "op", "ranks", "size", "measured_us"),
    [  # The sources are those of the libraries' constants.
        ("h100-node", "all_reduce", 8, 2**10, 15.6),
        ("h100-node", "all_reduce", 8, 2**29, 2111),
        ("h100-node", "all_gather", 4, 2**25, 109.4),
        ("gb200-nvl72", "all_to_all", 4, 2**28, 428),
        ("mi300x-node", "all_reduce", 2, 2**20, 37.2),
        ("mi355x-node", "all_to_all", 8, 2**30, 2660),
    ],
)
def test_the_libraries_stay_near_measurements(cli, system, op, ranks, size, measured_us):
    assert cli.json(*collective(system, op, ranks, size))["time_s"] * 1e6 == pytest.approx(
        measured_us, rel=0.2
    )


def test_a_copy_runs_at_its_slowest_link(cli, star):
    answer = cli.json(*copy(star, target="pool"))
    assert answer["time_s"] == pytest.approx(3e-6 + 1e9 / 10e9)
    assert answer["busiest_link"] == "switch > pool"
    assert cli.json(*copy(star, size=0))["bound"] == "latency"


def test_the_terminal_answer_has_units(cli, star):
    text = cli(*collective(star)).stdout
    assert "28.0 ms" in text or "28 ms" in text
    assert "bus bandwidth" in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["probe", "colective"], "did you mean 'collective'"),
        (collective("helios")[:-2], "--bytes is missing"),
        ([*copy("helios"), "--ranks", 2], "--ranks is for another kind"),
        (collective("helio"), "did you mean 'helios'"),
        (collective("helios", op="allreduce"), "did you mean 'all_reduce'"),
        (collective("helios", ranks=0), "--ranks"),
        (collective("helios", size="1.5"), "--bytes"),
        (collective("helios", size="1 GB/s"), "--bytes"),
        ([*collective("helios"), "--skew", 2], "only to --op all_to_all"),
        ([*collective("helios", "all_to_all"), "--skew", 9], "--skew"),
        ([*collective("mi300x-node"), "--algorithm", "in_switch"], "reduces: true"),
        ([*collective("helios"), "--set", "seed=2"], "with 'system.'"),
        ([*collective("h100-node", ranks=9), "--set", "system.copies=1"], "system.copies: 2"),
        ([*collective("helios"), "--set", "system.collectives={lanch: 1 us}"], "did you mean 'launch'"),
        ([*collective("star.yaml"), "--set", "system.links.up.from=gpu0..6"], "from gpu0 to gpu7"),
        (collective("absent.yaml"), "absent.yaml"),
        (copy("helios", target="gpu72"), "gpu72"),
        (copy("helios", target="gpu0"), "another node"),
    ],
)
@pytest.mark.usefixtures("star")
def test_bad_input_is_refused(cli, words, message):
    assert message in cli(*words, status=2).stderr


def test_the_seed_decides_a_hashed_probe(cli):
    words = ("probe", "collective", "--system", "mi300x-node", "--set", "system.scale_out.multipath=ecmp")
    words += ("--op", "all_gather", "--ranks", 32, "--bytes", "1GB")
    assert len({cli.json(*words, "--seed", seed)["time_s"] for seed in range(8)}) > 1
