import * as http from 'node:http';
import * as path from 'node:path';
import { TerraformStack } from 'cdktf';
import { idOf, pythonWith, remainsOf, ROOT, SMALL_FLAGS, WORD_COUNT } from './host';
import { addOrchestrator } from '../../examples/from-the-host/own-container';
import { SparkConnectOptions, YarnCluster } from '../../src';
import { docker } from '../../src/client/docker';
import { complete } from '../../src/client/program';
import { TestCluster, TestStack } from '../../src/testing';

jest.setTimeout(15 * 60_000);

let stack: TestStack;
let cluster: TestCluster;

const declare = (sparkConnect: SparkConnectOptions) => (scope: TerraformStack) => {
  const declared = new YarnCluster(scope, 'Cluster', { sparkConnect, users: { airflow: {} } });
  addOrchestrator(scope, declared, declared.imageName);
};

beforeAll(async () => {
  stack = await TestStack.start(declare({ maxExecutors: 1 }));
  cluster = TestCluster.of(stack);
});
afterAll(() => stack?.stop());

test('pytest on the host runs its queries on YARN, through the real PySpark client', async () => {
  const python = pythonWith('connect', ['pyspark-client==4.1.3', 'pytest']);
  const file = path.join(ROOT, 'examples', 'from-the-host', 'test_totals.py');
  const environment = { SPARK_REMOTE: cluster.connectUrl };
  const { stdout } = await complete([python, '-m', 'pytest', '-q', '-p', 'no:cacheprovider', file], { environment });
  expect(stdout).toMatch(/^2 passed/m);
  expect(await cluster.applications()).toMatchObject([{ name: 'Spark Connect', state: 'RUNNING' }]);
  expect(await cluster.hdfs.exists('/tmp/sales/_SUCCESS')).toBe(true);
  expect((await stack.outputs()).cluster_connect_url).toBe(cluster.connectUrl);
});

test('the server is published on loopback alone, and gives a browser no HTTP/1 answer', async () => {
  const address = cluster.connectUrl!.replace('sc://', '');
  expect(await docker('port', cluster.containerName('spark-connect'))).toMatch(/^15002\/tcp -> 127\.0\.0\.1:\d+$/);
  const answer = new Promise((resolve, reject) => {
    const headers = { 'content-type': 'application/grpc', origin: 'http://page.example' };
    const url = `http://${address}/spark.connect.SparkConnectService/Config`;
    http.request(url, { method: 'POST', headers }, resolve).on('error', reject).end();
  });
  await expect(answer).rejects.toThrow(/Parse Error|socket hang up|ECONNRESET/);
});

test("a team's own container submits a job with only the network and the configuration", async () => {
  const own = `${cluster.containerName('network')}-orchestrator`;
  await docker('cp', WORD_COUNT, `${own}:/tmp/wordcount.py`);
  expect(await docker('exec', own, 'spark-submit', ...SMALL_FLAGS, '/tmp/wordcount.py')).toContain('hello 2');
  expect((await cluster.applications()).at(-1)).toMatchObject({ name: 'WordCount', user: 'airflow' });
});

test('a server that cannot start fails the apply with its cause', async () => {
  const { status, output } = await stack.apply(declare({ sparkProperties: { 'spark.serializer': 'no.Such' } }));
  expect(status).toBe(1);
  expect(output).toMatch(/Cause: .*no\.Such/);
  expect((await cluster.applications()).filter(({ state }) => state === 'RUNNING')).toEqual([]);
});

test('stopping the stack removes the own container too', async () => {
  await stack.stop();
  expect(remainsOf(idOf(cluster))).toEqual([]);
});
