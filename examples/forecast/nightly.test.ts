import { join } from 'node:path';
// #region test
import { CapacityScheduler, Forecaster, Size, SparkApplication, SparkCode } from 'cdktf-spark-yarn';
import { forecastMatchers } from 'cdktf-spark-yarn/testing';

expect.extend(forecastMatchers);

const production = new Forecaster({
  scheduler: CapacityScheduler.fromFile(join(__dirname, 'capacity-scheduler.xml')),
  nodes: [{ count: 10, memory: Size.gibibytes(64), vcores: 16 }],
  yarnSite: { 'yarn.scheduler.maximum-allocation-mb': '65536' },
  hadoopVersion: '3.3',
});

const rollup = new SparkApplication({
  code: SparkCode.fromPythonFile('rollup.py'),
  queueName: 'etl',
  numExecutors: 40,
  executorMemory: Size.gibibytes(8),
});
const training = SparkApplication.fromCommand('spark-submit --master yarn --queue ml --num-executors 50 train.py');

test.each([rollup, training])('$displayName still gets its executors', (job) => {
  expect(job).toGetItsExecutors(production);
});

test('the rollup keeps 30 executors while every other queue is busy', () => {
  expect(rollup).toGetItsExecutors(production, { user: 'etl', guaranteed: 30 });
});
// #endregion
