"""Letting open-source Spark reach S3 as the rest of the process does: by the AWS environment variables."""

from retail_lake.lakehouse.storage import s3_endpoint, s3_region

HADOOP = "spark.hadoop.fs."


def spark_settings() -> dict[str, str]:
    """None of these is a secret: each JVM looks for credentials itself."""
    settings = {
        # Hadoop by itself knows only `s3a://`.
        "s3.impl": "org.apache.hadoop.fs.s3a.S3AFileSystem",
        "AbstractFileSystem.s3.impl": "org.apache.hadoop.fs.s3a.S3A",
        # Hadoop's own chain leaves out profiles and web identities.
        "s3a.aws.credentials.provider": "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider",
    }
    if region := s3_region():
        settings["s3a.endpoint.region"] = region
    if endpoint := s3_endpoint():
        settings |= {"s3a.endpoint": endpoint, "s3a.path.style.access": "true"}
    return {HADOOP + name: value for name, value in settings.items()}
