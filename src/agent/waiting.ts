import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

export const forever = () => new Promise<never>(() => {});

const TICK_MS = 2000;
let [awakeMs, lastTick] = [0, performance.now()];
let ticker: NodeJS.Timeout | undefined;

/** A clock in milliseconds that all but stands still while the container is paused, so that no wait runs out then. */
export function awakeTime(): number {
  ticker ??= setInterval(awakeTime, TICK_MS).unref();
  const now = performance.now();
  awakeMs += Math.min(now - lastTick, 2 * TICK_MS);
  lastTick = now;
  return awakeMs;
}

/** Asks until the answer is yes. False means that the time ran out. */
export async function until(question: () => Promise<unknown>, timeoutMs = Infinity, pauseMs = 50): Promise<boolean> {
  const deadline = timeoutMs === Infinity ? undefined : awakeTime() + timeoutMs;
  while (!(await question())) {
    if (deadline !== undefined && awakeTime() > deadline) return false;
    await sleep(pauseMs);
  }
  return true;
}
