import sys

from pyspark.sql import SparkSession
from pyspark.sql.functions import explode, split

source, target = sys.argv[1:]
spark = SparkSession.builder.appName("CountWords").getOrCreate()
words = spark.read.text(source).select(explode(split("value", " ")).alias("word"))
words.groupBy("word").count().orderBy("word").write.mode("overwrite").csv(target)
spark.stop()
