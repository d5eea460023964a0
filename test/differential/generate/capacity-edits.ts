import type { CapacityDraft } from './capacity';
import { generateMappings } from './mappings';

/** Makes one of the mistakes that operators make. YARN refuses most of them, and not all. */
export function spoilCapacityLayout(draft: CapacityDraft): void {
  const { dice } = draft.world;
  const queue = dice.pick([...draft.leaves, ...draft.parents, ...draft.autoParents]);
  const capacity = parseFloat(draft.properties.get(`${queue}.capacity`) ?? '') || 0;
  const [key, values] = dice.pick<[string, (string | number | boolean)[]]>([
    [`${queue}.capacity`, [capacity + 0.04, capacity + 0.06, capacity - 1, capacity + 10, 0, 101, -1]],
    [`${queue}.capacity`, ['50%', 'half', '2w', '10001w', '[memory=4096,vcores=2]', '[memory=4Gi,vcores=2]', '']],
    [`${queue}.maximum-capacity`, ['80%', 1, '[memory=1024,vcores=1]', '[memory=99999999,vcores=1]', '2w']],
    [`${queue}.state`, ['PAUSED', 'DRAINING', 'stopped', 'STOPPED']],
    [`${queue}.ordering-policy`, ['fifo', 'fair', 'utilization', 'priority-utilization', 'FIFO']],
    [`${queue}.maximum-allocation-mb`, [1000000, 512, '4g']],
    [`${queue}.maximum-allocation-vcores`, [999, 0]],
    [`${queue}.user-limit-factor`, [0, 'two', -2]],
    [`${queue}.minimum-user-limit-percent`, [0, 12.5, 150]],
    [`${queue}.maximum-am-resource-percent`, [10, '10%', -0.1]],
    [`${queue}.maximum-applications`, [-1, 1.5, '0x10']],
    [`${queue}.user-settings.ana.weight`, [-1, 2, 200]],
    [`${queue}.accessible-node-labels`, ['*', 'gpu', 'nvme', '']],
    [`${queue}.default-node-label-expression`, ['gpu', 'nvme', ' ']],
    [`${queue}.accessible-node-labels.gpu.capacity`, [30, 100, -1]],
    [`${queue}.queues`, ['lone', '', 'a,a']],
    [`${queue}.default-application-lifetime`, [100, 'long']],
    [`${queue}.allow-zero-capacity-sum`, [true]],
    [`${queue}.auto-create-child-queue.enabled`, [true]],
    ['queue-mappings', ['u:ana', 'x:ana:default', 'u:ana:missing', `u:ana:${queue}`, `u:%user:${queue}.%user`]],
    ['resource-calculator', ['DominantResourceCalculator']],
    ['mapping-rule-format', ['yaml', 'json']],
  ]);
  draft.set(key, dice.pick(values));
  if (key.endsWith('lifetime')) draft.maybe(0.7, `${queue}.maximum-application-lifetime`, [50, 500]);
}

/** Changes a layout as an operator would before `refreshQueues`. */
export function editCapacityLayout(draft: CapacityDraft, queue: string): void {
  const { dice } = draft.world;
  const { properties } = draft;
  const parent = queue.slice(0, queue.lastIndexOf('.'));
  const name = queue.slice(parent.length + 1);
  const siblings = (properties.get(`${parent}.queues`) ?? '').split(/, ?/).filter((other) => other !== name);
  const capacity = properties.get(`${queue}.capacity`) ?? '0';
  const keysBelow = () => [...properties.keys()].filter((key) => key.startsWith(`${queue}.`));
  const maybeStop = () => draft.maybe(0.5, `${queue}.state`, ['STOPPED', 'STOPPED', 'stopped']);

  const remove = () => {
    keysBelow().forEach((key) => properties.delete(key));
    draft.set(`${parent}.queues`, siblings.join(','));
    const heir = `${parent}.${siblings[0]}.capacity`;
    const sum = Number(properties.get(heir)) + Number(capacity);
    if (!Number.isNaN(sum)) draft.set(heir, sum);
    maybeStop();
  };
  const rename = () => {
    for (const key of keysBelow()) {
      draft.set(`${parent}.renamed${key.slice(queue.length)}`, properties.get(key)!);
      properties.delete(key);
    }
    draft.set(`${parent}.queues`, [...siblings, 'renamed'].join(','));
    maybeStop();
  };
  const add = () => {
    draft.set(`${parent}.queues`, [...siblings, name, 'added'].join(','));
    draft.set(`${parent}.added.capacity`, capacity.endsWith('w') ? '1w' : '0');
  };
  const giveChild = () => {
    draft.set(`${queue}.queues`, 'child');
    draft.set(`${queue}.child.capacity`, capacity.startsWith('[') ? capacity : '100');
    maybeStop();
  };
  const takeChildren = () => {
    const children = properties.get(`${queue}.queues`)?.split(/, ?/) ?? [];
    properties.delete(`${queue}.queues`);
    children.forEach((child) => draft.maybe(0.8, `${queue}.${child}.state`, ['STOPPED']));
  };
  dice.pick([
    remove,
    remove,
    rename,
    add,
    giveChild,
    takeChildren,
    () => spoilCapacityLayout(draft),
    () => draft.maybe(1, `${queue}.state`, ['STOPPED', 'RUNNING']),
    () => draft.maybe(1, `${queue}.maximum-allocation-mb`, [2048, 4096, 8192]),
    () => draft.maybe(1, `${queue}.maximum-allocation-vcores`, [1, 4]),
    () => draft.maybe(1, `${queue}.auto-create-child-queue.enabled`, [true, false]),
    () => draft.maybe(1, `${queue}.auto-queue-creation-v2.enabled`, [true, false]),
    () => draft.maybe(1, `${queue}.user-limit-factor`, [2]),
    () => draft.maybe(1, 'legacy-queue-mode.enabled', [true, false]),
    () => generateMappings(draft),
  ])();
}
