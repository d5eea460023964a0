import { TerraformStack, Testing } from 'cdktf';
import { synthesize } from './synthesis';
import { Size, SparkDefaults, SparkVersion, YarnCluster, YarnClusterProps } from '../../src';

function publishedPorts(props: YarnClusterProps): object[] {
  const stack = new TerraformStack(Testing.app(), 'dev');
  new YarnCluster(stack, 'Cluster', props);
  const containers = JSON.parse(Testing.synth(stack, true)).resource.docker_container;
  return Object.values<{ ports?: object[] }>(containers).flatMap(({ ports = [] }) => ports);
}

test('the server adds one port, on loopback', () => {
  const [without, withServer] = [{}, { sparkConnect: { port: 15002 } }].map(publishedPorts);
  expect(withServer).toHaveLength(without.length + 1);
  expect(withServer).toContainEqual({ internal: 15002, external: 15002, ip: '127.0.0.1' });
});

test.each([
  [{ sparkConnect: { queueName: 'absent' } }, /absent/],
  [{ sparkConnect: { executorMemory: Size.gibibytes(64) } }, /executorMemory/],
  [{ sparkConnect: { port: 70000 } }, /port/],
  [{ sparkConnect: {}, image: { sparkVersion: SparkVersion.V3_5 } }, /ships no Connect server/],
])('a server that could not run is refused at synthesis: %j', (props, message) => {
  expect(() => publishedPorts(props)).toThrow(message);
});

test('a new user restarts neither the server nor a daemon, and a new setting restarts the server', () => {
  const servicesOf = (props: YarnClusterProps) => {
    const { containers, specText } = synthesize(
      (stack) => new YarnCluster(stack, 'Cluster', { sparkConnect: {}, kerberos: {}, ...props }),
    );
    const services = Object.values(containers).filter(({ provisioner }) => !provisioner);
    // The server would be replaced together with any task whose id it holds.
    expect(specText('spark-connect')).not.toContain('Ready');
    return services;
  };
  expect(servicesOf({ users: { ada: { groups: ['analysts'] } } })).toEqual(servicesOf({}));
  expect(servicesOf({ sparkDefaults: new SparkDefaults({ executorCores: 2 }) })).not.toEqual(servicesOf({}));
});
