"""The two passes of an ingest on Ray Data: parse into staged parts, then publish and index them."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import Any

import pyarrow as pa
import ray
import ray.data

from factory.cluster import capacity
from factory.errors import FactoryError
from factory.progress import progress_bar
from factory.retrieval.index import index_part
from factory.sources.jobs import Job, Plan, Stream
from factory.store.corpus_parts import CorpusWriter, Part
from factory.store.manifest import MANIFEST

Row = dict[str, Any]

_PARSERS_PER_READER = 4  # bzip2 unpacks about as fast as four cores parse
_READ_AHEAD_BYTES = 256 << 20  # for each reader
_MOST_JOBS_A_TASK = 8


def stage_parts(plan: Plan, done: set[str], writer: CorpusWriter, workers: int | None) -> None:
    """Run every job of the plan whose part is not in `done`."""
    datasets = [_read(plan.streams, workers)] if plan.streams else []
    if plan.jobs:
        datasets.append(_dataset(_tasks(plan.jobs, workers)))
    jobs = reduce(ray.data.Dataset.union, datasets)
    size = sum(job.size for job in plan.jobs) + sum(stream.size for stream in plan.streams)
    with progress_bar("parsing", size, "B") as bar:
        for parsed in _run(jobs, partial(_stage, done, writer), workers):
            bar.update(parsed)


def publish_parts(parts: list[str], writer: CorpusWriter, workers: int | None) -> None:
    with progress_bar("indexing", len(parts), "part") as bar:
        tasks = _dataset(_tasks(parts, workers))
        for _ in _run(tasks, partial(writer.publish, index=index_part), workers):
            bar.update()


def _read(streams: list[Stream], workers: int | None) -> ray.data.Dataset:
    readers = max(2, _cores(workers) // _PARSERS_PER_READER)
    dataset = _dataset([[stream] for stream in streams])
    # Left alone, readers would run ahead until they had filled the object store.
    dataset.context.execution_options.resource_limits = ray.data.ExecutionResources.for_limits(
        object_store_memory=readers * _READ_AHEAD_BYTES
    )
    # A reader mostly waits for the parsers, so it reserves no core of theirs.
    return dataset.flat_map(
        _read_stream, num_cpus=0, compute=ray.data.TaskPoolStrategy(size=readers)
    )


def _cores(workers: int | None) -> int:
    return workers or capacity.count_cpus(capacity.cpu_nodes())


def _tasks(items: list[Any], workers: int | None) -> Iterator[list[Any]]:
    """Ray Data leaves a core idle for about 0.1 s between tasks, so a task takes several jobs.

    Tasks shrink towards the end, so that the workers finish together.
    """
    start, shares = 0, 2 * max(2, _cores(workers))
    while start < len(items):
        size = min(max(1, (len(items) - start) // shares), _MOST_JOBS_A_TASK)
        yield items[start : start + size]
        start += size


def _dataset(tasks: Iterable[list[Any]]) -> ray.data.Dataset:
    dataset = ray.data.from_blocks([pa.Table.from_pylist(list(map(_row, task))) for task in tasks])
    dataset.context.target_max_block_size = 1  # each result is sent off as soon as it is made
    return dataset


def _row(item: object) -> Row:
    return {"item": pickle.dumps(item)}


def _run(
    dataset: ray.data.Dataset, work: Callable[[Any], Any], workers: int | None
) -> Iterator[Any]:
    capacity.cpu_nodes()  # raises if no task could ever start
    if capacity.gpu_nodes():
        # Ray Data asks for ever more CPUs: past the CPU nodes, GPU nodes would be started to parse.
        workers = _cores(workers)
    warnings.filterwarnings("ignore", "The maximum number of concurrent tasks")  # exceeds the jobs
    results = dataset.map(
        partial(_attempt, work), num_cpus=1, compute=ray.data.TaskPoolStrategy(size=workers)
    )
    try:
        for batch in results.iter_batches(batch_size=None, prefetch_batches=0):
            for result in map(pickle.loads, batch["item"]):
                if isinstance(result, Exception):
                    raise result
                yield result
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise FactoryError(f"a worker failed ({cause}): the same command resumes") from error


def _attempt(work: Callable[[Any], Any], row: Row) -> Row:
    """A fault that the user can mend travels as a result: Ray would print its traceback."""
    item = pickle.loads(row["item"])
    try:
        return _row(item if isinstance(item, Exception) else work(item))
    except (FactoryError, OSError) as error:
        return _row(FactoryError(str(error)))


def _read_stream(row: Row) -> Iterator[Row]:
    stream: Stream = pickle.loads(row["item"])
    try:
        yield from map(_row, stream.jobs())
    except OSError as error:
        yield _row(FactoryError(str(error)))


def _stage(done: set[str], writer: CorpusWriter, job: Job) -> int:
    if writer.corpus.is_local and not writer.corpus.has(MANIFEST):
        raise FactoryError(
            f"a worker on another node cannot see {writer.corpus.path}: "
            "give an object-store URL, or a folder that every node mounts"
        )
    if job.receipt.part not in done:
        part = Part(job.receipt.part)
        job.fill(part)
        writer.stage(part, job.receipt)
    return job.size
