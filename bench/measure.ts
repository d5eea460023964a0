import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const ROOT = path.join(__dirname, '..');
export const WORD_COUNT = path.join(ROOT, 'examples/word-count/wordcount.py');
export const HEAVY_JOB = path.join(__dirname, 'heavy.py');
export const JOB_FLAGS = '--master yarn --deploy-mode cluster --num-executors 2 --executor-memory 512m'.split(' ');
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'spark-yarn-bench-'));

/** Runs a command, and throws if it fails: a failure has no time. */
export function run([program, ...args]: string[], cwd = scratch): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 });
}

export async function seconds(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

/** The samples of each measure, by who was measured. */
export class Samples {
  private readonly values = new Map<string, number[]>();

  public add(measure: string, who: string, value: number): void {
    const key = `${measure}.${who}`;
    this.values.set(
      key,
      [...(this.values.get(key) ?? []), value].sort((a, b) => a - b),
    );
    console.error(`${key} ${value.toFixed(2)}`);
  }

  public async time(measure: string, who: string, action: () => unknown): Promise<void> {
    this.add(measure, who, await seconds(action));
  }

  public has(key: string): boolean {
    return this.values.has(key);
  }

  public median(key: string): number {
    const sorted = this.values.get(key)!;
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  }

  /** The median, with the least and the greatest. */
  public describe(key: string): string {
    const sorted = this.values.get(key)!;
    const shown = (value: number) => value.toPrecision(value >= 1000 ? 4 : 3);
    return shown(this.median(key)) + (sorted.length > 1 ? ` (${shown(sorted[0])} to ${shown(sorted.at(-1)!)})` : '');
  }
}

/** After a job, the nodes still aggregate its logs. */
const SETTLING_SECONDS = 8;
const IDLE_SECONDS = 10;
// Proportional set size counts a page that processes share only once. The clock ticks 100 times a second.
const USAGE = `for p in $(pgrep 'java|node'); do echo $(grep ^Pss: /proc/$p/smaps_rollup) $(cut -d' ' -f14,15 /proc/$p/stat); done`;

/** What the daemons in these containers use while nothing is asked of them. */
export async function measureIdle(samples: Samples, who: string, containers: string[]): Promise<void> {
  const usage = () => {
    const lines = containers.flatMap((id) =>
      run(['docker', 'exec', id, 'sh', '-c', USAGE]).split('\n').filter(Boolean),
    );
    const columns = lines.map((line) => line.split(' ').map(Number));
    const total = (column: number) => columns.reduce((sum, row) => sum + row[column], 0);
    return { mebibytes: total(1) / 1024, ticks: total(3) + total(4), at: performance.now() / 1000 };
  };
  await sleep(SETTLING_SECONDS * 1000);
  const before = usage();
  await sleep(IDLE_SECONDS * 1000);
  const after = usage();
  samples.add('idleMemory', who, after.mebibytes);
  samples.add('idleCpu', who, (after.ticks - before.ticks) / (after.at - before.at));
}
