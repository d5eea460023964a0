import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, sparkYarn } from './in-process';
import { Acl, Capacity, CapacityScheduler } from '../../src';

const { write } = scratchFolder();
const EXAMPLE = join(__dirname, '../../examples/forecast');
const LAYOUT = join(EXAMPLE, 'capacity-scheduler.xml');
const CLUSTER = ['--nodes', '10x64g:16', '-D', 'yarn.scheduler.maximum-allocation-mb=65536'];
const JOB = '--master yarn --deploy-mode cluster --queue etl --num-executors 4 --executor-memory 4g absent.py';

async function explain(...args: string[]) {
  const { status, stdout } = await sparkYarn('explain', '--queues', LAYOUT, ...CLUSTER, '--json', ...args);
  return { status, ...JSON.parse(stdout) };
}

test.each(
  Object.entries({
    arguments: ['--', ...JOB.split(' ')],
    'a whole command': ['--', 'nohup', '/opt/spark/bin/spark-submit', ...JOB.split(' ')],
    'a command in quotes': ['--', `$ spark-submit \\\n ${JOB} > log &`],
    'a file': ['--job', write('job.sh', Buffer.from(`\ufeffspark-submit \\\r\n${JOB}\r\n`, 'utf16le'))],
  }),
)('takes the job as %s', async (_, args) => {
  expect(await explain(...args)).toMatchObject({
    status: 0,
    outcome: 'runs',
    queue: 'root.prod.etl',
    amMb: 2048,
    executorMb: 5120,
    executors: { min: 4, max: 4 },
    reasons: [],
    warnings: [],
    assumed: { 'yarn.scheduler.minimum-allocation-mb': '1024', 'spark.executor.memoryOverheadFactor': '0.1' },
  });
});

test('prints what the manual shows', async () => {
  const job = '--master yarn --deploy-mode cluster --queue adhoc --num-executors 20 --executor-memory 12g churn.py';
  const { status, stdout } = await sparkYarn('explain', '--queues', LAYOUT, ...CLUSTER, '--', ...job.split(' '));
  expect(status).toBe(0);
  expect(stdout).toContain('with 6 of 20 executors');
  expect(readFileSync(join(__dirname, '../../docs/forecasts.md'), 'utf8')).toContain(stdout.split('\n\nAssumed')[0]);
});

test.each([
  ['--queue absent a.py', 'rejected', 'absent'],
  ['--executor-memory 1.5g a.py', 'rejected', '"1.5g"'],
  ['--conf spark.executor.resource.gpu.amount=1 a.py', 'unknown', 'gpu'],
  ['--queue $UNSET_IN_THIS_TEST a.py', 'unknown', '$UNSET_IN_THIS_TEST'],
  ['--executor-memroy 1g a.py', 'unknown', 'Did you mean --executor-memory?'],
])('fails for "%s"', async (job, outcome, reason) => {
  expect(await explain('--', job)).toMatchObject({ status: 1, outcome, reasons: [expect.stringContaining(reason)] });
});

test('names client mode as an assumption when nothing states the mode', async () => {
  expect(await explain('--', 'a.py')).toMatchObject({ amMb: 1024, assumed: { 'spark.submit.deployMode': 'client' } });
});

test('applies spark-defaults.conf under the command, unless --properties-file replaces it', async () => {
  const conf = write(
    'defaults.conf',
    'spark.master yarn-cluster\nspark.executor.memory 4g\nspark.executor.instances 9',
  );
  expect(await explain('--spark-defaults', conf, '--', '--num-executors', '3', 'a.py')).toMatchObject({
    amMb: 2048,
    executorMb: 5120,
    executors: { max: 3 },
  });
  const own = write('own.conf', 'spark.executor.instances 5');
  expect(await explain('--spark-defaults', conf, '--', '--properties-file', own, 'a.py')).toMatchObject({
    amMb: 1024,
    executorMb: 2048,
    executors: { max: 5 },
  });
});

test('follows the Spark version', async () => {
  const job = ['--', '--conf', 'spark.executor.minMemoryOverhead=2g', 'a.py'];
  expect((await explain(...job)).executorMb).toBe(3072);
  expect((await explain('--spark-version', '3.5', ...job)).executorMb).toBe(2048);
});

describe('the submitter', () => {
  const scheduler = new CapacityScheduler();
  const submitAcl = Acl.of({ users: ['ann'], groups: ['etl'] });
  scheduler.addQueue('default', { capacity: Capacity.percent(100), submitAcl });
  scheduler.root.configure({ submitAcl: Acl.nobody(), administerAcl: Acl.nobody() });
  const guarded = ['--queues', write('guarded.xml', scheduler.toXml()), '-D', 'yarn.acl.enable=true'];

  test.each([
    ['--user ann -- a.py', 'runs'],
    ['--user bob -- a.py', 'rejected'],
    ['--user bob --groups staff,etl -- a.py', 'runs'],
    ['--groups etl --groups bob=staff --user bob -- a.py', 'rejected'],
    ['-- sudo -u ann spark-submit a.py', 'runs'],
    ['--user ann -- --proxy-user bob a.py', 'rejected'],
  ])('of "%s" decides', async (args, outcome) => {
    expect((await explain(...guarded, ...args.split(' '))).outcome).toBe(outcome);
  });
});

test.each([
  ['<configuration><property>', 'broken.xml'],
  [readFileSync(LAYOUT, 'utf8').replace('>60<', '>50<'), '100'],
])('blames a layout that YARN would refuse (%#)', async (text, reason) => {
  const { status, reasons } = await explain('--queues', write('broken.xml', text), '--', 'a.py');
  expect([status, reasons[1]]).toEqual([1, expect.stringContaining(reason)]);
});

test.each([
  [['--', 'a.py'], 'needs the nodes'],
  [CLUSTER, 'Give the job either after "--" or with --job'],
  [[...CLUSTER, '--executor-memory', '4g', 'a.py'], 'For example: spark-yarn explain'],
  [[...CLUSTER, '--job', join(EXAMPLE, 'nightly.sh')], 'takes one spark-submit command, and got 3'],
  [[...CLUSTER, '--job', 'absent.sh'], 'absent.sh'],
  [[...CLUSTER, '--spark-defaults', 'absent.conf', '--', 'a.py'], 'absent.conf'],
  [[...CLUSTER, '--', '--properties-file', 'absent.conf', 'a.py'], 'absent.conf'],
  [[...CLUSTER, '--spark-version', '2.4', '--', 'a.py'], 'Give 3.5'],
])('a wrong call exits with 2 (%#)', async (args, message) => {
  expect(await sparkYarn('explain', '--queues', LAYOUT, ...args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test.each([[['--master', 'yarn', 'a.py']], [['spark-submit --master yarn a.py']]])(
  'takes from the environment what spark-submit would, and says so: %j',
  async (job) => {
    const shell = jest.replaceProperty(process, 'env', { SPARK_EXECUTOR_MEMORY: '4g', JAVA_HOME: '/jdk' });
    expect(await explain('--', ...job).finally(() => shell.restore())).toMatchObject({
      executorMb: 5120,
      warnings: ['SPARK_EXECUTOR_MEMORY in the environment sets spark.executor.memory to 4g.'],
    });
  },
);
