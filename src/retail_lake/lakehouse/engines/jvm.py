"""What a local Spark needs from the machine: Java, and JARs in the user's cache."""

import logging
import os
import re
import shutil
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import platformdirs
from filelock import FileLock

from retail_lake.lakehouse.errors import LakeError

logger = logging.getLogger(__name__)

OLDEST_JAVA = 17
REMEDY = "Install a JDK, or use Sail, which needs none: `--engine sail`."


def cache_dir() -> Path:
    return Path(os.environ.get("RETAIL_LAKE_CACHE") or platformdirs.user_cache_dir("retail-lake"))


def java() -> str:
    """The Java that Spark's launcher will use."""
    home = os.environ.get("JAVA_HOME")
    if found := shutil.which("java", path=str(Path(home, "bin")) if home else None):
        return found
    where = f"in JAVA_HOME ({home})" if home else "on the PATH"
    raise LakeError(f"Spark needs Java {OLDEST_JAVA} or later, and there is none {where}. {REMEDY}")


def check_java_version() -> None:
    """Starts a JVM, so it is kept for when something has failed."""
    said = subprocess.run([java(), "-version"], capture_output=True, text=True, check=False).stderr
    found = re.search(r'version "((\d+)[^"]*)"', said)
    if not found or int(found[2]) < OLDEST_JAVA:
        has = f"is {found[1]}" if found else "does not run"
        raise LakeError(f"Spark needs Java {OLDEST_JAVA} or later, and {java()} {has}. {REMEDY}")


def delta_jars() -> list[Path]:
    """Delta's JARs for the installed PySpark. Only the first call on a machine needs the network."""
    spark_series = ".".join(version("pyspark").split(".")[:2])
    # Spark already has the package's other dependencies.
    return _jars(f"io.delta:delta-spark_{spark_series}_2.13:{version('delta-spark')}", ("io.delta", "io.unitycatalog"))


def s3_jars() -> list[Path]:
    """Hadoop's S3 connector, of the same version as the Hadoop in the installed PySpark, and the AWS SDK."""
    from pyspark.find_spark_home import _find_spark_home

    [client] = Path(_find_spark_home(), "jars").glob("hadoop-client-api-*.jar")
    coordinates = f"org.apache.hadoop:hadoop-aws:{client.stem.rpartition('-')[2]}"
    return _jars(coordinates, ("",), notice="This once, Spark downloads its S3 connector, which is about 700 MB.")


def _jars(coordinates: str, kept: tuple[str, ...], notice: str | None = None) -> list[Path]:
    """Those of a Maven package's JARs whose names start with one of `kept`."""
    folder = cache_dir() / "jars" / "-".join(coordinates.split(":")[1:])
    if not folder.exists():
        if notice:
            logger.warning(notice)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "fetch.lock"):
            if not folder.exists():
                _fetch(coordinates, kept, folder)
    return sorted(folder.glob("*.jar"))


def _fetch(coordinates: str, kept: tuple[str, ...], folder: Path) -> None:
    """Let Spark's own resolver download the package, so that a user's Ivy settings and mirrors apply."""
    from pyspark.find_spark_home import _find_spark_home

    submit = Path(_find_spark_home(), "bin", "spark-submit.cmd" if os.name == "nt" else "spark-submit")
    log = folder.parent / "fetch.log"
    with tempfile.TemporaryDirectory(dir=folder.parent) as work, log.open("w") as output:
        options = ["--packages", coordinates, "--conf", f"spark.jars.ivy={work}"]
        # Any main class that ends at once will do: the download is the point.
        program = ["--class", "org.apache.hadoop.util.VersionInfo", "spark-internal"]
        if subprocess.run([submit, *options, *program], stdout=output, stderr=output, check=False).returncode:
            check_java_version()
            raise LakeError(f"Could not download {coordinates} from Maven. The first run needs the network; see {log}.")
        needed = Path(work, "needed")
        needed.mkdir()
        for jar in Path(work, "jars").glob("*.jar"):
            if jar.name.startswith(kept):
                jar.rename(needed / jar.name)
        needed.rename(folder)
