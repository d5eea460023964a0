import json
import threading
import time
from operator import add
from urllib.request import urlopen

from pyspark import SparkContext

context = SparkContext()
map_calls = context.accumulator(0)


def executors() -> int:
    with urlopen(f"{context.uiWebUrl}/api/v1/applications/{context.applicationId}/executors") as reply:
        return len(json.load(reply)) - 1  # the driver is listed too


def slowly(number: int):
    map_calls.add(1)
    time.sleep(1)
    return number % 2, number


print("executors at the start:", executors())
sums = context.parallelize(range(8), 8).map(slowly).reduceByKey(add, 2)
load = threading.Thread(target=sums.count)
load.start()
most = 0
while load.is_alive():
    most = max(most, executors())
    time.sleep(0.3)
print("executors under load:", most)

while executors() > 0:
    time.sleep(0.3)
print("executors when idle:", executors())
print("sums:", sorted(sums.collect()))
print("map calls for two actions:", map_calls.value)
