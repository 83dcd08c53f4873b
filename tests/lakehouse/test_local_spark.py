import subprocess

import pytest

from retail_lake.lakehouse.engines import jvm, local_spark


@pytest.mark.parametrize("is_small", [True, False])
def test_java_takes_every_option_without_a_word(is_small):
    """It starts in spite of a compiler command that it cannot read, and only says so."""
    command = [jvm.java(), *local_spark.java_tuning(is_small), *local_spark.HEAP, "-version"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == ""
    assert "warning" not in done.stderr
