import { join } from 'node:path';
import { Capacity, CapacityScheduler } from 'cdktf-spark-yarn';

// #region imported
export const scheduler = CapacityScheduler.fromFile(join(__dirname, 'capacity-scheduler.xml'));
scheduler.findQueue('adhoc').configure({ capacity: Capacity.percent(20) });
scheduler.addQueue('ml', { capacity: Capacity.percent(10), maximumCapacity: Capacity.percent(10) });
// #endregion
