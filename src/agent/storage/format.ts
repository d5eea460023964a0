import { randomInt, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { markSeeded } from './seeded';
import { Paths } from '../../protocol/paths';
import { run } from '../command';
import { writeSiteFiles } from '../files';
import { say } from '../output';

/** A formatted HDFS that holds Spark's archive, made by `prepare-hdfs` when the image was built. */
export const TEMPLATE = '/opt/spark-yarn/hdfs-template';

/** Makes a new file system. `data` appears whole or not at all, so that having it means having been formatted. */
export async function format(data: string, useTemplate: boolean): Promise<void> {
  say('Formatting HDFS.');
  // What earlier jobs and uploads wrote is gone, so they do not count as having run.
  fs.rmSync(Paths.jobs, { recursive: true, force: true });
  const draft = `${data}.formatting`;
  fs.rmSync(draft, { recursive: true, force: true });
  // An image that was built on ours may have other jars than the template has checksums for.
  const fits = async () => (await run(['spark-archive', 'fingerprint'])) === read(`${TEMPLATE}/fingerprint`);
  const isCopy = useTemplate && (await fits());
  if (isCopy) {
    await copyTemplate(draft);
  } else {
    writeSiteFiles(Paths.daemonConfiguration, { 'dfs.namenode.name.dir': `file://${draft}/namenode` });
    await run(['hdfs', '--config', Paths.daemonConfiguration, 'namenode', '-format', '-nonInteractive']);
  }
  fs.renameSync(draft, data);
  markSeeded(isCopy);
}

const read = (file: string) => fs.readFileSync(file, 'utf8');

async function copyTemplate(target: string): Promise<void> {
  const blockPool = `BP-${randomInt(2 ** 31)}-127.0.0.1-${Date.now()}`;
  const identity: Record<string, string> = {
    namespaceID: `${randomInt(1, 2 ** 31)}`,
    clusterID: `CID-${randomUUID()}`,
    blockpoolID: blockPool,
    storageID: `DS-${randomUUID()}`,
    datanodeUuid: randomUUID(),
  };
  const withIdentity = (text: string) =>
    text.replace(/^(\w+)=.*$/gm, (line, key) => (key in identity ? `${key}=${identity[key]}` : line));

  const blocks: string[] = [];
  const copy = (from: string, to: string) => {
    if (fs.statSync(from).isDirectory()) {
      fs.mkdirSync(to, { recursive: true });
      for (const name of fs.readdirSync(from)) copy(`${from}/${name}`, `${to}/${name.replace(/^BP-.*/, blockPool)}`);
    } else if (path.basename(from) === 'VERSION') {
      fs.writeFileSync(to, withIdentity(read(from)));
    } else {
      fs.copyFileSync(from, to);
      if (from.endsWith('.meta')) blocks.push(to.replace(/_\d+\.meta$/, ''));
    }
  };
  copy(`${TEMPLATE}/namenode`, `${target}/namenode`);
  copy(`${TEMPLATE}/datanode`, `${target}/datanode-1`);
  await run(['spark-archive', 'pack', blocks[0]]);
}
