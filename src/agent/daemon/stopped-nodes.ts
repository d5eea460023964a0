import * as fs from 'node:fs';
import { stoppedHosts } from './status';
import { Supervisor } from './supervisor';
import { Properties } from '../../protocol/cluster-info';
import { sleep } from '../waiting';

const PROCESSORS = 'yarn.resourcemanager.application-master-service.processors';
const LOOK_EVERY_MS = 4000;

/** The ResourceManager's settings, with the image's class that expires stopped nodes. An older prebuilt image has none. */
export function withStoppedNodes(properties: Properties): Properties {
  if (!fs.existsSync('/opt/hadoop/share/sparkyarn/StoppedNodes.class')) return properties;
  return { ...properties, [PROCESSORS]: [properties[PROCESSORS] ?? [], 'sparkyarn.StoppedNodes'].flat().join(',') };
}

/** Keeps telling that class which containers have stopped. One that is only being restarted misses a single look. */
export async function reportStoppedNodes(supervisor: Supervisor): Promise<never> {
  for (let earlier: string[] = []; ; await sleep(LOOK_EVERY_MS)) {
    const stopped = await stoppedHosts();
    supervisor.process?.tell(stopped.filter((host) => earlier.includes(host)).join(' '));
    earlier = stopped;
  }
}
