"""The papers' training runs. See docs/training.md.

ray job submit --working-dir . -- python jobs/train.py pi2_qwen3 RUN --out DIR
ray job submit --working-dir . -- python jobs/train.py longpai RUN --documents TEXT --out DIR
"""

import argparse
import sys
from pathlib import Path

from factory.cluster.local import ray_session
from factory.cluster.train import train_model
from factory.errors import FactoryError
from factory.store.run_lock import lasting
from factory.training.settings import TrainSettings

MODELS = {
    "longpai": "meta-llama/Llama-3.1-8B-Instruct",
    "pi2_qwen3": "Qwen/Qwen3-4B-Instruct-2507",
    "pi2_gpt_oss": "openai/gpt-oss-20b",
}


def settings_of(name: str) -> TrainSettings:
    return TrainSettings.load(Path(__file__).with_name(f"train_{name}.yaml"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paper", choices=MODELS)
    parser.add_argument("runs", nargs="+", metavar="RUN")
    parser.add_argument("--out", required=True, metavar="DIR")
    parser.add_argument("--documents", nargs="+", metavar="TEXT", help="for LongPAI's extension")
    options = parser.parse_args()
    if (options.paper == "longpai") != bool(options.documents):
        parser.error("longpai, and only longpai, takes --documents")
    model = MODELS[options.paper]
    try:
        out = lasting(options.out)
        with ray_session():
            if options.documents:
                extended = f"{out.rstrip('/')}-extended"
                train_model(options.documents, model, extended, settings_of("longpai_extension"))
                model = extended
            summary = train_model(options.runs, model, out, settings_of(options.paper))
    except FactoryError as error:
        sys.exit(f"error: {error}")
    print(summary.model_dump_json())


if __name__ == "__main__":
    main()
