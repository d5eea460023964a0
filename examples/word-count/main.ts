import * as path from 'node:path';
import { App, TerraformStack } from 'cdktf';
import { Capacity, CapacityScheduler, Size, SparkCode, SparkJob, YarnCluster } from 'cdktf-spark-yarn';

const scheduler = new CapacityScheduler();
const etl = scheduler.addQueue('etl', { capacity: Capacity.percent(70) });
scheduler.addQueue('adhoc', { capacity: Capacity.percent(30), maximumCapacity: Capacity.percent(50) });

const app = new App();
const stack = new TerraformStack(app, 'dev');
const cluster = new YarnCluster(stack, 'Cluster', {
  scheduler,
  nodeManagers: { workers: { count: 2, memory: Size.gibibytes(4), vcores: 4 } },
});
new SparkJob(stack, 'WordCount', {
  cluster,
  queue: etl,
  code: SparkCode.fromPythonFile(path.join(__dirname, 'wordcount.py')),
  executorMemory: Size.mebibytes(512),
});
app.synth();
