import { IDENTITY } from '../../client/state';
import { Configuration } from '../../client/terraform';

const TITLES = new Map([
  ...['Identity', 'Network', 'SharedVolume', 'ConfigurationVolume'].map((id) => [id, 'Network and volumes'] as const),
  ...Object.entries({ Hdfs: 'HDFS', History: 'History servers', WebProxy: 'Web proxy', Ready: 'Readiness' }),
  ['SparkConnect', 'Spark Connect'],
]);

/** Gives the part that each resource belongs to, such as `HDFS`, or a job's construct id. */
export function partNamer({ resource = {} }: Configuration): (address: string) => string {
  const paths = new Map<string, string>();
  for (const [type, resources] of Object.entries(resource)) {
    for (const [name, body] of Object.entries(resources)) {
      const path = (body['//'] as { metadata?: { path?: string } } | undefined)?.metadata?.path;
      if (path) paths.set(`${type}.${name}`, path.replace(/^[^/]*\//, '').replace(/\/(Resource|Default)\b/g, ''));
    }
  }
  const clusters = [...paths]
    .filter(([address]) => IDENTITY.test(address))
    .map(([, path]) => path.replace(/Identity$/, ''));

  return (address) => {
    // What is being removed is no longer in the configuration.
    const path = paths.get(address) ?? address.replace(/^[^.]*\.|_[\dA-F]{8}$/g, '').replaceAll('_', '/');
    const cluster = clusters.find((prefix) => path.startsWith(prefix));
    if (cluster === undefined) return path.replace(/\/(Result|Run)$/, '');
    const [part] = path.slice(cluster.length).split('/');
    return (clusters.length > 1 ? cluster : '') + (TITLES.get(part) ?? part);
  };
}
