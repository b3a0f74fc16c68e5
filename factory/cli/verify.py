"""`factory verify`."""

import json
from dataclasses import asdict

import typer

from factory.cli.options import AsJson, RunPath
from factory.errors import FactoryError

app = typer.Typer()

_SHOWN = 20


@app.command()
def verify(
    run: RunPath,
    as_json: AsJson = False,
) -> None:
    """Check every sample again from stored data. Exits 1 if one fails."""
    from tqdm import tqdm

    from factory.recipes.audit import audit_run
    from factory.recipes.tables.checks import CAVEATS, count_caveats
    from factory.store.run import Run

    checked, faults = 0, []
    for fault in tqdm(audit_run(Run(run)), unit=" samples", disable=None, leave=False):
        checked += 1
        faults += [fault] if fault else []
    caveats = count_caveats(Run(run).samples(None))
    if as_json:
        failures = [asdict(fault) for fault in faults]
        result = {"checked": checked, "failed": len(faults), "failures": failures}
        typer.echo(json.dumps(result | ({"caveats": caveats} if caveats else {})))
    else:
        for fault in faults[:_SHOWN]:
            typer.echo(f"{fault.item} {fault.reason}: {fault.detail!r}")
        scope = " the checks that they list. Not all is verified:" if caveats else ""
        typer.echo(f"{checked - len(faults):,} of {checked:,} samples pass{scope}")
        for name, count in caveats.items():
            typer.echo(f"{count:>9,} {CAVEATS[name]}")
    if not checked:
        raise FactoryError(f"{run} holds no samples")
    raise typer.Exit(1 if faults else 0)
