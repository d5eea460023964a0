import * as fs from 'node:fs';
import * as path from 'node:path';
import { ClusterInfo } from '../../protocol/cluster-info';
import { Paths } from '../../protocol/paths';
import { run } from '../command';
import { callContainer } from '../daemon/status';
import { readJson, replaceFile } from '../files';
import { Failure, say } from '../output';

const [OWN, KEPT] = [`${Paths.hdfs}/data`, `${Paths.keptHdfs}/data`];
/** On the cluster's own volume: the name of the kept volume that has the data. */
const POINTER = `${Paths.hdfs}/kept-as`;
/** Beside data that is being moved. With it, a second copy is known to be that same data, and whole. */
const MOVING = 'moving';

/**
 * Moves the data to the volume that the daemons are about to use, and returns where it belongs there.
 *
 * @param inspect - may refuse existing data, before anything is changed
 */
export async function settleData(keepDataAs: string | undefined, inspect: (data: string) => void): Promise<string> {
  const keptAs = fs.existsSync(POINTER) ? fs.readFileSync(POINTER, 'utf8') : undefined;
  if (keptAs && keptAs !== keepDataAs && (keepDataAs || !(fs.existsSync(KEPT) || fs.existsSync(OWN)))) {
    throw new Failure({
      cause: `This cluster's HDFS data is in the volume "${keptAs}", which hdfs.keepDataAs no longer names.`,
      fix: `Set keepDataAs back to '${keptAs}' and apply. To rename it, apply without the prop, then with the new name.`,
    });
  }
  if (keepDataAs || keptAs) await refuseIfInUse(keepDataAs ?? keptAs!);
  for (const data of keepDataAs || keptAs ? [OWN, KEPT] : [OWN]) inspect(data);

  if (keepDataAs) {
    await move(OWN, KEPT, keepDataAs);
    replaceFile(POINTER, keepDataAs);
    return KEPT;
  }
  if (keptAs) await move(KEPT, OWN, keptAs);
  fs.rmSync(POINTER, { force: true });
  return OWN;
}

async function move(from: string, to: string, volume: string): Promise<void> {
  const [marker, copy, leftover] = [path.join(from, '..', MOVING), `${to}.copying`, `${from}.moved`];
  if (fs.existsSync(from)) {
    if (fs.existsSync(to) && !fs.existsSync(marker)) {
      throw new Failure({
        cause: `This cluster has HDFS data of its own, and the volume "${volume}" holds another cluster's.`,
        fix: 'Give hdfs.keepDataAs a new name, or destroy this cluster first to open the kept data. Both are untouched.',
      });
    }
    say(`Moving HDFS's data ${to === KEPT ? 'to' : 'back from'} the volume ${volume}.`);
    if (!fs.existsSync(to)) {
      fs.writeFileSync(marker, '');
      fs.rmSync(copy, { recursive: true, force: true });
      await run(['cp', '--archive', from, copy]);
      await run(['sync', '--file-system', copy]);
      fs.renameSync(copy, to);
    }
    fs.renameSync(from, leftover);
  }
  for (const done of [marker, leftover]) fs.rmSync(done, { recursive: true, force: true });
}

/** A NameNode holds a lock on this file for as long as it runs, and Node has no call that can test it. */
async function refuseIfInUse(volume: string): Promise<void> {
  const lock = `${KEPT}/namenode/in_use.lock`;
  const tryLock = 'import fcntl, sys; fcntl.lockf(open(sys.argv[1], "a"), fcntl.LOCK_EX | fcntl.LOCK_NB)';
  if (!fs.existsSync(lock) || (await run(['python3', '-c', tryLock, lock]).catch(() => undefined)) === '') return;
  const ownNameNode = readJson<ClusterInfo>(Paths.clusterInfo)?.nameNode.split(':')[0];
  if (ownNameNode && (await callContainer(ownNameNode))) return;
  throw new Failure({
    cause: `The volume "${volume}" is in use by another cluster's NameNode.`,
    fix: 'Destroy or stop that cluster, or give hdfs.keepDataAs another name.',
    logs: `docker ps --filter volume=${volume}`,
  });
}
