import { capacityXml, fairXml } from './layouts';
import { NEW, OLD, Settled } from './types';

const ONE_QUEUE = { 'root.queues': 'default', 'root.default.capacity': 100 };
const BY_NAME = { 'yarn.scheduler.queue-placement-rules': 'app-name' };
const WHOLE_CLUSTER = '[memory=40960,vcores=40]';
const PER_USER = {
  'root.queues': 'users',
  'root.users.capacity': 100,
  'root.users.auto-create-child-queue.enabled': true,
  'root.users.leaf-queue-template.capacity': 100,
  'queue-mappings': 'u:%user:users.%user',
};
const ABSOLUTE_PER_USER = {
  ...PER_USER,
  'root.users.capacity': WHOLE_CLUSTER,
  'root.users.leaf-queue-template.capacity': '[memory=8192,vcores=8]',
};
const ABSOLUTE_WITH_GPU = {
  'root.queues': 'default',
  'root.accessible-node-labels.gpu.capacity': 100,
  'root.default.capacity': WHOLE_CLUSTER,
};
const CHILDLESS = {
  'root.queues': 'users',
  'root.users.capacity': WHOLE_CLUSTER,
  'root.users.auto-queue-creation-v2.enabled': true,
};

export const LAYOUTS: Settled[] = [
  {
    rule: 'a Fair maximum that names only memory allows no vcores',
    file: fairXml('<queue name="ana"><maxResources>memory-mb=8192</maxResources></queue>'),
    job: {},
    expected: { outcome: 'rejected' },
  },
  {
    rule: "the Fair Scheduler does not start with the Capacity Scheduler's monitor",
    file: fairXml('<queue name="etl"/>'),
    yarnSite: { 'yarn.resourcemanager.scheduler.monitor.enable': 'true' },
    expected: { valid: false },
  },
  {
    rule: 'a Fair leaf below root.default is created for its first job',
    on: OLD,
    file: fairXml(
      '<queue name="default"><queue name="ops"><maxResources>8192 mb, 8 vcores</maxResources></queue></queue>',
    ),
    job: { properties: { 'spark.yarn.queue': 'root.default.ops', 'spark.executor.instances': '9' } },
    expected: { queue: 'root.default.ops', executors: [3, 3] },
  },
  {
    rule: 'a Fair parent below root.default is made along with a parent below it',
    on: OLD,
    file: fairXml(
      '<queue name="default"><queue name="etl" type="parent"/>',
      '<queue name="eng"><queue name="bi" type="parent"/></queue></queue>',
    ),
    expected: { 'root.default.eng.maximumMb': 40960 },
  },
  {
    rule: 'a node is admitted by the older key for the minimum allocation',
    file: capacityXml(ONE_QUEUE),
    yarnSite: { 'yarn.resource-types.memory-mb.minimum-allocation': '2048' },
    nodes: [
      { count: 1, memoryMb: 8192, vcores: 8 },
      { count: 1, memoryMb: 1536, vcores: 8 },
    ],
    expected: { 'root.guaranteedMb': 9728 },
  },
  {
    rule: "a parent's own capacities may not be a weight under one label and a percentage under another",
    on: NEW,
    file: capacityXml({
      'root.queues': 'a',
      'root.a.capacity': '1w',
      'root.a.queues': 'b',
      'root.a.b.capacity': '1w',
      'root.a.b.accessible-node-labels.gpu.capacity': 100,
      'root.a.b.queues': 'c',
      'root.a.b.c.capacity': '1w',
    }),
    expected: { valid: false },
  },
  {
    rule: 'an absolute parent with no children starts, and cannot be refreshed',
    on: NEW,
    file: capacityXml(CHILDLESS),
    refresh: capacityXml({ ...CHILDLESS, 'maximum-applications': 5 }),
    expected: { valid: true, refreshable: false },
  },
  {
    rule: 'queue-mappings are not read where only app-name places jobs',
    on: OLD,
    file: capacityXml({ ...ONE_QUEUE, 'queue-mappings': 'u:ana' }),
    yarnSite: BY_NAME,
    expected: { valid: true },
  },
  {
    rule: "an application's name needs a parent to be a queue",
    on: OLD,
    file: capacityXml({ ...ONE_QUEUE, 'yarn.scheduler.queue-placement-rules.app-name': 'etl:%application' }),
    yarnSite: BY_NAME,
    expected: { valid: false },
  },
  {
    rule: 'an absolute queue with no share of a label of its parent takes no application',
    on: OLD,
    file: capacityXml(ABSOLUTE_WITH_GPU),
    job: {},
    expected: { outcome: 'rejected' },
  },
  {
    rule: 'an absolute share of a label that no node has lifts the limit on applications',
    on: OLD,
    file: capacityXml({ ...ABSOLUTE_WITH_GPU, 'root.default.accessible-node-labels.gpu.capacity': WHOLE_CLUSTER }),
    job: {},
    expected: { outcome: 'runs' },
  },
  {
    rule: 'an absolute leaf may use a label of its parent that it has no capacity for',
    on: OLD,
    file: capacityXml({ ...ABSOLUTE_WITH_GPU, 'root.default.maximum-applications': 5 }),
    yarnSite: { 'yarn.node-labels.enabled': 'true' },
    nodes: [
      { count: 5, memoryMb: 8192, vcores: 8 },
      { count: 1, memoryMb: 8192, vcores: 8, label: 'gpu' },
    ],
    job: { properties: { 'spark.yarn.am.nodeLabelExpression': 'gpu' } },
    expected: { outcome: 'runs' },
  },
  {
    rule: 'a template that is not absolute below an absolute parent has a maximum of nothing',
    on: NEW,
    file: capacityXml({ ...PER_USER, 'root.users.capacity': WHOLE_CLUSTER }),
    job: {},
    expected: { outcome: 'stuck' },
  },
  {
    rule: 'a leaf from an absolute template takes no application',
    on: OLD,
    file: capacityXml(ABSOLUTE_PER_USER),
    job: {},
    expected: { outcome: 'rejected' },
  },
  {
    rule: 'a leaf from an absolute template takes applications by global-queue-max-application',
    on: OLD,
    file: capacityXml({ ...ABSOLUTE_PER_USER, 'global-queue-max-application': 2 }),
    job: {},
    expected: { outcome: 'no-executors' },
  },
  {
    rule: 'a created leaf keeps the dots of a name',
    on: OLD,
    file: capacityXml(PER_USER),
    job: { user: 'cy.d' },
    expected: { queue: 'root.users.cy.d' },
  },
  {
    rule: "a created leaf knows neither the layout's AM percentage nor its own maximum when it admits jobs",
    on: OLD,
    file: capacityXml({
      ...PER_USER,
      'maximum-am-resource-percent': 1,
      'root.users.leaf-queue-template.capacity': 25,
      'root.users.leaf-queue-template.maximum-capacity': 50,
      'root.users.leaf-queue-template.user-limit-factor': 4,
    }),
    job: {},
    expected: { copies: 2 },
  },
  {
    rule: "a template's user weights are ignored",
    on: NEW,
    file: capacityXml({ ...PER_USER, 'root.users.leaf-queue-template.user-settings.ana.weight': 0 }),
    job: {},
    expected: { executors: [2, 2] },
  },
];
