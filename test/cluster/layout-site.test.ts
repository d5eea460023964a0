import { localFile, synthesize } from './synthesis';
import { CapacityScheduler, SparkCode, SparkJob, YarnCluster, YarnClusterProps } from '../../src';

function synthesizeWith(yarnSite: Record<string, string>, capacity = '100', props: YarnClusterProps = {}) {
  const scheduler = new CapacityScheduler({ yarnSite, waive: ['single-am'] });
  scheduler.addQueue('default', { properties: { capacity } });
  return synthesize((stack) => {
    const cluster = new YarnCluster(stack, 'Cluster', { scheduler, ...props });
    new SparkJob(stack, 'Job', { cluster, code: SparkCode.fromPythonFile(localFile('job.py')), numExecutors: 1 });
  });
}

test.each([
  ['yarn.node-labels.exclusive-enforced-partitions', 'gpu'],
  ['yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation', 'true'],
  ['yarn.resourcemanager.node-labels.am.default-node-label-expression', ''],
])('the ResourceManager gets %s, which forecasts read', (key, value) => {
  expect(synthesizeWith({ [key]: value }).spec('queues').setup.yarnSite).toMatchObject({ [key]: value });
});

test('it gets the keys that the layout refers to, and no others', () => {
  const site = { 'share.etl': '${share.all}', 'share.all': '100', 'share.unused': '1' };
  const { yarnSite } = synthesizeWith(site, '${share.etl}').spec('queues').setup;
  expect(Object.keys(yarnSite).filter((key) => key.startsWith('share.'))).toEqual(['share.all', 'share.etl']);
});

test("the check takes such a key's value from where the ResourceManager does", () => {
  const hadoopProperties = { share: '60' };
  expect(() => synthesizeWith({ share: '100' }, '${share}', { hadoopProperties })).toThrow('must total 100, got 60');
});
