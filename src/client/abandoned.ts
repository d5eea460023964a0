import { listAbandonedIds, listClusterIds, listContainers } from './docker';
import { Claim, readClaims } from './records';

export interface Verdict {
  readonly id: string;
  readonly isAbandoned: boolean;
  /** Whether a known state or test still has it, so that not even force removes it. */
  readonly isHeld: boolean;
  readonly reason: string;
  readonly stateFile?: string;
}

/** A cluster is abandoned only on evidence. In doubt, it stays. */
export function judge(id: string, claims: Claim[], isRunning: boolean, hasLapsed: boolean): Verdict {
  const claim = (standing: Claim['standing']) => claims.find((each) => each.id === id && each.standing === standing);
  const verdict = (isAbandoned: boolean, reason: string, isHeld = false) => ({ id, isAbandoned, isHeld, reason });
  const [held, dropped, moved] = [claim('held'), claim('dropped'), claim('moved')];
  if (hasLapsed || claim('orphaned')) return verdict(true, 'the test that started it is gone');
  if (held) return { ...verdict(false, `it belongs to ${held.stateFile}`, true), stateFile: held.stateFile };
  if (moved) return verdict(false, `its project may have moved from ${moved.stateFile}`);
  if (!dropped) return verdict(false, 'it was not started by spark-yarn on this machine');
  return isRunning
    ? verdict(false, `it is running, though ${dropped.stateFile} no longer holds it`)
    : verdict(true, `it is stopped, and ${dropped.stateFile} no longer holds it`);
}

export async function judgeClusters(): Promise<Verdict[]> {
  const [ids, containers, lapsed] = await Promise.all([listClusterIds(), listContainers(), listAbandonedIds()]);
  const claims = readClaims();
  const isRunning = (id: string) => containers.some((each) => each.cluster === id && each.isRunning);
  return ids.map((id) => judge(id, claims, isRunning(id), lapsed.includes(id)));
}
