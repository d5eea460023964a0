import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, sparkYarn } from './in-process';

const { folder, write } = scratchFolder();
const EXAMPLE = join(__dirname, '../../examples/forecast');
const OLD = join(EXAMPLE, 'capacity-scheduler.xml');
const CLUSTER = ['--nodes', '10x64g:16', '-D', 'yarn.scheduler.maximum-allocation-mb=65536'];
const JOBS = ['--jobs', join(EXAMPLE, 'nightly.sh')];

function layoutWith(key: string, value: string): string {
  const property = `<property><name>yarn.scheduler.capacity.root.${key}</name><value>${value}</value></property>`;
  return write('new.xml', readFileSync(OLD, 'utf8').replace('</configuration>', `${property}</configuration>`));
}

const diff = (...args: string[]) => sparkYarn('queues', 'diff', ...args, ...CLUSTER);

test('lists only the job whose executor count changes', async () => {
  const { status, stdout } = await diff(OLD, layoutWith('analytics.adhoc.user-limit-factor', '5'), ...JOBS, '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout).jobs).toMatchObject([
    {
      name: 'churn-report',
      source: expect.stringMatching(/nightly\.sh:5$/),
      before: { outcome: 'runs', executors: { min: 6, max: 6 } },
      after: { outcome: 'runs', executors: { min: 20, max: 20 } },
      stopsRunning: false,
    },
  ]);
});

test('fails when a job stops running, and says why', async () => {
  const { status, stdout } = await diff(OLD, layoutWith('prod.etl.maximum-allocation-mb', '8192'), ...JOBS);
  expect(status).toBe(1);
  expect(stdout).toMatch(/Jobs that stop running:\n {2}- rollup .*40 executors.* → rejected.*9011 MiB.*Fix: /);
  expect(stdout).toContain('The change affects 1 of 3 jobs.');
});

test('names a job that ran under neither layout, and does not fail for it', async () => {
  const { status, stdout } = await diff(OLD, OLD, ...JOBS);
  expect(status).toBe(0);
  expect(stdout).toMatch(/under either layout:\n {2}- export: rejected/);
});

test('reads every file of a folder', async () => {
  mkdirSync(join(folder, 'jobs'));
  for (const name of ['a', 'b']) write(`jobs/${name}.sh`, `spark-submit --master yarn --queue etl ${name}.py`);
  const { stdout } = await diff(OLD, layoutWith('prod.etl.state', 'STOPPED'), '--jobs', join(folder, 'jobs'), '--json');
  expect(JSON.parse(stdout).jobs).toMatchObject([{ name: 'a.py' }, { name: 'b.py' }]);
});

test('compares no job against an old layout that is not valid', async () => {
  const { status, stdout } = await diff(layoutWith('default.capacity', '50'), OLD, ...JOBS);
  expect([status, stdout]).toEqual([0, expect.stringContaining('no job ran under it')]);
});

test('jobs need nodes', async () => {
  expect(await sparkYarn('queues', 'diff', OLD, OLD, ...JOBS)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--jobs needs the nodes'),
  });
});

test('names a variable of the environment that sizes the jobs', async () => {
  const shell = jest.replaceProperty(process, 'env', { SPARK_EXECUTOR_CORES: '2' });
  const { stdout } = await diff(OLD, OLD, ...JOBS).finally(() => shell.restore());
  expect(stdout).toContain('They were read with SPARK_EXECUTOR_CORES=2 from the environment.');
});
