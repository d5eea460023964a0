import sys
from pathlib import Path

from pages import page_of
from pyspark.sql import SparkSession

source, target = sys.argv[1:]
ignored = Path("ignored").read_text().split()
spark = SparkSession.builder.getOrCreate()
pages = spark.sparkContext.textFile(source, 1).map(page_of).filter(lambda page: page not in ignored)
pages.map(lambda page: (page,)).toDF("page string").write.mode("overwrite").parquet(target)
