import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

export const forever = () => new Promise<never>(() => {});

/** Asks until the answer is yes. False means that the time ran out. */
export async function until(question: () => Promise<unknown>, timeoutMs = Infinity, pauseMs = 50): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!(await question())) {
    if (performance.now() > deadline) return false;
    await sleep(pauseMs);
  }
  return true;
}
