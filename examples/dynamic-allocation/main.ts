// Executors come with the load and go when idle, and the external shuffle service keeps what they wrote.
import * as path from 'node:path';
import { App, TerraformOutput, TerraformStack } from 'cdktf';
import { Duration, Size, SparkCode, SparkJob, YarnCluster } from 'cdktf-spark-yarn';

const app = new App();
const stack = new TerraformStack(app, 'dev');
const cluster = new YarnCluster(stack, 'Cluster');

// #region job
const job = new SparkJob(stack, 'Elastic', {
  cluster,
  code: SparkCode.fromPythonFile(path.join(__dirname, 'elastic.py')),
  executorMemory: Size.mebibytes(512),
  dynamicAllocation: { minExecutors: 0, maxExecutors: 2, executorIdleTimeout: Duration.seconds(2) },
  timeout: Duration.minutes(5),
});
// #endregion
new TerraformOutput(stack, 'story', { value: job.output });

app.synth();
