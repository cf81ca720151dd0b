"""One seed gives one answer, whoever plays the fights."""

import multiprocessing

import pytest

from cards.library import CardLibrary
from cards.library.problems import Refused
from combat.balance import clusters
from combat.balance.crews import Crew, dask_cluster, process_pool
from combat.balance.simulation import simulate
from combat.balance.worth import weigh
from tests.combat.balance.arenas import BRAWL, DAGGER, DEFEND, PACK, card, lab

LIBRARY = CardLibrary([DAGGER, DEFEND, card("fivefold", ("DAMAGE", 30))])


def numbers(crew, seed=5):
    results = (
        weigh(lab(BRAWL, games=50, seed=seed, crew=crew), LIBRARY),
        simulate(lab(PACK, bot="random", games=300, seed=seed, crew=crew)),
    )
    return [result | {"seconds": 0} for result in results]


@pytest.fixture(scope="module")
def alone():
    return numbers(Crew())


def test_another_seed_gives_other_numbers(alone):
    assert numbers(Crew(), seed=6)[0]["cards"] != alone[0]["cards"]


def test_two_workers_give_the_numbers_of_one(alone):
    with process_pool(2) as crew:
        assert numbers(crew) == alone
    assert not multiprocessing.active_children()


def test_a_dask_cluster_gives_the_numbers_of_one_worker(alone):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        dask_cluster(cluster.scheduler_address) as crew,
    ):
        assert crew.size == 2
        assert numbers(crew) == alone


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        yield cluster


def test_dask_work_stops_for_other_code_and_for_the_loss_of_the_last_worker(cluster, monkeypatch):
    monkeypatch.setattr(clusters, "NO_WORKER_SECONDS", 0)
    with dask_cluster(cluster.scheduler_address) as crew:
        with monkeypatch.context() as changed:
            changed.setattr(clusters, "source_digest", lambda *packages: "another")
            with pytest.raises(Refused, match=r"worker on \S+ has other code"):
                numbers(crew)
            with pytest.raises(Refused, match="has other code"), dask_cluster(cluster.scheduler_address):
                pass
        cluster.scale(0)
        with pytest.raises(Refused, match="lost its last worker"):
            simulate(lab(games=10**9, crew=crew))


def test_a_worker_that_dies_is_reported():
    with pytest.raises(Refused, match="worker process died"), process_pool(2) as crew:
        multiprocessing.active_children()[0].kill()
        simulate(lab(games=10**9, crew=crew))
