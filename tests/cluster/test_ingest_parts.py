import pytest

from factory.cluster.ingest_parts import _stage, _tasks
from factory.errors import FactoryError
from factory.store.corpus_parts import CorpusWriter
from factory.store.folder import Folder


@pytest.mark.parametrize("count", [1, 3, 80, 3000])
def test_tasks_hold_every_job_once_and_the_last_are_small(count):
    tasks = list(_tasks(list(range(count)), workers=2))
    assert [job for task in tasks for job in task] == list(range(count))
    assert all(len(task) == 1 for task in tasks[-4:])
    assert len(tasks) < count / 7 + 20


def test_a_worker_that_cannot_see_the_corpus_writes_none_of_its_own(tmp_path):
    with pytest.raises(FactoryError, match="a folder that every node mounts"):
        _stage(set(), CorpusWriter(Folder.at(tmp_path / "corpus")), None)
    assert not any(tmp_path.iterdir())
