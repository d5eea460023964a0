import { DOMINANT, TWO } from './support';

/** A title, a layout, and the error that each of Hadoop 3.3, 3.4 and 3.5 gives, if any. One entry stands for all three. */
export type Case = [title: string, layout: string, ...errorIds: (string | undefined)[]];

const ok = undefined;
const ABSOLUTE = 'root.queues=a; root.a.capacity=[memory=8192,vcores=8]';
const NESTED = `${TWO}; root.a.queues=x,y`;
const json = (rule: object) =>
  `${TWO}; mapping-rule-format=json; mapping-rule-json=${JSON.stringify({ rules: [{ type: 'user', matches: '*', ...rule }] })}`;

export const CAPACITY_CASES: Case[] = [
  ['no queues', 'maximum-applications=5', 'no-queues'],
  ['a root that only creates queues', 'root.auto-queue-creation-v2.enabled=true', 'no-queues', ok, ok],
  ['three times 33.33', 'root.queues=a,b,c; root.a.capacity=33.33; root.b.capacity=33.33; root.c.capacity=33.33', ok],
  [
    'three times 33.3',
    'root.queues=a,b,c; root.a.capacity=33.3; root.b.capacity=33.3; root.c.capacity=33.3',
    'capacity-sum',
  ],
  ['a child that is listed twice', 'root.queues=a,a; root.a.capacity=50', ok],
  ['a percent sign', `${TWO}; root.a.capacity=70%`, 'invalid-value'],
  ['a non-breaking space', `${TWO}; root.a.capacity=70\u00a0`, 'invalid-value'],
  ['a capacity above 100', `${TWO}; root.a.capacity=170`, 'invalid-value'],
  ['a variable', `${TWO}; share=70; root.a.capacity=\${yarn.scheduler.capacity.share}`, ok],
  ['children with nothing', NESTED, 'capacity-sum'],
  ['children with nothing, allowed', `${NESTED}; root.a.allow-zero-capacity-sum=true`, 'capacity-sum', ok, ok],
  [
    'children of a parent with nothing',
    `${NESTED}; root.a.capacity=0; root.b.capacity=100; root.a.x.capacity=100`,
    'capacity-sum',
  ],
  ['weights', 'root.queues=a; root.a.capacity=2w', 'invalid-value', ok, ok],
  ['a weight above 10000', 'root.queues=a; root.a.capacity=10001w', 'invalid-value'],
  ['weights beside percentages', `${TWO}; root.b.capacity=1w`, 'invalid-value', 'mixed-capacities', 'mixed-capacities'],
  [
    'the same outside the legacy mode',
    `${TWO}; root.b.capacity=1w; legacy-queue-mode.enabled=false`,
    'invalid-value',
    ok,
    ok,
  ],
  ['a percentage, then an absolute capacity', `${TWO}; root.b.capacity=[memory=1024]`, ok],
  [
    'an absolute capacity, then a percentage',
    `${TWO}; root.a.capacity=[memory=1024]`,
    ok,
    'mixed-capacities',
    'mixed-capacities',
  ],
  [
    'an absolute capacity without memory',
    'root.queues=a; root.a.capacity=[vcores=2]',
    'capacity-sum',
    'capacity-sum',
    ok,
  ],
  ['percentages below an absolute parent', `${ABSOLUTE}; root.a.queues=x; root.a.x.capacity=100`, 'mixed-capacities'],
  [
    'children above their parent',
    `${ABSOLUTE}; root.a.queues=x; root.a.x.capacity=[memory=9000,vcores=1]`,
    'children-exceed-parent',
  ],
  [
    'the same, larger in one dimension only',
    `${ABSOLUTE}; ${DOMINANT}; root.a.queues=x; root.a.x.capacity=[memory=9000,vcores=1]`,
    ok,
  ],
  [
    'an absolute maximum below the capacity',
    `${ABSOLUTE}; root.a.maximum-capacity=[memory=4096]`,
    'capacity-above-maximum',
  ],
  ['a percent maximum below the capacity', `${TWO}; root.a.maximum-capacity=50`, 'capacity-above-maximum', ok, ok],
  [
    "a maximum above the parent's",
    `${ABSOLUTE}; root.a.maximum-capacity=[memory=9000]; root.a.queues=x; root.a.x.capacity=[memory=1]; root.a.x.maximum-capacity=[memory=9001]`,
    'maximum-above-parent',
  ],
  ["a maximum allocation above the cluster's", `${TWO}; root.a.maximum-allocation-mb=8193`, 'allocation-above-cluster'],
  ['a maximum allocation in brackets', `${TWO}; root.a.maximum-allocation=[memory=1024]`, 'invalid-value'],
  ['a state in lower case', `${TWO}; root.a.state=stopped`, ok],
  ['a state with a space', `${TWO}; root.a.state=RUNNING `, 'invalid-value'],
  ['a running child of a stopped parent', `${TWO}; root.state=STOPPED; root.a.state=RUNNING`, 'running-under-stopped'],
  ["a leaf's policy on a parent", `${TWO}; root.ordering-policy=fair`, 'unknown-class'],
  ["a parent's policy on a leaf", `${TWO}; root.a.ordering-policy=utilization`, 'unknown-class'],
  ['a fractional user limit', `${TWO}; root.a.minimum-user-limit-percent=12.5`, 'invalid-value', ok, ok],
  [
    'an inherited user weight that is too large',
    `${TWO}; root.user-settings.bob.weight=2; root.b.minimum-user-limit-percent=50`,
    'user-weight',
  ],
  [
    'a default lifetime above the inherited maximum',
    `${TWO}; root.maximum-application-lifetime=10; root.a.default-application-lifetime=20`,
    'lifetime-above-maximum',
  ],
  [
    'a label that the parent lacks',
    `${NESTED}; root.a.x.capacity=100; root.a.accessible-node-labels=gpu; root.a.x.accessible-node-labels=ssd`,
    'label-not-accessible',
  ],
  [
    'a default label out of reach',
    `${TWO}; root.a.accessible-node-labels=gpu; root.a.default-node-label-expression=ssd`,
    'label-not-accessible',
  ],
  [
    'half a label, where root has no key for it',
    `${TWO}; root.a.accessible-node-labels.gpu.capacity=50`,
    ok,
    'capacity-sum',
    'capacity-sum',
  ],
  ['a label key that is cut short', `${TWO}; root.a.accessible-node-labels.gpu=100`, 'incomplete-key'],
  ['a mapping to nowhere', `${TWO}; queue-mappings=u:bob:c`, 'invalid-mapping'],
  ['a mapping to a parent', `${TWO}; queue-mappings=u:bob:root`, 'invalid-mapping'],
  [
    'a mapping to a name that two queues have',
    `${TWO}; root.b.queues=a; root.b.a.capacity=100; queue-mappings=g:ops:a`,
    'invalid-mapping',
  ],
  ['a mapping below a leaf', `${TWO}; queue-mappings=u:%user:root.a.%user`, 'invalid-mapping'],
  [
    'a mapping below a parent that creates nothing',
    `${TWO}; queue-mappings=u:%user:root.%user`,
    'invalid-mapping',
    ok,
    ok,
  ],
  [
    'a mapping below a parent that creates queues',
    `${TWO}; root.a.auto-create-child-queue.enabled=true; queue-mappings=u:bob:a.bob`,
    ok,
  ],
  ['a mapping with a part missing', `${TWO}; queue-mappings=u:bob`, 'invalid-mapping'],
  ['a JSON rule', json({ policy: 'custom', customPlacement: 'root.a' }), ok],
  ['a JSON rule with a brace too many', `${json({ policy: 'reject' })}}`, ok],
  ['a JSON rule for every group', json({ type: 'group', policy: 'reject' }), ok, 'invalid-mapping', 'invalid-mapping'],
  ['a JSON rule that lacks its target', json({ policy: 'custom' }), ok, 'invalid-mapping', 'invalid-mapping'],
  [
    'an absolute template below a percentage',
    `${TWO}; root.a.auto-create-child-queue.enabled=true; root.a.leaf-queue-template.capacity=[memory=1024]`,
    ok,
    'mixed-capacities',
    'mixed-capacities',
  ],
  ['a reservable parent', `${TWO}; root.reservable=true`, 'reservable-parent'],
  ['a priority ACL without a priority', `${TWO}; root.a.acl_application_max_priority=[user=bob]`, 'invalid-value'],
  ['a node sorting policy without a class', `${TWO}; multi-node-sorting.policy.names=spread`, 'invalid-value'],
  ['a calculator by its short name', `${TWO}; resource-calculator=DominantResourceCalculator`, 'unknown-class'],
];

const queue = (body: string) => `<queue name="a">${body}</queue>`;
const rules = (body: string) => `<queuePlacementPolicy>${body}</queuePlacementPolicy>`;

export const FAIR_CASES: Case[] = [
  ['nothing', '', ok],
  ['a dot in a name', '<queue name="a.b"/>', 'invalid-name'],
  ['no name', '<queue/>', 'invalid-name'],
  ['root with a sibling', '<queue name="root"/><queue name="a"/>', 'root-with-siblings'],
  ['maxAMShare on a parent', queue('<maxAMShare>0.1</maxAMShare><queue name="b"/>'), 'leaf-setting-on-parent'],
  ['gigabytes', queue('<maxResources>200 gb, 40 vcores</maxResources>'), 'invalid-value'],
  ['amounts without a comma', queue('<maxResources>4096MB 2 vcores</maxResources>'), ok],
  ['a percentage beside an amount', queue('<maxResources>memory-mb=10%, vcores=2</maxResources>'), 'invalid-value'],
  ['an empty ACL', queue('<aclSubmitApps/>'), 'invalid-value'],
  ['an ACL of one space', queue('<aclSubmitApps> </aclSubmitApps>'), ok],
  ['an unknown policy', queue('<schedulingPolicy>lifo</schedulingPolicy>'), 'unknown-class'],
  ['fifo by default', '<defaultQueueSchedulingPolicy>FIFO</defaultQueueSchedulingPolicy>', 'invalid-value'],
  ['a rule that is never reached', rules('<rule name="user"/><rule name="default"/>'), 'invalid-placement'],
  ['a last rule that may not place', rules('<rule name="specified"/>'), 'invalid-placement'],
  ['nestedUserQueue by itself', rules('<rule name="nestedUserQueue"/>'), 'invalid-placement'],
  [
    'user inside nestedUserQueue',
    rules('<rule name="nestedUserQueue"><rule name="user"/></rule>'),
    'invalid-placement',
  ],
  ['an unknown rule', rules('<rule name="group"/>'), 'invalid-placement'],
];
