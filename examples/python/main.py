from pathlib import Path

from cdktf import App, TerraformStack
from cdktf_spark_yarn import Capacity, CapacityScheduler, Size, SparkCode, SparkJob, YarnCluster

scheduler = CapacityScheduler()
etl = scheduler.add_queue("etl", capacity=Capacity.percent(70))
scheduler.add_queue("adhoc", capacity=Capacity.percent(30))

app = App()
stack = TerraformStack(app, "dev")
cluster = YarnCluster(stack, "Cluster", scheduler=scheduler)
SparkJob(
    stack,
    "WordCount",
    cluster=cluster,
    queue=etl,
    code=SparkCode.from_python_file(str(Path(__file__).parent.parent / "word-count" / "wordcount.py")),
    executor_memory=Size.mebibytes(512),
)
app.synth()
