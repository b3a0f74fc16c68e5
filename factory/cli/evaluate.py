"""`factory eval`."""

from typing import Annotated, Literal

import typer

from factory.cli.options import MODEL, AsJson, Config, OutFolder, Seed
from factory.errors import FactoryError

app = typer.Typer()


@app.command("eval")
def evaluate(
    out: OutFolder,
    benchmarks: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BENCHMARK",
            help="NAME[:SUBSET][=PATH], a RUN, or a file of context, question and answer rows. "
            "NAME: financebench, infinitebench, longbench-v2, longseal, loong, officeqa, oolong, "
            "pi2-bench.",
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar=MODEL,
            help="A hub id, a folder or a server. Default: none; stored replies are scored.",
        ),
    ] = None,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar=MODEL, help="Grades replies. Default: none; judged rows get no score."
        ),
    ] = None,
    mode: Annotated[
        Literal["direct", "prompting", "pai"] | None,
        typer.Option(help="How the model is asked. Default: direct."),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="A seeded draw of N rows from each benchmark. Default: all."
        ),
    ] = None,
    max_new_tokens: Annotated[
        int | None,
        typer.Option(metavar="N", help="Of a reply and its reasoning. Default: the benchmark's."),
    ] = None,
    window: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Tokens of a prompt and its reply. Default: the model's."
        ),
    ] = None,
    lenient: Annotated[
        bool, typer.Option("--lenient", help="For a RUN or a file: find the answer in free text.")
    ] = False,
    examples: Annotated[
        str | None, typer.Option(metavar="RUN|FILE", help="Worked examples for the prompt.")
    ] = None,
    shots: Annotated[
        int | None, typer.Option(metavar="N", help="How many of --examples. Default: 2.")
    ] = None,
    documents: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="The documents of Loong, OfficeQA or FinanceBench."),
    ] = None,
    prompt: Annotated[
        str | None, typer.Option(metavar="FILE", help="A prompt to use, such as the official one.")
    ] = None,
    judge_prompt: Annotated[
        str | None, typer.Option(metavar="FILE", help="A prompt for the judge.")
    ] = None,
    predictions: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score these replies; no model runs.")
    ] = None,
    config: Config = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Score a model on long-context benchmarks. The same command resumes."""
    from factory.cluster.evaluate import evaluate
    from factory.evaluation.display import describe_results
    from factory.evaluation.settings import EvalSettings

    settings = EvalSettings.load(
        config,
        benchmarks=benchmarks or None,
        model=model,
        judge=judge,
        mode=mode,
        limit=limit,
        max_new_tokens=max_new_tokens,
        lenient=lenient or None,
        examples=examples,
        shots=shots,
        seed=seed,
    )
    if window is not None and settings.model:
        settings.model = settings.model.model_copy(update={"window": window})
    files = {"prompt": prompt, "judge_prompt": judge_prompt, "predictions": predictions}
    if any(files.values()) and len(settings.benchmarks) > 1:
        raise FactoryError("a prompt or predictions suit one benchmark: for several, use --config")
    given = {name: path for name, path in (files | {"documents": documents}).items() if path}
    chosen = [benchmark.model_copy(update=given) for benchmark in settings.benchmarks]
    results = evaluate(chosen, None, out, settings)
    typer.echo(describe_results(results), err=as_json)
    if as_json:
        typer.echo(results.model_dump_json())
    if all(result.failed == result.rows for result in results.benchmarks.values()):
        raise FactoryError(f"every row failed: the causes are in {out}/predictions")
