import { editCapacityLayout, spoilCapacityLayout } from './capacity-edits';
import { generateMappings } from './mappings';
import { generateAcl, GeneratedLayout, siblingNames, USERS, World } from './world';

const CALCULATOR = 'org.apache.hadoop.yarn.util.resource.DominantResourceCalculator';

type Mode = 'percent' | 'weight' | 'absolute' | 'mixed';

/** What the children of a queue share. */
interface Budget {
  readonly memoryMb: number;
  readonly vcores: number;
  readonly labels: string[];
}

/** A Capacity layout being drawn. Keys lack `yarn.scheduler.capacity.`. */
export class CapacityDraft {
  public readonly properties = new Map<string, string>();
  public readonly leaves: string[] = [];
  public readonly parents: string[] = [];
  public readonly autoParents: string[] = [];
  /** The one key of the file that lacks the prefix. */
  public nameMapping?: string;
  private readonly closedAcls: boolean;

  constructor(public readonly world: World) {
    const { dice, old, totalMb, totalVcores, labels } = world;
    const modes: Mode[] = ['percent', 'percent', 'percent', 'absolute'];
    const mode = dice.pick<Mode>(old && dice.chance(0.97) ? modes : [...modes, 'weight', 'weight', 'mixed', 'mixed']);
    if (mode === 'mixed' || dice.chance(0.08)) this.set('legacy-queue-mode.enabled', false);
    this.closedAcls = dice.chance(0.2);
    if (this.closedAcls) {
      this.set('root.acl_submit_applications', dice.pick([' ', ' ', 'ana']));
      this.maybe(0.9, 'root.acl_administer_queue', [' ', ' ', ' ops']);
    }
    labels.forEach((label) => this.maybe(0.9, `root.accessible-node-labels.${label}.capacity`, [100]));
    this.maybe(0.03, 'root.maximum-capacity', [100, 80, 50]);
    const scale = dice.pick([1, 1, 1, 0.6, 1.5]);
    this.addChildren('root', mode, { memoryMb: Math.round(totalMb * scale), vcores: totalVcores, labels });
    this.addGlobals();
  }

  public set(key: string, value: string | number | boolean): void {
    this.properties.set(key, String(value));
  }

  public maybe(probability: number, key: string, values: (string | number | boolean)[]): void {
    if (this.world.dice.chance(probability)) this.set(key, this.world.dice.pick(values));
  }

  public toXml(): string {
    const property = ([key, value]: [string, string]) =>
      `<property><name>yarn.scheduler.${key}</name><value>${value}</value></property>`;
    const lines = [...this.properties].map(([key, value]) => property([`capacity.${key}`, value]));
    if (this.nameMapping) lines.push(property(['queue-placement-rules.app-name', this.nameMapping]));
    return ['<configuration>', ...lines, '</configuration>'].join('\n');
  }

  private addGlobals(): void {
    this.maybe(0.4, 'resource-calculator', [CALCULATOR]);
    this.maybe(0.3, 'maximum-am-resource-percent', [0.05, 0.1, 0.2, 0.5, 1]);
    this.maybe(0.08, 'maximum-applications', [3, 20, 100, 10000]);
    this.maybe(0.03, 'global-queue-max-application', [2, 50]);
    this.maybe(0.05, 'user-limit-factor', [0.5, 2, -1]);
    this.maybe(0.03, 'minimum-user-limit-percent', [25, 50]);
    this.maybe(0.04, 'reservations-continue-look-all-nodes', [false]);
    this.maybe(0.03, 'max-parallel-apps', [0, 1, 3]);
    this.maybe(0.03, 'user.max-parallel-apps', [0, 2, 5]);
    this.maybe(0.04, `user.${this.world.dice.pick(USERS)}.max-parallel-apps`, [0, 1, 4]);
  }

  private addChildren(parent: string, mode: Mode, budget: Budget): void {
    const { dice, old } = this.world;
    const names = siblingNames(dice, 4);
    if (parent === 'root' && !names.includes('default') && dice.chance(0.5)) names.push('default');
    this.set(`${parent}.queues`, names.join(dice.pick([',', ',', ', '])));
    this.parents.push(parent);
    this.maybe(0.04, `${parent}.ordering-policy`, ['utilization', 'priority-utilization']);
    this.maybe(0.03, `${parent}.user-limit-factor`, [3]);
    this.maybe(0.03, `${parent}.maximum-am-resource-percent`, [0.6]);
    if (dice.chance(mode === 'weight' || mode === 'mixed' ? 0.3 : 0.03)) {
      this.allowFlexibleCreation(parent, mode, budget);
    }

    const percents = this.percents(names.length);
    const reach = names.map((_, i) => budget.labels.filter(() => i === 0 || dice.chance(0.6)));
    for (const label of budget.labels) {
      const holders = names.filter((_, i) => reach[i].includes(label));
      this.percents(holders.length).forEach((percent, i) => {
        const key = `${parent}.${holders[i]}.accessible-node-labels.${label}`;
        this.set(`${key}.capacity`, this.capacity(mode, percent, { ...budget, memoryMb: 16384, vcores: 16 }));
        if (mode !== 'absolute') this.maybe(0.25, `${key}.maximum-capacity`, [100, Math.ceil(percent), 75]);
        else this.maybe(0.25, `${key}.maximum-capacity`, ['[memory=16384,vcores=16]', '[memory=40000,vcores=20]']);
        this.maybe(0.15, `${key}.maximum-am-resource-percent`, [0.3, 1]);
      });
    }

    names.forEach((name, i) => {
      const path = `${parent}.${name}`;
      const share = (total: number) => Math.floor((total * percents[i]) / 100);
      const own = { memoryMb: share(budget.memoryMb), vcores: share(budget.vcores), labels: reach[i] };
      this.set(`${path}.capacity`, this.capacity(mode, percents[i], budget));
      if (dice.chance(0.45)) this.set(`${path}.maximum-capacity`, this.maximum(mode, percents[i], own, budget));
      this.addCommonSettings(path, own.labels, budget.labels);
      if (path.split('.').length < 4 && dice.chance(0.22)) {
        const switches = !old && (mode === 'percent' || mode === 'weight') && dice.chance(0.2);
        this.addChildren(path, switches ? dice.pick<Mode>(['percent', 'weight']) : mode, own);
      } else if (dice.chance(0.07)) {
        this.allowLegacyCreation(path, mode, own);
      } else if (!old && dice.chance(0.06)) {
        this.allowFlexibleCreation(path, mode, own);
      } else {
        this.leaves.push(path);
        this.addLeafSettings(path, own.labels);
      }
    });
  }

  private percents(count: number): number[] {
    const { dice } = this.world;
    const steps = dice.pick([10, 20, 100, 100, 1000]);
    const least = dice.chance(0.9) ? 1 : 0;
    return dice.split(steps - least * count, count).map((part) => ((part + least) * 100) / steps);
  }

  private capacity(mode: Mode, percent: number, budget: Budget): string {
    const { dice } = this.world;
    const memory = Math.floor((budget.memoryMb * percent) / 100);
    const vcores = Math.floor((budget.vcores * percent) / 100);
    const weight = () => `${dice.pick([1, 1, 2, 3, 5, 0.5, 10, percent])}w`;
    const forms = {
      percent: () => `${percent}`,
      weight,
      absolute: () => (dice.chance(0.9) ? `[memory=${memory},vcores=${vcores}]` : `[memory=${memory}]`),
      mixed: () =>
        `[memory=${dice.pick([memory, `${percent}%`, weight()])},vcores=${dice.pick([vcores, `${percent}%`, weight()])}]`,
    };
    return forms[mode === 'mixed' ? dice.pick<Mode>(['percent', 'weight', 'absolute', 'mixed']) : mode]();
  }

  private maximum(mode: Mode, percent: number, own: Budget, parent: Budget): string {
    const { dice } = this.world;
    const absolute = mode === 'mixed' ? dice.chance(0.4) : (mode === 'absolute') !== dice.chance(0.04);
    if (mode === 'mixed' && dice.chance(0.15)) {
      return `[memory=${dice.pick([`${dice.between(10, 100)}%`, parent.memoryMb])},vcores=${dice.between(10, 100)}%]`;
    }
    if (absolute) {
      return `[memory=${dice.between(own.memoryMb, parent.memoryMb)},vcores=${dice.between(own.vcores, parent.vcores)}]`;
    }
    const odd = dice.pick([-1, 0, 5, 120]);
    return `${dice.chance(0.1) ? odd : dice.pick([percent, 100, dice.between(Math.ceil(percent), 100)])}`;
  }

  private addCommonSettings(path: string, labels: string[], parentLabels: string[]): void {
    const { dice } = this.world;
    if (this.world.labels.length > 0 && (labels.length < parentLabels.length || dice.chance(0.7))) {
      this.set(`${path}.accessible-node-labels`, labels.join(',') || ' ');
    }
    if (labels.length > 0) this.maybe(0.25, `${path}.default-node-label-expression`, labels);
    this.maybe(this.closedAcls ? 0.7 : 0.05, `${path}.acl_submit_applications`, [generateAcl(dice)]);
    this.maybe(this.closedAcls ? 0.2 : 0.02, `${path}.acl_administer_queue`, [generateAcl(dice)]);
    this.maybe(0.04, `${path}.state`, ['STOPPED', 'RUNNING', 'RUNNING', 'running']);
    this.maybe(0.04, `${path}.max-parallel-apps`, [0, 1, 2, 5]);
    this.maybe(0.06, `${path}.maximum-allocation-mb`, [2048, 2500, 4096, 6000, 8192]);
    this.maybe(0.03, `${path}.maximum-allocation-vcores`, [1, 2, 4]);
    this.maybe(0.03, `${path}.maximum-allocation`, ['memory-mb=4096,vcores=2', 'memory-mb=7000, vcores=4']);
    this.maybe(0.08, `${path}.user-settings.${dice.pick(USERS)}.weight`, [0.5, 0.5, 0.25, 1, 1, 0, 1.5]);
    this.maybe(0.03, `${path}.priority`, [1, 5]);
  }

  private addLeafSettings(prefix: string, labels: string[]): void {
    this.maybe(0.45, `${prefix}.user-limit-factor`, [0.3, 0.5, 1, 1.5, 2, 2, 3.3, 10, 100, -1]);
    this.maybe(0.2, `${prefix}.minimum-user-limit-percent`, [10, 25, 33, 50, 100]);
    this.maybe(0.25, `${prefix}.maximum-am-resource-percent`, [0, 0.01, 0.2, 0.3, 0.5, 0.8, 1]);
    this.maybe(0.05, `${prefix}.maximum-applications`, [0, 1, 3, 100]);
    this.maybe(0.1, `${prefix}.ordering-policy`, ['fifo', 'fair']);
    this.maybe(0.02, `${prefix}.acl_application_max_priority`, [
      '[user=ana group=ops max_priority=3]',
      '[user=ana,bo group=ops max_priority=3 default_priority=1][user=cy.d max_priority=9 default_priority=7]',
    ]);
    if (labels.length > 0) this.maybe(0.1, `${prefix}.default-node-label-expression`, labels);
  }

  private allowLegacyCreation(path: string, mode: Mode, budget: Budget): void {
    const { dice } = this.world;
    const template = `${path}.leaf-queue-template`;
    this.autoParents.push(path);
    this.set(`${path}.auto-create-child-queue.enabled`, true);
    const capacity = this.capacity(mode === 'absolute' ? mode : 'percent', dice.pick([10, 25, 50, 100]), budget);
    this.maybe(0.05, `${path}.auto-create-child-queue.max-queues`, [0, 5]);
    this.maybe(0.1, `${path}.auto-create-child-queue.fail-on-exceeding-parent-capacity`, [true]);
    this.maybe(0.9, `${template}.capacity`, [capacity]);
    const whole = `[memory=${budget.memoryMb},vcores=${budget.vcores}]`;
    this.maybe(0.4, `${template}.maximum-capacity`, mode === 'absolute' ? [whole] : [50, 100]);
    this.addTemplateSettings(template, budget.labels, capacity);
  }

  private allowFlexibleCreation(path: string, mode: Mode, { labels }: Budget): void {
    const { dice } = this.world;
    const prefix = `${path}.auto-queue-creation-v2`;
    this.autoParents.push(path);
    this.set(`${prefix}.enabled`, true);
    this.maybe(0.05, `${prefix}.max-queues`, [1, 3]);
    this.maybe(0.1, `${prefix}.maximum-queue-depth`, [1, 3]);
    const owner = dice.chance(0.15) ? `${path}.*.auto-queue-creation-v2` : prefix;
    const template = `${owner}.${dice.pick(['template', 'leaf-template', 'leaf-template', 'parent-template'])}`;
    this.maybe(0.5, `${template}.capacity`, mode === 'mixed' ? ['2w', '20', '[memory=8192,vcores=4]'] : ['2w', '0.5w']);
    this.maybe(0.3, `${template}.maximum-capacity`, [20, 50, 100]);
    this.addTemplateSettings(template, labels, '1w');
  }

  private addTemplateSettings(template: string, labels: string[], capacity: string): void {
    for (const label of labels) this.maybe(0.5, `${template}.accessible-node-labels.${label}.capacity`, [capacity]);
    if (labels.length > 0) this.maybe(0.3, `${template}.default-node-label-expression`, labels);
    this.maybe(0.06, `${template}.user-settings.${this.world.dice.pick(USERS)}.weight`, [0.5, 1]);
    this.maybe(0.1, `${template}.minimum-user-limit-percent`, [25, 50]);
    this.maybe(0.3, `${template}.user-limit-factor`, [0.5, 1, 3]);
    this.maybe(0.2, `${template}.maximum-am-resource-percent`, [0.1, 0.5]);
    this.maybe(0.1, `${template}.maximum-allocation-mb`, [2048, 4096]);
    this.maybe(0.05, `${template}.maximum-applications`, [0, 2]);
    this.maybe(0.05, `${template}.max-parallel-apps`, [1, 2]);
    this.maybe(this.closedAcls ? 0.6 : 0, `${template}.acl_submit_applications`, [generateAcl(this.world.dice)]);
  }
}

export function generateCapacityLayout(world: World, willBeEdited: boolean): GeneratedLayout {
  const draft = new CapacityDraft(world);
  if (world.dice.chance(draft.autoParents.length > 0 ? 0.7 : 0.25)) generateMappings(draft);
  if (world.dice.chance(0.12)) spoilCapacityLayout(draft);
  const queues = [...draft.leaves, ...draft.leaves, ...draft.parents.slice(1), ...draft.autoParents];
  const toEdit = willBeEdited ? world.dice.several(queues, world.dice.pick([1, 1, 1, 2])) : [];
  toEdit.forEach((queue) => draft.maybe(0.3, `${queue}.state`, ['STOPPED']));
  const file = draft.toXml();
  toEdit.forEach((queue) => editCapacityLayout(draft, queue));
  return { file, edited: draft.toXml(), leaves: draft.leaves, parents: draft.autoParents };
}
