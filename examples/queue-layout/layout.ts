// #region layout
import { Acl, Capacity, CapacityScheduler, Duration, OrderingPolicy, Size } from 'cdktf-spark-yarn';

export const scheduler = new CapacityScheduler({
  maximumAmResourcePercent: 0.2,
  preemption: {},
  root: { submitAcl: Acl.nobody(), administerAcl: Acl.of({ groups: ['ops'] }) },
});

const etl = scheduler.addQueue('etl', { capacity: Capacity.percent(70), submitAcl: Acl.of({ groups: ['data'] }) });
etl.addQueue('nightly', { capacity: Capacity.percent(60), userLimitFactor: 2.4 });
etl.addQueue('streaming', { capacity: Capacity.percent(40), userLimitFactor: 3.6, disablePreemption: true });

const adhoc = scheduler.addQueue('adhoc', {
  capacity: Capacity.percent(30),
  maximumCapacity: Capacity.percent(50),
  userLimitFactor: 1.7,
  orderingPolicy: OrderingPolicy.FAIR,
  maximumAllocation: { memory: Size.gibibytes(8) },
  maximumApplicationLifetime: Duration.hours(4),
  submitAcl: Acl.everyone(),
});
scheduler.addQueueMapping({ group: 'analysts', queue: adhoc.path });
// #endregion
