import { SparkCode } from 'cdktf-spark-yarn';
import { TestCluster } from 'cdktf-spark-yarn/testing';

jest.setTimeout(15 * 60_000); // the first run builds the image

let cluster: TestCluster;
beforeAll(async () => (cluster = await TestCluster.start()));
afterAll(() => cluster?.stop());

test('counts words', async () => {
  await cluster.hdfs.write('in.txt', 'to be or not to be');
  const job = await cluster.submit({
    code: SparkCode.fromPythonFile(`${__dirname}/count_words.py`),
    arguments: ['in.txt', 'out'],
  });
  expect(job.diagnosis).toBeUndefined();
  expect(await cluster.hdfs.read('out')).toBe('be,2\nnot,1\nor,1\nto,2\n');
});
