from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
# The shuffle goes through the NodeManagers' service, and the relative path into the user's home.
counts = spark.sparkContext.parallelize("abab", 2).map(lambda letter: (letter, 1)).reduceByKey(lambda a, b: a + b)
folder = f"counts-{spark.sparkContext.applicationId}"
counts.saveAsTextFile(folder)
print(spark.sparkContext.sparkUser(), "counted", *sorted(spark.sparkContext.textFile(folder).collect()))
