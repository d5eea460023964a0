import { TestCluster } from 'cdktf-spark-yarn/testing';

export default async function setUp(): Promise<void> {
  const cluster = await TestCluster.start({}, { keepWarm: process.env.CI ? undefined : 'jobs' });
  cluster.share();
}
