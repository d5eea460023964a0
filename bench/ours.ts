import * as fs from 'node:fs';
import * as path from 'node:path';
import { App, TerraformStack } from 'cdktf';
import { HEAVY_JOB, JOB_FLAGS, measureIdle, ROOT, run, Samples, scratch, WORD_COUNT } from './measure';
import { Capacity, CapacityScheduler, Size, SparkCode, SparkJob, YarnCluster } from '../src';

interface Shape {
  readonly jobs?: number;
  readonly nodeManagers?: number;
  readonly isEdited?: boolean;
}

const project = path.join(scratch, 'ours');
const terraform = (...args: string[]) =>
  run([process.env.TERRAFORM ?? 'terraform', ...args], path.join(project, 'cdktf.out/stacks/dev'));
const apply = () => terraform('apply', '-auto-approve');
export const destroy = () => terraform('destroy', '-auto-approve');
const submit = (file: string) =>
  run(['node', path.join(ROOT, 'bundles/cli/index.js'), 'submit', '--', ...JOB_FLAGS, file], project);

function synthesize({ jobs = 0, nodeManagers, isEdited }: Shape = {}): void {
  fs.mkdirSync(project, { recursive: true });
  const app = new App({ outdir: path.join(project, 'cdktf.out') });
  const stack = new TerraformStack(app, 'dev');
  const scheduler = new CapacityScheduler({ maximumAmResourcePercent: 0.6 });
  scheduler.addQueue('default', { capacity: Capacity.percent(100) });
  const cluster = new YarnCluster(stack, 'Cluster', {
    scheduler: isEdited ? scheduler : undefined,
    nodeManagers: nodeManagers ? { workers: { count: nodeManagers } } : undefined,
  });
  for (let number = 1; number <= jobs; number++) {
    const code = SparkCode.fromPythonFile(WORD_COUNT);
    new SparkJob(stack, `Job${number}`, { cluster, code, numExecutors: 2, executorMemory: Size.mebibytes(512) });
  }
  app.synth();
}

/** Builds the image if it is not there, and returns its id. */
export function prepare(): string {
  synthesize();
  fs.writeFileSync(path.join(project, 'cdktf.json'), '{ "app": "true" }');
  terraform('init');
  apply();
  const image = run(['docker', 'inspect', '--format', '{{.Image}}', terraform('output', '-raw', 'cluster_gateway')]);
  destroy();
  return image.trim();
}

export async function measureOurs(samples: Samples, withHeavyJob: boolean): Promise<void> {
  synthesize();
  await samples.time('ready', 'ours', apply);
  await samples.time('destroy', 'ours', destroy);

  synthesize({ jobs: 1 });
  await samples.time('firstResult', 'ours', apply);
  await samples.time('nextJob', 'ours', () => submit(WORD_COUNT));
  const prefix = terraform('output', '-raw', 'cluster_gateway').replace('gateway', '');
  await measureIdle(
    samples,
    'ours',
    run(['docker', 'ps', '--quiet', '--filter', `name=${prefix}`])
      .trim()
      .split('\n'),
  );
  synthesize({ jobs: 1, isEdited: true });
  await samples.time('queueEdit', 'ours', apply);
  if (withHeavyJob) await samples.time('heavyJob', 'ours', () => submit(HEAVY_JOB));
  destroy();
}

export async function measureScaling(samples: Samples): Promise<void> {
  const shapes = {
    nodes2: { nodeManagers: 2 },
    nodes10: { nodeManagers: 10 },
    jobs5: { jobs: 5 },
    jobs50: { jobs: 50 },
  };
  for (const [name, shape] of Object.entries(shapes)) {
    await samples.time('plan', name, () => (synthesize(shape), terraform('plan')));
  }
}
