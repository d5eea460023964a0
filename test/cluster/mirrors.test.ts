import { synthesize } from './synthesis';
import { Mirrors, SparkCode, SparkJob, YarnCluster } from '../../src';

const withMirrors = (mirrors: Mirrors) =>
  synthesize((stack) => {
    const cluster = new YarnCluster(stack, 'Cluster', { image: { mirrors }, sparkConnect: {} });
    new SparkJob(stack, 'Job', { cluster, code: SparkCode.fromPythonFile('hdfs:///job.py') });
  });

test("of all the containers, only the relay's has the Maven mirror's credentials", () => {
  const { containers, spec } = withMirrors({ maven: 'https://ann:hunter2@mirror.example/maven' });
  const holders = Object.values(containers).filter((each) => JSON.stringify(each).includes('hunter2'));
  expect(holders.map(({ hostname }) => hostname)).toEqual(['cluster-maven-mirror']);
  expect(spec('ready').cluster.mavenMirror).toBe('http://cluster-maven-mirror:8081/');
});

test('a cluster without a Maven mirror has no relay', () => {
  expect(withMirrors({ pip: 'https://mirror.example/pypi' }).text).not.toContain('maven-mirror');
});

test.each([
  'https://ann:hun/ter2@mirror.example',
  'https://ann:hun#t@r2@mirror.example',
  'ann:hun/ter2@mirror.example',
])('%s is refused without its credentials', (maven) => {
  expect(() => withMirrors({ maven })).toThrow(/mirrors.maven is "(https:\/\/)?mirror.example"\. .*percent-encode/);
});
