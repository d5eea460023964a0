import { Bound, Container, LeafQueue, Limit, tightest } from './model';
import { Nodes, timesFitting, Vacancy } from './nodes';
import { Environment } from '../queues/environment';
import { NONE, Resource } from '../queues/resource';

export interface Allocation {
  readonly min: number;
  readonly max: number;
  /** What holds the job to `min`. */
  readonly limit?: Limit;
}

/** Hands out one job's containers on an idle cluster. */
export class Allocator {
  private readonly nodes: Nodes;

  /** @param master has no size when the ApplicationMaster runs outside YARN */
  constructor(
    cluster: Environment,
    private readonly leaf: LeafQueue,
    private readonly master: Container,
    private readonly executor: Container,
  ) {
    this.nodes = new Nodes(cluster, leaf.countsVcores, leaf.honoursLabels);
  }

  /** How many ApplicationMasters start when many copies are submitted together. None means that the job is stuck. */
  masters(accounted: Container): Bound {
    const { nodes, leaf, master } = this;
    const admitted = leaf.admits(accounted);
    if (master.memoryMb === 0) return admitted;
    const onNodes = { count: nodes.slots(master, nodes.for(master)), limit: nodes.limit(master, this.executor) };
    const inQueue = leaf.grants(master, NONE, Math.min(onNodes.count, admitted.count + 1));
    return tightest(onNodes, inQueue.limit ? inQueue : onNodes, admitted);
  }

  executors(wanted: number): Allocation {
    const { nodes, leaf, master, executor } = this;
    const own = nodes.for(executor);
    const hosts = nodes.for(master).filter((set) => nodes.slots(master, [set]) > 0);
    const reservable = own.reduce((total, { count }) => total + count, 0);
    const most = Math.min(wanted, nodes.slots(executor, own)) + reservable;
    const inQueue = leaf.grants(executor, this.masterBeside(), most);
    const lendable = leaf.borrows && !executor.label ? nodes.lendable() : [];

    const outcomes = (hosts.length > 0 ? hosts : [undefined]).flatMap((host) => {
      const slots = nodes.slots(executor, own, host, master);
      const counts = inQueue.strandsReservations
        ? besideReservations(nodes.vacancies(executor, own, host, master), inQueue.count, wanted)
        : [Math.min(slots, inQueue.count)];
      const borrowed = nodes.slots(executor, lendable, host, master);
      return counts.map((count) => ({ count: Math.min(wanted, count + borrowed), fillsNodes: count === slots }));
    });
    outcomes.sort((a, b) => a.count - b.count);
    const [{ count: min, fillsNodes }] = outcomes;
    const limit = min === wanted ? undefined : fillsNodes ? nodes.limit(executor) : inQueue.limit;
    return { min, max: outcomes.at(-1)!.count, limit };
  }

  /** How many executors fit beside the ApplicationMaster in what the queue keeps while all others are busy. */
  guaranteedExecutors(): number {
    const { leaf, master, executor } = this;
    return timesFitting(executor, leaf.guarantee(executor.label, master), this.masterBeside(), leaf.countsVcores);
  }

  /** Each label is accounted for apart. */
  private masterBeside(): Resource {
    return !this.leaf.honoursLabels || this.master.label === this.executor.label ? this.master : NONE;
  }
}

/**
 * The fewest and the most containers where each reservation uses up one of those that the queue allows. Nodes take
 * turns, one container each, and a full node spends its turn on a reservation. The order within the last round is luck.
 */
function besideReservations(vacancies: Vacancy[], allowed: number, wanted: number): number[] {
  const nodesWith = (has: (vacancy: Vacancy) => boolean) =>
    vacancies.filter(has).reduce((sum, { nodes }) => sum + nodes, 0);
  let [granted, left] = [0, allowed];
  for (let round = 0; ; round++) {
    const granting = nodesWith(({ slots }) => slots > round);
    const reserving = nodesWith(({ slots, reserves }) => reserves && slots === round);
    if (granting === 0 || granting + reserving >= left) {
      const luckiest = granted + Math.min(granting, left);
      const slots = vacancies.reduce((sum, each) => sum + each.nodes * each.slots, 0);
      // YARN makes no more reservations than there are open requests, and trades them freely below the limit.
      return [granted + Math.min(granting, Math.max(left - reserving, 0)), wanted < allowed ? slots : luckiest];
    }
    granted += granting;
    left -= granting + reserving;
  }
}
