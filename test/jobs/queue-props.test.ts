import { TerraformStack } from 'cdktf';
import { MapReduceJob, SparkApplication, SparkCode, SparkDefaults, SparkJob, YarnCluster } from '../../src';
import { localFile, synthesize } from '../cluster/synthesis';

const queue = { path: 'root.prod.etl' };
const code = SparkCode.fromPythonFile(localFile('job.py'));
const both = { queue, queueName: 'adhoc' };
const clusterIn = (stack: TerraformStack) => new YarnCluster(stack, 'Cluster');

test.each(
  Object.entries<(stack: TerraformStack) => unknown>({
    SparkApplication: () => new SparkApplication({ code, ...both }),
    SparkDefaults: () => new SparkDefaults(both),
    SparkJob: (stack) => new SparkJob(stack, 'Job', { cluster: clusterIn(stack), code, ...both }),
    MapReduceJob: (stack) =>
      new MapReduceJob(stack, 'Job', { cluster: clusterIn(stack), jar: localFile('a.jar'), ...both }),
    sparkConnect: (stack) => new YarnCluster(stack, 'Cluster', { sparkConnect: both }),
  }),
)('%s refuses a queue and a queueName that differ', (_, declare) => {
  expect(() => synthesize(declare)).toThrow('queue is root.prod.etl, and queueName is "adhoc". Give one of them.');
});

test.each(['root.prod.etl', 'prod.etl', 'etl', undefined])('the queueName %s agrees with the queue', (queueName) => {
  expect(new SparkApplication({ code, queue, queueName }).properties['spark.yarn.queue']).toBe('root.prod.etl');
});
