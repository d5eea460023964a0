import { join } from 'node:path';
import { Duration, Size, SparkApplication, SparkCode, SparkDefaults } from 'cdktf-spark-yarn';

// #region typed
export const rollup = new SparkApplication({
  code: SparkCode.fromJar('hdfs:///jobs/rollup.jar', 'com.example.Rollup'),
  arguments: ['--day', '2027-01-01'],
  queueName: 'etl',
  executorMemory: Size.gibibytes(8),
  dynamicAllocation: { maxExecutors: 20, executorIdleTimeout: Duration.seconds(30) },
});
// #endregion

// #region pasted
export const report = SparkApplication.fromCommand(
  `nohup sudo -u reports spark-submit --master yarn-cluster --queue $QUEUE \\
     --executor-memory 8g --conf spark.yarn.executor.memoryOverhead=2048 \\
     --archives env.tar.gz#env report.py > report.log 2>&1 &`,
  { variables: { QUEUE: 'adhoc' }, directory: '/srv/reports' },
);
// #endregion

// #region defaults
export const defaults = SparkDefaults.fromFile(join(__dirname, 'spark-defaults.conf'))
  .dropLocally('spark.eventLog.*')
  .replaceLocally({ 'spark.sql.shuffle.partitions': '4' })
  .adaptLocally();
// #endregion
