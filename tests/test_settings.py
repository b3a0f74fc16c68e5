import pytest

from factory.errors import FactoryError
from factory.settings import Settings


class Sizes(Settings):
    samples: int = 1
    seed: int = 0


@pytest.mark.parametrize(
    ("written", "options", "message"),
    [
        ("sampels: 3", {}, r"^bad settings in .*config\.yaml: sampels: no such setting$"),
        ("seed: 3", {"samples": "many"}, r"^bad settings: samples: "),
    ],
)
def test_a_fault_is_blamed_on_the_file_only_if_it_is_there(tmp_path, written, options, message):
    (config := tmp_path / "config.yaml").write_text(written)
    with pytest.raises(FactoryError, match=message):
        Sizes.load(config, **options)
