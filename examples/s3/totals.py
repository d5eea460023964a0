import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
orders = spark.read.csv(sys.argv[1], header=True, schema="country STRING, amount INT")
orders.write.mode("overwrite").parquet("s3://lake/clean/orders")

totals = spark.read.parquet("s3a://lake/clean/orders").groupBy("country").sum("amount")
totals.write.mode("overwrite").parquet("s3a://lake/totals")
for country, amount in sorted(spark.read.parquet("s3://lake/totals").collect()):
    print(country, amount)
