import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
for page, visits in spark.read.parquet(sys.argv[1]).groupBy("page").count().orderBy("count", ascending=False).collect():
    print(page, visits)
