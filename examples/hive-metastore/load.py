from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
orders = spark.sql("VALUES ('DE', 10, 'mon'), ('FR', 5, 'mon'), ('DE', 20, 'tue') AS orders(code, amount, day)")
orders.write.mode("overwrite").partitionBy("day").saveAsTable("shop.orders")

orders.writeTo("ice.shop.order_history").using("iceberg").createOrReplace()
spark.sql("DELETE FROM ice.shop.order_history WHERE code = 'FR'")
