"""Keeps two executors' JVMs busy with generated code, Spark's own hashing and a regular expression."""
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
rows = spark.range(0, 50_000_000, numPartitions=8)
rows.selectExpr("sum(length(regexp_replace(sha2(cast(id as string), 256), '[a-c]+', '')))").show()
