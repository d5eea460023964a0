import { Bound, Container, LeafQueue, Limit, tightest } from './model';
import { Nodes, timesFitting } from './nodes';
import { NodeSet } from '../queues/cluster';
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
    sets: readonly NodeSet[],
    private readonly leaf: LeafQueue,
    private readonly master: Container,
    private readonly executor: Container,
  ) {
    this.nodes = new Nodes(sets, leaf.countsVcores, leaf.honoursLabels);
  }

  /** How many ApplicationMasters start when many copies are submitted together. None means that the job is stuck. */
  masters(): Bound {
    const { nodes, leaf, master } = this;
    const admitted = leaf.admits(master);
    if (master.memoryMb === 0) return admitted;
    const onNodes = { count: nodes.slots(master, nodes.for(master)), limit: nodes.limit(master) };
    const inQueue = leaf.grants(master, NONE, Math.min(onNodes.count, admitted.count + 1));
    return tightest(onNodes, inQueue.limit ? inQueue : onNodes, admitted);
  }

  executors(wanted: number): Allocation {
    const { nodes, leaf, master, executor } = this;
    const own = nodes.for(executor);
    const hosts = nodes.for(master).filter((set) => nodes.slots(master, [set]) > 0);
    const slots = (hosts.length > 0 ? hosts : [undefined]).map((host) => nodes.slots(executor, own, host, master));
    const inQueue = leaf.grants(executor, this.masterBeside(), Math.min(wanted, Math.max(...slots)));

    const lendable = leaf.borrows && !executor.label ? nodes.lendable() : [];
    const counts = slots.map((onNodes, index) =>
      Math.min(wanted, Math.min(onNodes, inQueue.count) + nodes.slots(executor, lendable, hosts[index], master)),
    );
    const min = Math.min(...counts);
    const isQueueBound = inQueue.limit && inQueue.count < Math.min(...slots);
    const limit = min === wanted ? undefined : isQueueBound ? inQueue.limit : nodes.limit(executor);
    return { min, max: Math.max(...counts), limit };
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
