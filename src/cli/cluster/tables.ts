import Table from 'cli-table3';
import { Cluster } from '../../client/cluster';
import { ClusterAddress } from '../../client/state';

const EDGES = ['top', 'bottom', 'mid'].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
const NO_LINES = Object.fromEntries(
  [...EDGES, 'left', 'left-mid', 'right', 'right-mid', 'middle'].map((name) => [name, '']),
);

/** Columns with no lines between them, so that the rows can be searched and cut. */
export function table(rows: (string | number)[][]): string {
  const layout = new Table({ chars: NO_LINES, style: { border: [], 'padding-left': 2, 'padding-right': 0 } });
  layout.push(...rows);
  return layout.toString().replace(/ +$/gm, '');
}

export function addressRows(address: ClusterAddress): string[][] {
  const { webUrl, connectUrl, label } = address;
  const cluster = new Cluster(address);
  return [
    ['YARN', `${webUrl}/cluster`],
    ['HDFS', `${webUrl}/${label}-namenode:9870/`],
    ...(connectUrl ? [['Spark Connect', connectUrl]] : []),
    ['Network', cluster.containerName('network')],
    ['Configuration volume', cluster.containerName('conf')],
  ];
}
