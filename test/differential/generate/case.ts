import { OracleNodes } from '../oracle';
import { generateCapacityLayout } from './capacity';
import { Dice } from './dice';
import { generateFairLayout } from './fair';
import { GeneratedLayout, generateWorld, GROUPS, JOB_NAMES, USERS, World } from './world';

export interface CaseJob {
  readonly user: string;
  readonly groups: string[];
  readonly deployMode: 'cluster' | 'client';
  readonly properties: Record<string, string>;
}

/** Everything that the model and a ResourceManager are both asked. Plain data, so that one can be kept as JSON. */
export interface Case {
  readonly release: string;
  readonly scheduler: 'capacity' | 'fair';
  readonly file: string;
  readonly yarnSite: Record<string, string>;
  readonly nodes: OracleNodes[];
  readonly job?: CaseJob;
  readonly refresh?: string;
}

type Choices = [probability: number, key: string, values: (string | number | boolean)[]][];

export function generateCase(seed: number, release: string): Case {
  const dice = new Dice(seed);
  const scheduler = dice.chance(0.68) ? 'capacity' : 'fair';
  const world = generateWorld(dice, release, dice.chance(scheduler === 'capacity' ? 0.22 : 0.04));
  const isRefresh = dice.chance(0.17);
  const layout = scheduler === 'capacity' ? generateCapacityLayout(world, isRefresh) : generateFairLayout(world);
  const yarnSite = generateYarnSite(world, scheduler === 'fair');
  const common = { release, scheduler, file: layout.file, yarnSite, nodes: world.nodes } as const;
  // Not both: a job may leave a new queue behind, and a refresh is judged on a cluster that has run nothing.
  return isRefresh ? { ...common, refresh: layout.edited } : { ...common, job: generateJob(world, layout) };
}

function generateYarnSite({ dice, labels }: World, fair: boolean): Record<string, string> {
  const fairOnly: Choices = [
    [0.05, 'yarn.scheduler.minimum-allocation-mb', [0]],
    [0.25, 'yarn.scheduler.increment-allocation-mb', [1, 128, 512, 1000]],
    [0.05, 'yarn.scheduler.increment-allocation-vcores', [2]],
    [0.05, 'yarn.resource-types.memory-mb.increment-allocation', [256, 2048]],
    [0.25, 'yarn.scheduler.fair.allow-undeclared-pools', [false]],
    [0.3, 'yarn.scheduler.fair.user-as-default-queue', [false]],
    [0.1, 'yarn.scheduler.fair.assignmultiple', [true]],
  ];
  return choose(dice, [
    [0.45, 'yarn.scheduler.minimum-allocation-mb', [32, 128, 256, 512, 512, 1000, 1536, 2048]],
    [0.75, 'yarn.scheduler.maximum-allocation-mb', [8192, 10000, 16384, 32768, 65536, 65536]],
    [0.06, 'yarn.scheduler.minimum-allocation-vcores', [2]],
    [0.7, 'yarn.scheduler.maximum-allocation-vcores', [4, 8, 16, 16, 64]],
    [0.005, 'yarn.scheduler.minimum-allocation-mb', [0, 100000]],
    [0.6, 'yarn.acl.enable', [true]],
    [0.2, 'yarn.admin.acl', ['yarn', 'ana']],
    [0.1, 'yarn.cluster.max-application-priority', [5]],
    [labels.length > 0 ? 1 : 0.03, 'yarn.node-labels.enabled', [true]],
    [labels.length > 0 ? 0.06 : 0, 'yarn.resourcemanager.node-labels.am.default-node-label-expression', labels],
    [0.15, 'yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation', [true]],
    [labels.length > 0 ? 0.04 : 0, 'yarn.node-labels.exclusive-enforced-partitions', labels],
    [0.03, 'yarn.resource-types.memory-mb.maximum-allocation', [6000, 20000]],
    [0.02, 'yarn.resource-types.memory-mb.minimum-allocation', [512, 2048]],
    [fair ? 0.01 : 0.05, 'yarn.resourcemanager.scheduler.monitor.enable', [true]],
    [0.1, 'yarn.scheduler.queue-placement-rules', ['user-group,app-name', 'app-name,user-group', 'app-name']],
    [0.03, 'yarn.resourcemanager.application-tag-based-placement.enable', [true]],
    [0.3, 'yarn.resourcemanager.application-tag-based-placement.username.whitelist', ['ana,bo']],
    ...(fair ? fairOnly : []),
  ]);
}

function generateJob({ dice, labels }: World, { leaves, parents }: GeneratedLayout): CaseJob {
  const leaf = dice.pick(leaves.length > 0 ? leaves : ['root.default']);
  const parent = dice.pick(parents.length > 0 ? parents : ['root']);
  const existing = [leaf, leaf, leaf, leaf, leaf.slice(leaf.lastIndexOf('.') + 1), leaf.slice('root.'.length)];
  const fresh = [`${parent}.fresh`, `${parent}.fresh`, `${parent}.new.fresh`, `${parent.split('.').pop()}.fresh`];
  const odd = [parent, 'missing', `${leaf}.below`, `${parent}.a.b.c`, leaf.toUpperCase()];
  const queues = dice.chance(0.07) ? odd : dice.chance(parents.length > 0 ? 0.25 : 0) ? fresh : existing;
  const size = (most: number) =>
    dice.chance(0.6) ? `${dice.pick([1, 1, 2, 2, 3, 4, most])}g` : `${dice.between(512, 512 * most)}m`;
  const label = labels.length > 0 && dice.chance(0.95) ? labels : ['gpu', 'nvme'];
  const properties = choose(dice, [
    [1, 'spark.app.name', JOB_NAMES],
    [0.72, 'spark.yarn.queue', queues],
    [0.85, 'spark.executor.memory', [size(dice.pick([6, 6, 12, 30]))]],
    [0.5, 'spark.executor.cores', [1, 2, 2, 3, 4, 4, 5]],
    [0.15, 'spark.executor.memoryOverhead', ['0', '512m', '1g']],
    [0.5, 'spark.driver.memory', [size(8)]],
    [0.15, 'spark.driver.cores', [2, 2, 4, 5]],
    [0.15, 'spark.yarn.am.memory', [size(4)]],
    [0.9, 'spark.executor.instances', [1, 3, 5, 10, 20, 50, 200, 1000]],
    [0.1, 'spark.dynamicAllocation.enabled', [true]],
    [0.5, 'spark.dynamicAllocation.maxExecutors', [1000]],
    [0.06, 'spark.yarn.unmanagedAM.enabled', [true]],
    [0.1, 'spark.yarn.priority', [1, 4, 9]],
    [0.2, 'spark.yarn.tags', ['userid=bo', 'daily,userid=ana']],
    [labels.length > 0 ? 0.3 : 0.01, 'spark.yarn.am.nodeLabelExpression', label],
    [labels.length > 0 ? 0.4 : 0.01, 'spark.yarn.executor.nodeLabelExpression', label],
  ]);
  return {
    user: dice.pick(USERS),
    groups: dice.several(GROUPS, dice.pick([0, 1, 1, 1, 2, 2, 3])),
    deployMode: dice.pick(['cluster', 'cluster', 'client']),
    properties,
  };
}

function choose(dice: Dice, choices: Choices): Record<string, string> {
  const chosen = choices.filter(([probability]) => dice.chance(probability));
  return Object.fromEntries(chosen.map(([, key, values]) => [key, String(dice.pick(values))]));
}
