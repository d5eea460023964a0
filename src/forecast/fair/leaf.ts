import { computeShares } from '../../queues/fair/shares';
import { ResolvedFair, ResolvedFairQueue } from '../../queues/fair/types';
import { componentMin, DIMENSIONS, eachDimension, fitsIn, multiply, NONE, Resource } from '../../queues/resource';
import { decimal } from '../../queues/wording';
import { lineageOf } from '../access';
import { Bound, Container, LeafQueue, Limit, Obstacle, tightest } from '../model';
import { describeSize, Nodes, timesFitting } from '../nodes';
import { dial, inLayout, Remedy } from '../remedies';

/** A leaf of the Fair Scheduler, while it is the only queue with applications. */
export class FairLeaf implements LeafQueue {
  readonly path: string;
  readonly countsVcores = true;
  readonly honoursLabels = false;
  readonly borrows = false;

  constructor(
    private readonly cluster: ResolvedFair,
    private readonly queue: ResolvedFairQueue,
    private readonly user: string,
  ) {
    this.path = queue.path;
  }

  refuses(container: Container): Obstacle | undefined {
    if (!DIMENSIONS.some((each) => this.queue.maximum[each] === 0 && container[each] > 0)) return undefined;
    const limit = this.maximumOf(this.queue, container);
    return { id: 'queue-empty', message: `No container can ever fit in ${limit.text}.`, remedies: [], limit };
  }

  admits(master: Container): Bound {
    const { cluster, queue, user } = this;
    const bound = (most: number, id: string, whose: string, key: string): Bound => ({
      count: Math.max(most, 0),
      limit: {
        id,
        queue: whose,
        text: `the maxRunningApps of ${whose} (${most})`,
        remedies: [[inLayout(`${key}.maxRunningApps`, 1)]],
      },
    });
    const ofUser = cluster.userMaxApps.get(user) ?? cluster.userMaxAppsDefault;
    return tightest(
      bound(ofUser, 'user-parallel-applications', user, `user.${user}`),
      ...lineageOf(queue).map(({ path, maxRunningApps }) => bound(maxRunningApps, 'parallel-applications', path, path)),
      this.masters(master, this.fairShare(queue)),
    );
  }

  grants(container: Container, used: Resource, most: number): Bound {
    const bounds = lineageOf(this.queue)
      .reverse()
      .map((queue) => ({
        count: timesFitting(container, queue.maximum, used, true),
        limit: this.maximumOf(queue, container),
      }));
    return tightest({ count: most }, ...bounds);
  }

  guarantee(_label: string, master: Container): Resource {
    const share = this.queue.steadyFairShare;
    // A `fair` parent shares out memory alone.
    return this.masters(master, share).count > 0 ? { ...share, vcores: share.vcores || Infinity } : NONE;
  }

  /** The instantaneous share: idle siblings get none. */
  private fairShare({ parent, weight, minimum, maximum }: ResolvedFairQueue): Resource {
    if (!parent) return this.cluster.total;
    const above = this.fairShare(parent);
    return eachDimension((each) =>
      each === 'vcores' && parent.policy !== 'drf'
        ? 0
        : computeShares([{ weight, minimum: minimum[each], maximum: maximum[each] }], above[each])[0],
    );
  }

  /** `FSLeafQueue.canRunAppAM`. Unlike the Capacity Scheduler, it makes no exception for the first application. */
  private masters(master: Container, share: Resource): Bound {
    const { cluster, queue } = this;
    if (Math.abs(queue.maxAmShare + 1) < 0.0001 || master.memoryMb === 0) return { count: Infinity };
    // Where the queue has no share of a resource, what is still free in the cluster stands in.
    const roomAfter = (started: number) =>
      eachDimension((each) => {
        const free = cluster.total[each] - started * master[each];
        return Math.ceil((share[each] || Math.min(free, queue.maximum[each])) * queue.maxAmShare);
      });
    let count = 0;
    while (fitsIn(multiply(master, count + 1), roomAfter(count))) count++;

    const isSet = (queue.declared?.maxAMShare ?? cluster.defaults.maxAMShare) !== undefined;
    const set = (value: number) => [inLayout(`${queue.path}.maxAMShare`, value)];
    const limit = {
      id: 'am-share',
      queue: queue.path,
      text: `the maxAMShare of ${queue.path} (${decimal(queue.maxAmShare)} of its fair share, which leaves ${describeSize(roomAfter(count), true)})`,
      remedies: [dial(Math.max(queue.maxAmShare, 0), 1, set, 100), set(-1)],
      assumed: isSet ? undefined : { queueMaxAMShareDefault: '0.5' },
    };
    return { count, limit };
  }

  private maximumOf(queue: ResolvedFairQueue, container: Container): Limit {
    const { total, nodes } = this.cluster;
    const maximum = componentMin(queue.maximum, total);
    const enoughFor = (memoryMb: number) => {
      const vcores = Math.floor(memoryMb / container.memoryMb) * container.vcores;
      return `${Math.max(memoryMb, maximum.memoryMb)} mb, ${Math.max(vcores + container.vcores, maximum.vcores)} vcores`;
    };
    const raise: Remedy = dial(0, 2 * Math.max(total.memoryMb, container.memoryMb), (memoryMb) => [
      inLayout(`${queue.path}.maxResources`, enoughFor(memoryMb)),
    ]);
    return {
      id: 'queue-maximum',
      queue: queue.path,
      text: `the maxResources of ${queue.path} (${describeSize(maximum, true)})`,
      remedies: [raise, ...new Nodes(nodes, true, false).limit(container).remedies],
    };
  }
}
