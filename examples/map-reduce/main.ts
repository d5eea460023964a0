// MapReduce beside Spark, on the same queues. First run `mvn package` in ../java.
import * as path from 'node:path';
import { App, TerraformStack } from 'cdktf';
import {
  Capacity,
  CapacityScheduler,
  HdfsFile,
  MapReduceJob,
  SparkCode,
  SparkJob,
  YarnCluster,
} from 'cdktf-spark-yarn';

const scheduler = new CapacityScheduler({ maximumAmResourcePercent: 0.5 });
const legacy = scheduler.addQueue('legacy', { capacity: Capacity.percent(50), userLimitFactor: 2 });
scheduler.addQueue('default', { capacity: Capacity.percent(50), userLimitFactor: 2 });

const app = new App();
const stack = new TerraformStack(app, 'dev');
const cluster = new YarnCluster(stack, 'Cluster', { scheduler });

// #region job
const text = new HdfsFile(stack, 'Text', { cluster, path: '/data/text.txt', content: 'hello world\nhello yarn\n' });
new MapReduceJob(stack, 'CountWords', {
  cluster,
  queue: legacy,
  jar: path.join(__dirname, '../java/target/examples.jar'),
  mainClass: 'example.CountWords',
  arguments: [text.path, '/data/counts'],
});
// #endregion
new SparkJob(stack, 'WordCount', {
  cluster,
  code: SparkCode.fromPythonFile(path.join(__dirname, '../word-count/wordcount.py')),
  numExecutors: 1,
});

app.synth();
