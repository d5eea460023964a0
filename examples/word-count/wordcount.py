from operator import add

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("WordCount").getOrCreate()
lines = spark.sparkContext.parallelize(["hello world", "hello spark", "spark on yarn tutorial"], 2)
counts = lines.flatMap(str.split).map(lambda word: (word, 1)).reduceByKey(add).collect()
for word, count in sorted(counts, key=lambda pair: (-pair[1], pair[0])):
    print(word, count)
spark.stop()
