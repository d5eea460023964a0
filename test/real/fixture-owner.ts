import { idOf } from './host';
import { Size } from '../../src';
import { TestCluster } from '../../src/testing';

// A test process for fixture-cleanup.test.ts. It prints its cluster's id and how often the cluster has been used.
async function main(keepWarm?: string) {
  const nodeManagers = { workers: { memory: Size.gibibytes(2) } };
  const cluster = await TestCluster.start({ nodeManagers, history: { spark: false, mapReduce: false } }, { keepWarm });
  await cluster.hdfs.write(`visits/${process.pid}`, '');
  const visits = (await cluster.hdfs.list('visits')).length;
  console.log(JSON.stringify({ id: idOf(cluster), folder: cluster.stack.folder, visits }));
  if (keepWarm) await cluster.stop();
  else process.stdin.resume();
}

void main(process.argv[2]);
