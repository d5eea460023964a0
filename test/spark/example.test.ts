import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defaults, report, rollup } from '../../examples/spark-submit/applications';

test('the manual shows the command that the typed example gives', () => {
  expect(readFileSync(join(__dirname, '../../docs/spark-submit.md'), 'utf8')).toContain(rollup.submitCommand);
});

test('the pasted example is brought up to date', () => {
  expect(report).toMatchObject({
    user: 'reports',
    deployMode: 'cluster',
    properties: { 'spark.yarn.queue': 'adhoc', 'spark.executor.memoryOverhead': '2048m' },
    localFiles: ['/srv/reports/report.py', '/srv/reports/env.tar.gz'],
  });
  expect(report.warnings).toHaveLength(2);
});

test("the example's defaults work locally", () => {
  expect(defaults.localProperties).toEqual({
    'spark.master': 'yarn',
    'spark.executor.memory': '4g',
    'spark.executor.extraJavaOptions': '-Duser.timezone=UTC',
    'spark.sql.shuffle.partitions': '4',
  });
});
