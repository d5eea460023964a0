// Runs a word count, a SQL table and MapReduce on every offered pair of versions, across both tools and two providers.
import assert from 'node:assert/strict';
import * as path from 'node:path';
import { TerraformOutput, TerraformStack } from 'cdktf';
import { HadoopVersion, Size, SparkCode, SparkJob, SparkVersion, YarnCluster } from '../../src';
import { TestCluster, TestStack } from '../../src/testing';

const [mirrors, filter = ''] = process.argv.slice(2);
const TOOLS = ['3.9.0', '4.2.0'].flatMap((provider) =>
  ['terraform', 'tofu'].map((terraform) => ({ terraform, provider })),
);
const PAIRS = Object.values(HadoopVersion).flatMap((hadoopVersion) =>
  Object.values(SparkVersion).map((sparkVersion) => ({ hadoopVersion, sparkVersion })),
);

const withoutFrames = (log: string) => log.replace(/^\tat .*\n/gm, '').slice(-3000);

async function check(image: (typeof PAIRS)[number], { terraform, provider }: (typeof TOOLS)[number]): Promise<void> {
  const declare = (scope: TerraformStack) => {
    const cluster = new YarnCluster(scope, 'Cluster', { image });
    const code = SparkCode.fromPythonFile(path.join(__dirname, '../../examples/word-count/wordcount.py'));
    const job = new SparkJob(scope, 'WordCount', { cluster, code, executorMemory: Size.mebibytes(512) });
    new TerraformOutput(scope, 'counts', { value: job.output });
  };
  const environment = { TF_CLI_CONFIG_FILE: path.join(mirrors, `${provider}.tfrc`) };
  const stack = await TestStack.start(declare, { terraform, environment });
  try {
    const cluster = TestCluster.of(stack);
    assert.match((await stack.terraform(['version'])).output, new RegExp(`docker v${provider}`));
    assert.match(stack.lastApply!.output, new RegExp(`Hadoop ${image.hadoopVersion}, Spark ${image.sparkVersion},`));
    assert.equal((await stack.outputs()).counts, 'hello 2\nspark 2\non 1\ntutorial 1\nworld 1\nyarn 1\n');

    const sql = 'create table t using parquet as select id from range(100); select sum(id) from t';
    const table = await cluster.exec(['spark-sql', '--num-executors', '1', '-e', sql]);
    assert.match(table.stdout, /^4950$/m, withoutFrames(table.stderr));
    const copy = await cluster.exec(['hadoop', 'distcp', '-m', '1', '/user/hive/warehouse/t', '/tmp/copy']);
    assert.ok(await cluster.hdfs.exists('/tmp/copy/_SUCCESS'), withoutFrames(copy.stderr));

    assert.deepEqual((await stack.plan()).changes, {});
    // Providers 3 and 4 bring a stopped container back in different ways.
    await cluster.stopNode('workers-2');
    assert.match((await stack.apply()).output, /The cluster is ready\.[^]*Apply complete/);
    assert.deepEqual(
      (await cluster.nodes()).map(({ state }) => state),
      ['RUNNING', 'RUNNING'],
    );
    assert.equal((await stack.destroy()).status, 0);
  } finally {
    await stack.stop();
  }
}

async function main(): Promise<void> {
  for (const [index, image] of PAIRS.entries()) {
    const tools = TOOLS[(index + 2) % TOOLS.length];
    const title = `Hadoop ${image.hadoopVersion}, Spark ${image.sparkVersion}, ${tools.terraform}, provider ${tools.provider}`;
    if (!title.includes(filter)) continue;
    await check(image, tools).then(
      () => console.log(`passed: ${title}`),
      (error: Error) => ((process.exitCode = 1), console.log(`FAILED: ${title}\n${error.message}`)),
    );
  }
}

void main();
