// #region fair
import { Capacity, Duration, FairPlacementPolicy, FairScheduler, Size } from 'cdktf-spark-yarn';

export const scheduler = new FairScheduler({ userMaxAppsDefault: 5 });

scheduler.addQueue('etl', {
  weight: 3,
  minResources: { memory: Size.gibibytes(64), vcores: 16 },
  minSharePreemptionTimeout: Duration.minutes(1),
});
const adhoc = scheduler.addQueue('adhoc', { maxResources: Capacity.percent(50) });

scheduler.addPlacementRule({ policy: FairPlacementPolicy.SPECIFIED, create: false });
scheduler.addPlacementRule({ policy: FairPlacementPolicy.DEFAULT, queue: adhoc.path });
// #endregion
