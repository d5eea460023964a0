import { TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { synthesize } from './synthesis';
import { HdfsFile, YarnCluster } from '../../src';

/** A cluster at this path, with a file beside it. */
function clusterAt(path: string, movedFrom?: string, more?: (stack: TerraformStack) => unknown) {
  const { json } = synthesize((stack) => {
    const ids = path.split('/');
    const scope = ids.slice(0, -1).reduce<Construct>((parent, id) => new Construct(parent, id), stack);
    const cluster = new YarnCluster(scope, ids.at(-1)!, { movedFrom, kerberos: {}, sparkConnect: {} });
    new HdfsFile(scope, 'Input', { cluster, path: '/in', content: '' });
    more?.(stack);
  });
  const addresses = Object.entries<object>(json.resource).flatMap(([type, named]) =>
    Object.keys(named).map((name) => `${type}.${name}`),
  );
  return { addresses: addresses.sort(), moved: json.moved as { from: string; to: string }[] };
}

test.each([
  ['Cluster', 'Dev'],
  ['Cluster', 'Platform/Cluster'],
  ['Cluster', 'Platform/Dev'],
  ['Platform/Cluster', 'Cluster'],
  ['Data/Cluster', 'Team/Data/Cluster'],
  ['Default', 'my cluster'],
  ['my cluster', 'Platform/Default'],
])('from %s to %s, every resource has its place', (before, after) => {
  const { addresses, moved } = clusterAt(after, before);
  const arrived = clusterAt(before).addresses.map(
    (address) => moved.find(({ from }) => from === address)?.to ?? address,
  );
  expect(arrived.sort()).toEqual(addresses);
});

test('a path that is no path, is the present one, or is still in use is refused', () => {
  expect(() => clusterAt('Dev', '/Cluster')).toThrow('Give the earlier path below the stack');
  expect(() => clusterAt('Dev', 'Dev')).toThrow('That is its path now.');
  expect(() => clusterAt('Dev', 'Cluster', (stack) => new YarnCluster(stack, 'Cluster'))).toThrow(
    'the stack still declares',
  );
});
