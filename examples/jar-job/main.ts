// A JAR job over a data set in HDFS. First run `mvn package` in ../java.
import * as path from 'node:path';
import { App, TerraformOutput, TerraformStack } from 'cdktf';
import { HdfsFile, Size, SparkCode, SparkJob, YarnCluster } from 'cdktf-spark-yarn';

const app = new App();
const stack = new TerraformStack(app, 'dev');
const cluster = new YarnCluster(stack, 'Cluster');

// #region job
const sales = new HdfsFile(stack, 'Sales', { cluster, path: '/data/sales', source: path.join(__dirname, 'sales') });
const report = new SparkJob(stack, 'SalesReport', {
  cluster,
  code: SparkCode.fromJar(path.join(__dirname, '../java/target/examples.jar'), 'example.SalesReport'),
  arguments: [sales.path, '10'],
  numExecutors: 1,
  executorMemory: Size.mebibytes(512),
});
new TerraformOutput(stack, 'totals', { value: report.output });
// #endregion

app.synth();
