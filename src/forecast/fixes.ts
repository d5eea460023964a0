import { ForecastFix, Outcome } from './forecast';
import { Obstacle } from './model';
import { predict, Prediction } from './predict';
import { Dial, Edit, inJob, Remedy } from './remedies';
import { edited, nodesIn, propertiesIn, Scenario } from './scenario';
import { NodeSet } from '../queues/cluster';
import { inLabel } from '../queues/wording';
import { settingName } from '../spark/settings';
import { nearest } from '../units/nearest';

/** A looser limit can uncover another. A fix follows at most this many. */
const MOST_LIMITS = 8;
const MOST_QUEUES_TRIED = 25;

/** These are met in this order, so that removing one may uncover the next, but must not bring back an earlier one. */
const SHORTAGES = ['stuck', 'no-executors', 'too-few-executors'];

/** Tries each remedy on the model, and keeps those that remove the obstacle. */
export function fixesFor(scenario: Scenario, before: Prediction, obstacle: Obstacle): ForecastFix[] {
  const search = new Search(scenario, before, obstacle);
  const remedies = [...obstacle.remedies, ...(obstacle.limit?.remedies ?? [])];
  const found = remedies.map((remedy) => search.follow(remedy, obstacle));
  const fixes = found.filter((edits) => edits !== undefined);
  const elsewhere = fixes.length === 0 || obstacle.id === 'access-denied' ? search.anotherQueue() : undefined;
  const described = [...fixes, ...(elsewhere ? [elsewhere] : [])].map((edits) => fixOf(scenario, edits));
  return [...new Map(described.map((fix) => [fix.description, fix])).values()];
}

class Search {
  constructor(
    private readonly scenario: Scenario,
    private readonly before: Prediction,
    private readonly obstacle: Obstacle,
  ) {}

  /** Applies a remedy as gently as lifts the limit, then one for each limit that binds in its place. */
  follow(remedy: Remedy, against: Obstacle, soFar: Edit[] = [], depth = 1): Edit[] | undefined {
    const step = Array.isArray(remedy) ? remedy : this.turn(remedy, against, soFar);
    if (!step?.length) return undefined;
    const edits = merged(soFar, step);
    const after = this.tryOut(edits);
    if (!after) return undefined;
    const left = this.remaining(after);
    if (!left) return this.isNoWorse(after) ? edits : undefined;
    const changesJob = step[0].target === 'sparkProperties';
    if (changesJob || depth === MOST_LIMITS || !left.limit || sameLimit(left, against)) return undefined;
    for (const next of left.limit.remedies) {
      const fix = this.follow(next, left, edits, depth + 1);
      if (fix) return fix;
    }
    return undefined;
  }

  /** The queue with the nearest name in which the job runs or, failing that, at least meets a later problem. */
  anotherQueue(): Edit[] | undefined {
    const { stage, application, spark } = this.scenario;
    const asked = application.effectiveProperties(spark.defaults)['spark.yarn.queue'] ?? 'default';
    const leaves = [...(stage.checked.resolved?.queues.values() ?? [])].filter(({ isLeaf }) => isLeaf);
    const paths = new Map(leaves.map(({ path, name }) => [asked.includes('.') ? path : name, path]));
    const closest = paths.get(nearest(asked, paths.keys()) ?? '');
    const candidates = [...new Set([closest ?? [], leaves.map(({ path }) => path)].flat())].slice(0, MOST_QUEUES_TRIED);
    const tried = candidates.map((path) => {
      const edits = [inJob('spark.yarn.queue', path)];
      return { edits, after: this.tryOut(edits) };
    });
    const helpful = tried.filter(({ after }) => after?.queue && !this.remaining(after));
    return (
      helpful.find(({ after }) => after!.outcome === Outcome.RUNS) ?? helpful.find(({ after }) => this.isNoWorse(after!))
    )?.edits;
  }

  /** Finds the first step of the dial at which the limit no longer binds, or past which the change is unusable. */
  private turn({ from, to, at }: Dial, against: Obstacle, soFar: Edit[]): Edit[] | undefined {
    const isFarEnough = (value: number) => {
      const step = at(value);
      const after = step && this.tryOut(merged(soFar, step));
      const left = after && this.remaining(after);
      return !left || (step[0].target !== 'sparkProperties' && !sameLimit(left, against));
    };
    if (to <= from || !isFarEnough(to)) return undefined;
    let [tight, loose] = [from, to];
    while (loose - tight > 1) {
      const middle = Math.floor((tight + loose) / 2);
      if (isFarEnough(middle)) loose = middle;
      else tight = middle;
    }
    return at(loose);
  }

  /** Undefined where the ResourceManager would refuse the changed layout. */
  private tryOut(edits: Edit[]): Prediction | undefined {
    const scenario = edited(this.scenario, edits);
    const after = scenario.stage.checked.resolved && predict(scenario);
    return after?.outcome === Outcome.UNKNOWN ? undefined : after;
  }

  private remaining({ obstacles }: Prediction): Obstacle | undefined {
    const { id } = this.obstacle;
    const unwanted = SHORTAGES.includes(id) ? SHORTAGES.slice(0, SHORTAGES.indexOf(id) + 1) : [id];
    return obstacles.find((each) => unwanted.includes(each.id));
  }

  /** A fix may uncover a shortage, or what a refused placement hid. It may not cause a new refusal. */
  private isNoWorse(after: Prediction): boolean {
    const known = [...SHORTAGES, ...this.before.obstacles.map(({ id }) => id)];
    return after.obstacles.every(({ id }) => known.includes(id)) || (!this.before.queue && !!after.queue);
  }
}

const sameLimit = (a: Obstacle, b: Obstacle) =>
  a.id === b.id && a.limit?.id === b.limit?.id && a.limit?.queue === b.limit?.queue;

const merged = (earlier: Edit[], later: Edit[]) => [
  ...new Map([...earlier, ...later].map((edit) => [`${edit.target} ${edit.key}`, edit])).values(),
];

function fixOf(scenario: Scenario, edits: Edit[]): ForecastFix {
  const text = edits.map((edit) => describeEdit(scenario, edit)).join(', and ');
  const targets = (['sparkProperties', 'schedulerProperties', 'yarnSite'] as const)
    .map((target) => [target, propertiesIn(edits, target)] as const)
    .filter(([, properties]) => Object.keys(properties).length > 0);
  const nodes = nodesIn(edits);
  return {
    description: `${text[0].toUpperCase()}${text.slice(1)}.`,
    ...Object.fromEntries(targets),
    ...(nodes && { nodes }),
  };
}

function describeEdit({ stage }: Scenario, edit: Edit): string {
  if (edit.target === 'nodes') return describeNodes(stage.checked.resolved!.nodes, edit.nodes);
  const { target, key } = edit;
  const value = /^\S+$/.test(edit.value) ? edit.value : `"${edit.value}"`;
  if (target === 'yarnSite') return `set ${key} to ${value} in yarn-site`;
  if (target === 'sparkProperties') {
    const { prop, flag = key } = settingName(key);
    return `set ${prop ? `${prop} (${flag})` : key} to ${value}`;
  }
  if (stage.layout.kind === 'capacity') return `set ${key} to ${value}`;
  const dot = key.lastIndexOf('.');
  return `set ${key.slice(dot + 1)} of ${key.slice(0, dot).replace(/^user\./, 'the user ')} to ${value}`;
}

/** Remedies keep the order of the nodes, and add new kinds at the end. */
function describeNodes(before: readonly NodeSet[], after: NodeSet[]): string {
  const added = after.flatMap((set, index) => {
    const count = set.count - (before[index]?.count ?? 0);
    const kind = `of ${set.memory} and ${set.vcores} vcores${inLabel(set.label ?? '')}`;
    return count > 0 ? [`${count} node${count === 1 ? '' : 's'} ${kind}`] : [];
  });
  return `add ${added.join(' and ')}`;
}
