import * as fs from 'node:fs';
import { Paths } from '../../protocol/paths';
import { HdfsDirectory } from '../../protocol/specs';

/** What `prepare-hdfs` made in the image's template: a path, an owner, a group and a mode on each line. */
const LISTING = '/opt/spark-yarn/hdfs-directories';
const MARK = `${Paths.shared}/seeded`;

/** Says whether HDFS is an untouched copy of the template, and so holds the archive and the listed directories. */
export function markSeeded(isSeeded: boolean): void {
  if (isSeeded) fs.copyFileSync(LISTING, MARK);
  else fs.rmSync(MARK, { force: true });
}

/** The directories of such a copy, if this is one. */
export function seededDirectories(): HdfsDirectory[] | undefined {
  if (!fs.existsSync(MARK)) return undefined;
  const lines = fs.readFileSync(MARK, 'utf8').trim().split('\n');
  return lines.map((line) => line.split(' ')).map(([path, owner, group, mode]) => ({ path, owner, group, mode }));
}
