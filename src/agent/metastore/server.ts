import * as fs from 'node:fs';
import { partData, Paths } from '../../protocol/paths';
import { DaemonSpec } from '../../protocol/specs';
import { run } from '../command';
import { DaemonProcess } from '../daemon/process';
import { Supervisor } from '../daemon/supervisor';
import { replaceFile, writeSiteFiles } from '../files';
import { forever } from '../waiting';

const HOME = '/opt/hive-metastore';
const DATABASE = `${partData('hive-metastore')}/postgresql`;
/** The `fs.defaultFS` that the catalog's locations were written with. */
const FILE_SYSTEM = `${partData('hive-metastore')}/file-system`;
const LOCATIONS = { DBS: 'DB_LOCATION_URI', SDS: 'LOCATION', SERDE_PARAMS: 'PARAM_VALUE', FUNC_RU: 'RESOURCE_URI' };

/** Runs PostgreSQL on this container's loopback address and the metastore on it, and ends when either does. */
export async function superviseMetastore(spec: DaemonSpec): Promise<never> {
  writeSiteFiles(Paths.daemonConfiguration, spec.hadoopProperties);
  const supervisor = new Supervisor(spec);
  try {
    const database = await startDatabase(spec);
    void database.ended.then((ending) => supervisor.die(`lost its PostgreSQL, which ${ending}`, database));
    if (!(await database.started)) return await forever();
    await followFileSystem(spec.hadoopProperties['fs.defaultFS']);
  } catch (error) {
    await supervisor.die(`could not open its catalog (${(error as Error).message})`);
  }
  if (await supervisor.start()) supervisor.enter('started');
  supervisor.endWithProcess();
  return forever();
}

async function startDatabase(spec: DaemonSpec): Promise<DaemonProcess> {
  if (!fs.existsSync(DATABASE)) {
    // It appears whole or not at all.
    const draft = `${DATABASE}.copying`;
    fs.rmSync(draft, { recursive: true, force: true });
    await run(['cp', '--archive', `${HOME}/template`, draft]);
    fs.renameSync(draft, DATABASE);
  }
  // The process that this names was in an earlier container, and another may have its number here.
  fs.rmSync(`${DATABASE}/postmaster.pid`, { force: true });
  const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'shared_buffers=16MB'];
  return new DaemonProcess({
    ...spec,
    arguments: [`${HOME}/postgresql/postgres`, '-D', DATABASE, ...settings.flatMap((setting) => ['-c', setting])],
    startedWhen: 'ready to accept connections',
  });
}

/** A cluster with another construct id opens kept data under another host name, and every location holds that. */
async function followFileSystem(current: string): Promise<void> {
  const earlier = fs.existsSync(FILE_SYSTEM) ? fs.readFileSync(FILE_SYSTEM, 'utf8') : undefined;
  if (earlier === current) return;
  if (earlier) {
    const [from, to] = [earlier, current].map((uri) => `'${uri.replaceAll("'", "''")}/'`);
    const updates = Object.entries(LOCATIONS).map(
      ([table, column]) => `UPDATE "${table}" SET "${column}" = replace("${column}", ${from}, ${to});`,
    );
    await run([`${HOME}/postgresql/psql`, 'postgresql://hive@127.0.0.1/postgres', '--command', updates.join('\n')]);
  }
  replaceFile(FILE_SYSTEM, current);
}
