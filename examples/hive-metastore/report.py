from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
monday = spark.sql("SELECT name, amount FROM shop.orders JOIN shop.countries USING (code) WHERE day = 'mon'")
for name, amount in sorted(monday.collect()):
    print(name, amount)

rows, snapshots = (spark.table(f"ice.shop.order_history{suffix}").count() for suffix in ("", ".snapshots"))
print(f"Iceberg: {rows} rows after {snapshots} snapshots")
