"""Curate, train, evaluate and compare each arm of a study, and print the table.

ray job submit --working-dir . -- python jobs/ablations.py --corpus CORPUS --out DIR
"""

import argparse
import sys
from pathlib import Path

from factory.cluster.ablation_arms import AblationSettings
from factory.cluster.ablations import run_ablations
from factory.errors import FactoryError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, default=Path(__file__).with_suffix(".yaml"))
    for name in ("corpus", "out", "model"):
        parser.add_argument(f"--{name}", help="overrides the config's")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options = vars(parser.parse_args())
    config, as_json = options.pop("config"), options.pop("json")
    try:
        study = run_ablations(AblationSettings.load(config, **options))
    except FactoryError as error:
        sys.exit(f"error: {error}")
    print(study.model_dump_json() if as_json else study.table())


if __name__ == "__main__":
    main()
