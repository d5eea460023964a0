import { TestCluster } from 'cdktf-spark-yarn/testing';

const cluster = TestCluster.shared();

test('counts words with one executor', async () => {
  await cluster.hdfs.write('one/in.txt', 'spark on yarn on docker');
  const job = await cluster.submit(['--num-executors', '1', `${__dirname}/count_words.py`, 'one/in.txt', 'one/out']);
  expect(job.containers.map(({ memoryMb }) => memoryMb)).toEqual([1024, 2048]);
  expect(await cluster.hdfs.read('one/out')).toContain('on,2');
}, 300_000);
