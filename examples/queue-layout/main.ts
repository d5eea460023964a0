// Checks the layout against production's nodes, and prints the file to ship. It needs no Docker.
import { scheduler } from './layout';
import { LayoutFormat, Size } from 'cdktf-spark-yarn';

// #region check
const report = scheduler.check({
  nodes: [{ count: 10, memory: Size.gibibytes(64), vcores: 16 }],
  yarnSite: { 'yarn.scheduler.maximum-allocation-mb': '65536' },
  hadoopVersion: '3.4',
});
for (const problem of [...report.errors, ...report.warnings]) console.error(problem.queue, problem.message);
if (report.valid) process.stdout.write(scheduler.render(LayoutFormat.XML));
else process.exitCode = 1;
// #endregion
