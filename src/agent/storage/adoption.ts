import * as fs from 'node:fs';
import * as path from 'node:path';
import { listFolder } from '../files';
import { Failure, say } from '../output';

const META = /^(blk_-?\d+)_(\d+)\.meta$/;

/** Hands the blocks of DataNodes that are gone to the first, since they may be the only copies. */
export function adoptRetiredDataNodes(data: string, dataNodes: number): void {
  const retired = listFolder(data).filter((name) => Number(/^datanode-(\d+)$/.exec(name)?.[1]) > dataNodes);
  const heir = `${data}/datanode-1`;
  const known = retired.length > 0 ? replicasIn(heir) : new Map<string, Replica>();

  for (const name of retired) {
    const replicas = replicasIn(`${data}/${name}`);
    // Two parts of one erasure-coded group on the same DataNode count as one.
    if ([...replicas.keys()].some((block) => block.startsWith('blk_-'))) {
      throw new Failure({
        cause: `${name} holds erasure-coded blocks, which fewer DataNodes cannot take over.`,
        fix: 'Set hdfs.dataNodes back, and copy or remove the erasure-coded files first. The data is untouched.',
      });
    }
    say(`Handing the ${replicas.size} blocks of ${name} to datanode-1.`);
    for (const [block, replica] of replicas) {
      const rival = known.get(block);
      if (rival && rival.generation >= replica.generation) continue;
      for (const file of rival?.files ?? []) fs.rmSync(`${heir}/${file}`);
      // Links, with the checksums last, so that an interrupted run loses nothing and the next one finishes the job.
      for (const file of replica.files) {
        fs.mkdirSync(path.dirname(`${heir}/${file}`), { recursive: true });
        fs.rmSync(`${heir}/${file}`, { force: true });
        fs.linkSync(`${data}/${name}/${file}`, `${heir}/${file}`);
      }
      known.set(block, replica);
    }
    // With the list that it saved when it stopped, the DataNode would not look at its folders.
    for (const pool of listFolder(`${heir}/current`).filter((entry) => entry.startsWith('BP-'))) {
      for (const cache of ['replicas', 'dfsUsed']) {
        fs.rmSync(`${heir}/current/${pool}/current/${cache}`, { force: true });
      }
    }
    fs.rmSync(`${data}/${name}`, { recursive: true });
  }
}

interface Replica {
  readonly generation: number;
  /** The block and its checksums, relative to the DataNode's folder. */
  readonly files: string[];
}

function replicasIn(root: string, folder = 'current', found = new Map<string, Replica>()): Map<string, Replica> {
  for (const name of listFolder(`${root}/${folder}`)) {
    const [, block, generation] = META.exec(name) ?? [];
    if (block && fs.existsSync(`${root}/${folder}/${block}`)) {
      found.set(block, { generation: Number(generation), files: [`${folder}/${block}`, `${folder}/${name}`] });
    } else if (/^(BP-.*|current|finalized|rbw|subdir\d+)$/.test(name)) {
      replicasIn(root, `${folder}/${name}`, found);
    }
  }
  return found;
}
