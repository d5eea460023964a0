import { TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import {
  Duration,
  HdfsFile,
  MapReduceJob,
  SparkCode,
  SparkDefaults,
  SparkJob,
  SparkJobProps,
  SparkVersion,
  YarnCluster,
  YarnClusterProps,
} from '../../src';
import { fingerprintOf } from '../../src/agent/step-record';
import { localFile, synthesize } from '../cluster/synthesis';

function fingerprints(
  props: YarnClusterProps = {},
  job: Partial<SparkJobProps> = {},
  scopeOf = (stack: TerraformStack): Construct => stack,
) {
  const { spec } = synthesize((stack) => {
    const scope = scopeOf(stack);
    const cluster = new YarnCluster(scope, 'Cluster', props);
    const code = SparkCode.fromPythonFile(localFile('job.py', 'print(1)'));
    new SparkJob(scope, 'Job', { cluster, code, arguments: ['a'], numExecutors: 1, ...job });
    new MapReduceJob(scope, 'Old', { cluster, jar: localFile('old.jar', 'jar'), mainClass: 'Old' });
    new HdfsFile(scope, 'File', { cluster, path: '/in', content: 'text' });
  });
  const prefix = scopeOf.name === 'inParent' ? 'parent-' : '';
  const of = (role: string) => fingerprintOf(spec(role.replace('-', `-${prefix}`)), []).slice(0, 12);
  return { job: of('job-job'), mapReduce: of('job-old'), file: of('upload-file') };
}

// If one of these changes, every user's finished jobs run again after an upgrade.
const RELEASED = { job: 'f920fdde38c3', mapReduce: '6d142bfbef98', file: 'd8fac3acc34d' };

test('the fingerprints that stored clusters have recorded still hold', () => {
  expect(fingerprints()).toEqual(RELEASED);
});

test('settings, nodes, parts and a move of the constructs leave them alone', () => {
  const inParent = (stack: TerraformStack) => new Construct(stack, 'Parent');
  const props = {
    tuning: false,
    s3: {},
    users: { ada: {} },
    nodeManagers: { big: {} },
    hadoopProperties: { 'fs.trash.interval': '1' },
  };
  expect(fingerprints(props, {}, inParent)).toEqual(RELEASED);
});

test.each<[string, YarnClusterProps, Partial<SparkJobProps>]>([
  ['its arguments', {}, { arguments: ['b'] }],
  ['its options', {}, { timeout: Duration.minutes(1) }],
  ['its files', {}, { files: [localFile('lookup.csv')] }],
  ['the Spark defaults', { sparkDefaults: new SparkDefaults({ executorCores: 2 }) }, {}],
  ['the Spark release', { image: { sparkVersion: SparkVersion.V3_5 } }, {}],
  ["the image's packages", { image: { pipPackages: ['pandas'] } }, {}],
])('a job runs again when %s change, and an upload does not', (_what, props, job) => {
  const changed = fingerprints(props, job);
  expect(changed.job).not.toBe(RELEASED.job);
  expect(changed.file).toBe(RELEASED.file);
});

test('a job runs again when a file in the image does', () => {
  const withFile = (text: string) => fingerprints({ image: { files: { '/etc/rates': localFile('rates', text) } } }).job;
  expect(withFile('1')).not.toBe(withFile('2'));
});

test('a job that follows a step of another cluster has that step in its own inputs', () => {
  const inputsWith = (content: string) =>
    synthesize((stack) => {
      const [one, other] = ['One', 'Other'].map((id) => new YarnCluster(stack, id));
      const file = new HdfsFile(stack, 'File', { cluster: other, path: '/in', content });
      new MapReduceJob(stack, 'Job', { cluster: one, jar: localFile('a.jar'), dependsOn: [file] });
    }).spec('job-job').once.inputs;
  expect(inputsWith('1')).not.toEqual(inputsWith('2'));
});
