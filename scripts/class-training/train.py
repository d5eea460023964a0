"""Touches what most jobs touch: RDDs, a shuffle, SQL, and the common file formats."""
from operator import add

from pyspark.sql import SparkSession, functions

spark = SparkSession.builder.getOrCreate()
folder = f"/tmp/{spark.sparkContext.applicationId}"
words = spark.sparkContext.parallelize(["a b", "b c"], 2).flatMap(str.split)
words.saveAsTextFile(f"{folder}/text")
print(spark.sparkContext.textFile(f"{folder}/text").map(lambda word: (word, 1)).reduceByKey(add).collect())

rows = spark.createDataFrame([(1, "a"), (2, "b")], "id int, word string")
for kind in ("parquet", "csv", "json"):
    rows.write.option("header", True).format(kind).save(f"{folder}/{kind}")
    read = spark.read.option("header", True).format(kind).load(f"{folder}/{kind}")
    read.join(rows, "word").groupBy("word").agg(functions.count("*")).orderBy("word").show()
spark.sql("select explode(split('a b', ' ')) as word").collect()
spark.stop()
