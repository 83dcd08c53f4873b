import io
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import boto3
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

from retail_lake.intake.exporter import export
from retail_lake.intake.targets import FolderTarget, VolumeTarget
from retail_lake.lakehouse.errors import LakeError
from tests.postgres import execute

SCHEMAS = {"things": pa.schema({"id": pa.int64()})}
VOLUME, TOKEN = "/Volumes/main/app/landing", "made-up-token"


@pytest.fixture
def url(tmp_path):
    url = f"sqlite:///{tmp_path}/app.db"
    execute(url, "CREATE TABLE things (id integer)", "INSERT INTO things VALUES (1), (2)")
    return url


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Starts a server, with none of the user's own cloud settings in sight."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "DATABRICKS_"))]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "DATABRICKS_CONFIG_FILE"):
        monkeypatch.setenv(name, os.devnull)
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "made-up")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    servers = []

    def start(server):
        servers.append(server)
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def s3(serve, monkeypatch):
    """A client of moto, and the requests that moto has had."""
    moto, requests = DomainDispatcherApplication(create_backend_app), []

    def recording(environ, start_response):
        requests.append((environ["REQUEST_METHOD"], environ["PATH_INFO"]))
        return moto(environ, start_response)

    monkeypatch.setenv("AWS_ENDPOINT_URL", serve(make_server("127.0.0.1", 0, recording, threaded=True)))
    return boto3.client("s3", endpoint_url=os.environ["AWS_ENDPOINT_URL"]), requests


@pytest.fixture
def volume(serve, monkeypatch):
    """The files that a stand-in for the Files API has been sent, in order."""
    files = {}

    class FilesApi(BaseHTTPRequestHandler):
        def answer(self, status, code=None):
            body = json.dumps({"error_code": code, "message": f"The stand-in says {code}"}).encode() if code else b""
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def do_PUT(self):
            content = self.rfile.read(int(self.headers["Content-Length"]))
            path = unquote(urlsplit(self.path).path).removeprefix("/api/2.0/fs/files")
            if self.headers["Authorization"] != f"Bearer {TOKEN}":
                return self.answer(403, "PERMISSION_DENIED")
            if not path.startswith(f"{VOLUME}/"):
                return self.answer(404, "NOT_FOUND")
            files[path.removeprefix(f"{VOLUME}/")] = content
            return self.answer(204)

        def do_GET(self):
            self.answer(404, "NOT_FOUND")

        do_POST = do_GET

    monkeypatch.setenv("DATABRICKS_HOST", serve(ThreadingHTTPServer(("127.0.0.1", 0), FilesApi)))
    monkeypatch.setenv("DATABRICKS_TOKEN", TOKEN)
    monkeypatch.setenv("DATABRICKS_AUTH_TYPE", "pat")
    return files


def test_s3_and_a_volume_get_what_a_folder_gets_with_the_manifest_last(url, tmp_path, s3, volume):
    client, requests = s3
    client.create_bucket(Bucket="lake")
    requests.clear()
    targets = [FolderTarget(f"{tmp_path}/out"), FolderTarget("s3://lake/app"), VolumeTarget(VOLUME)]
    snapshot = export(url, SCHEMAS, targets)
    names = [*snapshot.files["things"], f"_manifests/run_id={snapshot.run_id}.json"]
    # All of which `s3:PutObject` under the prefix allows.
    assert {method for method, _ in requests} <= {"PUT", "POST"}
    assert list(dict.fromkeys(path for _, path in requests)) == [f"/lake/app/{name}" for name in names]
    assert list(volume) == names
    for name in names:
        in_s3 = client.get_object(Bucket="lake", Key=f"app/{name}")["Body"].read()
        assert in_s3 == volume[name] == (tmp_path / "out" / name).read_bytes()
    assert pq.read_table(io.BytesIO(volume[names[0]]))["id"].to_pylist() == [1, 2]


def test_a_missing_bucket_is_named(url, s3):
    with pytest.raises(LakeError, match=r"Cannot write to s3://absent/app: .*NO_SUCH_BUCKET"):
        export(url, SCHEMAS, [FolderTarget("s3://absent/app")])


@pytest.mark.parametrize(
    ("path", "token", "said"),
    [
        ("/Volumes/main/app/absent", TOKEN, "absent: NotFound"),
        (VOLUME, "wrong-made-up", "landing: PermissionDenied"),
        (VOLUME, "", "Set DATABRICKS_HOST and DATABRICKS_TOKEN"),
        ("/Volumes/main", TOKEN, "not a Volume's path"),
    ],
)
def test_a_volume_that_cannot_be_written_is_named_without_the_token(url, volume, monkeypatch, path, token, said):
    monkeypatch.setenv("DATABRICKS_TOKEN", token)
    with pytest.raises(LakeError, match=said) as failure:
        export(url, SCHEMAS, [VolumeTarget(path)])
    assert "made-up" not in str(failure.value)
    assert volume == {}
