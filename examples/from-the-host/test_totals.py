import pytest
from pyspark.sql import SparkSession
from pyspark.sql.functions import udf


@pytest.fixture(scope="session")
def spark():
    return SparkSession.builder.getOrCreate()  # reads SPARK_REMOTE


def test_totals_survive_a_trip_through_hdfs(spark):
    sales = spark.createDataFrame([("tea", 2), ("jam", 3), ("tea", 5)], ["item", "count"])
    sales.write.mode("overwrite").parquet("/tmp/sales")
    totals = spark.read.parquet("/tmp/sales").groupBy("item").sum("count")
    assert dict(totals.collect()) == {"tea": 7, "jam": 3}


def test_python_runs_in_yarn_containers(spark):
    container = udf(lambda: __import__("os").environ["CONTAINER_ID"])
    assert spark.range(1).select(container()).first()[0].startswith("container_")
