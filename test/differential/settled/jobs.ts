import { capacityXml, DOMINANT, fairXml } from './layouts';
import { NEW, OLD, Settled } from './types';

const ONE_QUEUE = { 'root.queues': 'default', 'root.default.capacity': 100 };
const CLOSED_ROOT = { 'root.acl_submit_applications': ' ', 'root.acl_administer_queue': ' ' };
const TIGHT_MAXIMUM = {
  ...DOMINANT,
  'root.queues': 'default,other',
  'root.default.capacity': 60,
  'root.default.maximum-capacity': 67,
  'root.other.capacity': 40,
};
const ACLS = { 'yarn.acl.enable': 'true' };
const LABELS = { 'yarn.node-labels.enabled': 'true' };
const inQueue = (queue: string) => ({ properties: { 'spark.yarn.queue': queue } });

export const JOBS: Settled[] = [
  {
    rule: 'a partial path is refused even below a parent that creates queues',
    on: NEW,
    file: capacityXml({
      'root.queues': 'etl',
      'root.etl.capacity': '1w',
      'root.etl.auto-queue-creation-v2.enabled': true,
      'root.etl.queues': 'daily',
      'root.etl.daily.capacity': '1w',
    }),
    job: inQueue('etl.daily'),
    expected: { outcome: 'rejected' },
  },
  {
    rule: 'a priority ACL with no default_priority refuses a job that has no priority',
    file: capacityXml({ ...ONE_QUEUE, 'root.default.acl_application_max_priority': '[user=ana max_priority=3]' }),
    yarnSite: ACLS,
    job: {},
    expected: { outcome: 'rejected' },
  },
  {
    rule: "a template's ACL admits only the job that creates the queue",
    on: NEW,
    file: capacityXml({
      ...CLOSED_ROOT,
      'root.auto-queue-creation-v2.enabled': true,
      'root.auto-queue-creation-v2.leaf-template.acl_submit_applications': 'ana',
    }),
    yarnSite: ACLS,
    job: inQueue('root.ana'),
    expected: { outcome: 'runs', queue: 'root.ana', copies: 1 },
  },
  {
    rule: 'an ApplicationMaster that gets its label late counts against the AM limit of the unlabelled nodes',
    on: NEW,
    file: capacityXml({
      'root.queues': 'default,etl',
      'root.default.capacity': 10,
      'root.default.accessible-node-labels.ssd.capacity': 100,
      'root.default.default-node-label-expression': 'ssd',
      'root.etl.capacity': 90,
      'root.etl.queues': 'default',
      'root.etl.default.capacity': 100,
      'queue-mappings': 'u:ana:root.default',
    }),
    yarnSite: LABELS,
    nodes: [
      { count: 1, memoryMb: 8192, vcores: 8 },
      { count: 8, memoryMb: 16384, vcores: 8, label: 'ssd' },
    ],
    job: {},
    expected: { outcome: 'runs', copies: 1 },
  },
  {
    rule: 'a reservation on a full node can use up a user limit under the Dominant calculator',
    file: capacityXml({
      ...DOMINANT,
      'root.queues': 'default,other',
      'root.default.capacity': 14.5,
      'root.default.user-limit-factor': 1.46,
      'root.other.capacity': 85.5,
    }),
    nodes: [
      { count: 1, memoryMb: 4096, vcores: 8 },
      { count: 2, memoryMb: 24576, vcores: 16 },
    ],
    job: {
      properties: { 'spark.executor.memory': '2g', 'spark.executor.cores': '4', 'spark.executor.instances': '3' },
    },
    expected: { executors: [2, 3] },
  },
  {
    rule: 'a reservation can do so where the maximum capacity binds as well',
    file: capacityXml({
      ...DOMINANT,
      'root.queues': 'default,other',
      'root.default.capacity': 10.5,
      'root.default.maximum-capacity': 50,
      'root.default.user-limit-factor': 0.9,
      'root.other.capacity': 89.5,
    }),
    nodes: [{ count: 3, memoryMb: 27648, vcores: 4 }],
    job: { properties: { 'spark.executor.cores': '4', 'spark.executor.instances': '1' } },
    // The oracle gives the ApplicationMaster's node the first heartbeat, which is the unlucky order.
    expected: { executors: expect.arrayContaining([0]) },
  },
  {
    rule: "the job that creates a queue does not count against the AM limit of the queue's default label",
    file: capacityXml({
      'root.queues': 'users',
      'root.accessible-node-labels.gpu.capacity': 100,
      'root.users.capacity': 100,
      'root.users.accessible-node-labels': 'gpu',
      'root.users.accessible-node-labels.gpu.capacity': 100,
      'root.users.auto-create-child-queue.enabled': true,
      'root.users.leaf-queue-template.capacity': 100,
      'root.users.leaf-queue-template.accessible-node-labels.gpu.capacity': 100,
      'root.users.leaf-queue-template.default-node-label-expression': 'gpu',
      'queue-mappings': 'u:%user:users.%user',
    }),
    yarnSite: LABELS,
    nodes: [
      { count: 1, memoryMb: 8192, vcores: 8 },
      { count: 1, memoryMb: 16384, vcores: 8, label: 'gpu' },
    ],
    job: {},
    expected: { outcome: 'runs', copies: 2 },
  },
  {
    rule: 'half a path is refused by the ACLs even where a label lets it pass otherwise',
    on: NEW,
    file: capacityXml({
      'root.queues': 'etl',
      'root.etl.capacity': 100,
      'root.etl.auto-queue-creation-v2.enabled': true,
    }),
    yarnSite: { ...ACLS, ...LABELS },
    job: { properties: { 'spark.yarn.queue': 'etl.new', 'spark.yarn.am.nodeLabelExpression': 'gpu' } },
    expected: { outcome: 'rejected' },
  },
  {
    rule: 'an ApplicationMaster outside YARN starts in a queue that lets no application run',
    file: fairXml('<queue name="ana"><maxRunningApps>0</maxRunningApps></queue>'),
    job: { deployMode: 'client', properties: { 'spark.yarn.unmanagedAM.enabled': 'true' } },
    expected: { outcome: 'no-executors' },
  },
  {
    rule: "a user's weight holds on borrowed nodes too",
    file: capacityXml({ ...ONE_QUEUE, 'root.default.user-settings.ana.weight': 0.25 }),
    yarnSite: LABELS,
    nodes: [
      { count: 1, memoryMb: 8192, vcores: 8 },
      { count: 2, memoryMb: 8192, vcores: 8, label: 'core', exclusive: false },
    ],
    job: { properties: { 'spark.executor.instances': '20' } },
    expected: { executors: [4, 4] },
  },
  {
    rule: 'a request that a fixed reservation holds up may be granted later',
    file: capacityXml({ ...ONE_QUEUE, 'reservations-continue-look-all-nodes': false }),
    nodes: [
      { count: 1, memoryMb: 3072, vcores: 8 },
      { count: 1, memoryMb: 16384, vcores: 8 },
    ],
    job: { properties: { 'spark.executor.instances': '5' } },
    expected: { executors: expect.arrayContaining([5]) },
  },
  {
    rule: 'spare vcores do not make up for a maximum that is rounded down below the container',
    on: OLD,
    file: capacityXml(TIGHT_MAXIMUM),
    nodes: [{ count: 3, memoryMb: 1768, vcores: 48 }],
    job: {},
    expected: { outcome: 'no-executors' },
  },
  {
    rule: 'spare vcores make up for it where reservations never move',
    on: OLD,
    file: capacityXml({ ...TIGHT_MAXIMUM, 'reservations-continue-look-all-nodes': false }),
    nodes: [{ count: 3, memoryMb: 1768, vcores: 48 }],
    job: {},
    expected: { outcome: 'runs' },
  },
  {
    rule: 'a group in the parent of a mapping for one user is never looked up',
    on: OLD,
    file: capacityXml({ ...ONE_QUEUE, 'queue-mappings': 'u:ana:%primary_group.%user' }),
    job: { groups: [] },
    expected: { outcome: 'runs', queue: 'root.default' },
  },
];
