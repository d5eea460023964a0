import * as fs from 'node:fs';
import Table from 'cli-table3';
import { program } from 'commander';
import { Samples, scratch } from './measure';
import * as minicluster from './minicluster';
import * as ours from './ours';
import * as startUp from './start-up';
import * as stock from './stock';

/** Each row: its title, our measure, what it is compared with, and the most that their ratio may be. */
const ROWS: [string, string, string, number][] = [
  ['Nothing to ready (s)', 'ready.ours', 'ready.stock', 0.4],
  ['Nothing to ready (s)', 'ready.ours', 'ready.minicluster', 1],
  ['Nothing to first result (s)', 'firstResult.ours', 'firstResult.stock', 0.4],
  ['Next job (s)', 'nextJob.ours', 'nextJob.stock', 0.33],
  ['Queue edit (s)', 'queueEdit.ours', 'ready.ours', 0.5],
  ['Destroy (s)', 'destroy.ours', 'ready.ours', 0.5],
  ['CPU-bound job (s)', 'heavyJob.ours', 'heavyJob.stock', 1.1],
  ['Idle memory (MiB)', 'idleMemory.ours', 'idleMemory.stock', 1],
  ['Synthesis (s)', 'synthesis.ours', 'synthesis.oneContainer', 1.5],
  ['explain (s)', 'explain.ours', 'explain.node', 4],
  ['Synthesis and plan, 10 nodes (s)', 'plan.nodes10', 'plan.nodes2', 5],
  ['Synthesis and plan, 50 jobs (s)', 'plan.jobs50', 'plan.jobs5', 10],
];

function report(samples: Samples): string {
  const head = ['Median (least to greatest)', 'Ours', 'Compared with', '', 'Ratio', 'Target'];
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const [title, own, other, most] of ROWS.filter(([, key]) => samples.has(key))) {
    const ratio = samples.median(own) / samples.median(other);
    const verdict = `${most} ${ratio <= most ? 'met' : 'MISSED'}`;
    table.push([title, samples.describe(own), other, samples.describe(other), ratio.toFixed(2), verdict]);
  }
  const verdict = `under 5 ${samples.median('idleCpu.ours') < 5 ? 'met' : 'MISSED'}`;
  table.push([
    'Idle CPU (% of a core)',
    samples.describe('idleCpu.ours'),
    'idleCpu.stock',
    samples.describe('idleCpu.stock'),
    '',
    verdict,
  ]);
  return table.toString();
}

function headline(samples: Samples): object {
  const medians = (measure: string, ...others: string[]) => [
    measure,
    Object.fromEntries(
      ['ours', 'stock', ...others].map((who) => [who, +samples.median(`${measure}.${who}`).toFixed(2)]),
    ),
  ];
  return Object.fromEntries([medians('ready', 'minicluster'), medians('firstResult'), medians('nextJob')]);
}

async function main({ rounds, heavy, json }: { rounds: number; heavy: boolean; json?: boolean }): Promise<void> {
  const samples = new Samples();
  try {
    stock.prepare(ours.prepare());
    minicluster.prepare();
    startUp.prepare();
    for (let round = 1; round <= rounds; round++) {
      // The CPU-bound job takes a minute on each side, so it runs in the last round only.
      await ours.measureOurs(samples, heavy && round === rounds);
      await stock.measureStock(samples, heavy && round === rounds);
      await minicluster.measureMinicluster(samples);
      await ours.measureScaling(samples);
      await startUp.measureStartUp(samples);
    }
  } catch (error) {
    await Promise.allSettled([ours.destroy, stock.down].map(async (remove) => remove()));
    throw error;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  console.log(report(samples));
  if (json) console.log(JSON.stringify(headline(samples)));
}

program
  .option('--rounds <count>', 'how often to measure each', Number, 3)
  .option('--no-heavy', 'leave out the CPU-bound job')
  .option('--json', 'print the headline as JSON last');
void main(program.parse().opts());
