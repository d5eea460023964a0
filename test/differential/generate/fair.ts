import { generateAcl, GeneratedLayout, siblingNames, USERS, World } from './world';

const MISTAKES = [
  '<queue name="a.b"/>',
  '<queue name=""/>',
  '<queue name="root"/>',
  '<queue name="x"><weight>heavy</weight></queue>',
  '<queue name="x"><weight></weight></queue>',
  '<queue name="x"><maxResources>20 gb, 4 vcores</maxResources></queue>',
  '<queue name="x"><maxResources>4096 mb</maxResources></queue>',
  '<queue name="x"><minResources>50%</minResources></queue>',
  '<queue name="x"><maxRunningApps>1.5</maxRunningApps></queue>',
  '<queue name="x" type="parent"><maxAMShare>0.3</maxAMShare></queue>',
  '<queue name="x"><schedulingPolicy>lottery</schedulingPolicy></queue>',
  '<queue name="x"><schedulingPolicy>fifo</schedulingPolicy><queue name="y"/></queue>',
  '<queue name="x"><colour>red</colour></queue>',
  '<defaultQueueSchedulingPolicy>fifo</defaultQueueSchedulingPolicy>',
  '<queuePlacementPolicy><rule name="specified"/></queuePlacementPolicy>',
  '<queuePlacementPolicy><rule name="user"/><rule name="default"/></queuePlacementPolicy>',
  '<queuePlacementPolicy><rule name="nestedUserQueue"/></queuePlacementPolicy>',
  '<queuePlacementPolicy><rule name="nearest"/></queuePlacementPolicy>',
];

class FairDraft {
  public readonly leaves: string[] = [];
  public readonly parents: string[] = [];
  public readonly xml: string;
  private readonly closedAcls: boolean;

  constructor(
    private readonly world: World,
    mistakeChance: number,
  ) {
    const { dice } = world;
    this.closedAcls = dice.chance(0.2);
    const queues = this.children('root');
    const rootSettings = [
      this.closedAcls ? '<aclSubmitApps> </aclSubmitApps>' : '',
      this.maybe(this.closedAcls ? 0.9 : 0, 'aclAdministerApps', [' ', ' ops']),
      this.maybe(0.3, 'schedulingPolicy', ['drf', 'drf', 'fair']),
      this.maybe(0.05, 'maxRunningApps', [1, 4]),
      this.maybe(0.05, 'maxResources', [this.resources(0.9)]),
      this.maybe(0.05, 'maxChildResources', [this.resources(0.6)]),
    ].join('');
    this.xml = [
      '<allocations>',
      rootSettings ? `<queue name="root">${rootSettings}\n${queues}</queue>` : queues,
      this.maybe(0.25, 'defaultQueueSchedulingPolicy', ['drf', 'drf', 'fair']),
      this.maybe(0.2, 'queueMaxAMShareDefault', [0.1, 0.3, 0.8, 1, -1]),
      this.maybe(0.06, 'queueMaxAppsDefault', [0, 2, 5]),
      this.maybe(0.06, 'userMaxAppsDefault', [0, 1, 3]),
      this.maybe(0.08, 'queueMaxResourcesDefault', [this.resources(0.7)]),
      dice.chance(0.1) ? `<user name="${dice.pick(USERS)}">${this.maybe(1, 'maxRunningApps', [0, 2, 6])}</user>` : '',
      dice.chance(0.5) ? this.placement() : '',
      dice.chance(mistakeChance) ? dice.pick(MISTAKES) : '',
      '</allocations>',
    ]
      .filter(Boolean)
      .join('\n');
  }

  private maybe(probability: number, name: string, values: (string | number)[]): string {
    const { dice } = this.world;
    return dice.chance(probability) ? `<${name}>${dice.pick(values)}</${name}>` : '';
  }

  private resources(mostOfCluster: number, percentAllowed = true): string {
    const { dice, totalMb, totalVcores } = this.world;
    const memory = dice.chance(0.02) ? 0 : dice.between(1024, 1024 + Math.round(totalMb * mostOfCluster));
    const vcores = dice.chance(0.03) ? 0 : dice.between(1, 2 + Math.round(totalVcores * mostOfCluster));
    const percent = () => `${dice.between(5, 100)}${dice.pick(['', '.5'])}%`;
    const absolute = [
      `${memory} mb, ${vcores} vcores`,
      `${vcores}vcores,${memory}mb`,
      `memory-mb=${memory}, vcores=${vcores}`,
      dice.pick([`memory-mb=${memory}`, `vcores=${vcores}`, `${memory} MB ${vcores} VCORES`]),
    ];
    const relative = [
      percent(),
      `${percent()} memory, ${percent()} cpu`,
      `memory-mb=${percent()}, vcores=${percent()}`,
    ];
    return dice.pick(percentAllowed ? [...absolute, ...relative] : absolute);
  }

  private children(parent: string): string {
    return siblingNames(this.world.dice, 4)
      .map((name) => this.queue(parent, name))
      .join('\n');
  }

  private queue(parent: string, name: string): string {
    const { dice } = this.world;
    const path = `${parent}.${name}`;
    const hasChildren = path.split('.').length < 4 && dice.chance(0.22);
    const isParent = hasChildren || dice.chance(0.1);
    (isParent ? this.parents : this.leaves).push(path);
    const body = [
      this.maybe(0.5, 'weight', [0, 0.5, 1, 2, 2, 3, 7.5, 40]),
      this.maybe(0.25, 'minResources', [this.resources(0.5, false)]),
      this.maybe(0.45, 'maxResources', [this.resources(1.1)]),
      this.maybe(0.08, 'maxContainerAllocation', [
        '2500 mb, 2 vcores',
        '4096 mb, 4 vcores',
        'memory-mb=6144, vcores=1',
      ]),
      this.maybe(0.1, 'maxRunningApps', [0, 1, 2, 3, 10]),
      this.maybe(0.15, 'schedulingPolicy', isParent ? ['fair', 'drf'] : ['fair', 'fifo', 'drf']),
      this.maybe(this.closedAcls ? 0.7 : 0.05, 'aclSubmitApps', [generateAcl(dice)]),
      this.maybe(this.closedAcls ? 0.2 : 0.02, 'aclAdministerApps', [generateAcl(dice)]),
      this.maybe(isParent ? 0.3 : 0, 'maxChildResources', [this.resources(0.6)]),
      this.maybe(isParent ? 0 : 0.35, 'maxAMShare', [0, 0.05, 0.1, 0.3, 0.7, 1, 2, -1]),
      hasChildren ? `\n${this.children(path)}` : '',
    ];
    return `<queue name="${name}"${isParent && !hasChildren ? ' type="parent"' : ''}>${body.join('')}</queue>`;
  }

  private placement(): string {
    const { dice } = this.world;
    const rule = (name: string, attributes = '', nested = '') => `<rule name="${name}"${attributes}>${nested}</rule>`;
    const queue = (paths: string[]) => ` queue="${dice.pick([...paths, 'root.fresh']).slice(dice.pick([0, 5]))}"`;
    const never = ' create="false"';
    const parentRule = () => dice.pick([rule('primaryGroup'), rule('default', queue(this.parents))]);
    const passing = [
      rule('specified'),
      rule('specified', never),
      rule('user', never),
      rule('primaryGroup', never),
      rule('secondaryGroupExistingQueue'),
      rule('nestedUserQueue', '', dice.pick([rule('secondaryGroupExistingQueue'), rule('primaryGroup', never)])),
      rule('nestedUserQueue', never, parentRule()),
      rule(dice.pick(['primaryGroup', 'secondaryGroupExistingQueue']), never, rule('default', queue(this.parents))),
    ];
    const terminal = [
      rule('default'),
      rule('default', queue(this.leaves)),
      rule('user'),
      rule('primaryGroup'),
      rule('reject'),
      rule('nestedUserQueue', '', parentRule()),
    ];
    const first = dice.chance(0.5) ? [passing[dice.between(0, 1)]] : [];
    const rules = [...first, ...dice.several(passing, dice.between(0, 2)), dice.pick(terminal)];
    return `<queuePlacementPolicy>${rules.join('')}</queuePlacementPolicy>`;
  }
}

export function generateFairLayout(world: World): GeneratedLayout {
  const { xml, leaves, parents } = new FairDraft(world, 0.1);
  return { file: xml, edited: new FairDraft(world, 0.4).xml, leaves, parents: [...parents, 'root'] };
}
