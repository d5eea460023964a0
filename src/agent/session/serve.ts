import * as fs from 'node:fs';
import { SessionInput } from './input';
import { holdLease } from './lease';
import { JobRequest, sessionFolder, sessionInput, WebRequest } from '../../protocol/session';
import { readClusterInfo } from '../files';
import { bodyOf, request } from '../http';
import { runJob } from '../job/run';
import { remarkOnStandardError } from '../output';
import { callS3 } from '../s3/objects';
import { forever } from '../waiting';
import { YarnApi } from '../yarn-api';

/** Does one thing for the command line or a test, in the gateway. */
export async function serveSession(): Promise<void> {
  remarkOnStandardError();
  // The caller may be gone, and its job must still be killed.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const input = new SessionInput(process.stdin);
  const { id, request: wanted, entries } = await input.header();
  if (wanted.action === 'lease') return holdLease(input);
  if (wanted.action === 'kill') {
    const yarn = new YarnApi(readClusterInfo().resourceManager);
    return void (await yarn.killAll(() => yarn.unfinished(), wanted.reason));
  }

  process.env.TMPDIR = sessionFolder(id);
  fs.mkdirSync(sessionFolder(id));
  process.on('exit', () => fs.rmSync(sessionFolder(id), { recursive: true, force: true, maxRetries: 3 }));
  await input.receive(entries, sessionInput(id));
  return wanted.action === 'job' ? submit(wanted, input) : callDaemon(wanted, sessionInput(id));
}

function submit({ job }: JobRequest, input: SessionInput): Promise<void> {
  void input.isLetGo().then((isLetGo) => (isLetGo ? process.exit(0) : process.kill(process.pid, 'SIGINT')));
  return runJob(job);
}

async function callDaemon({ daemon, path, upload, ...call }: WebRequest, folder: string): Promise<void> {
  try {
    const file = upload && `${folder}/${upload}`;
    let reply = await (daemon === 's3'
      ? callS3(path, call, file)
      : request(`http://${readClusterInfo()[daemon]}${path}`, call));
    if (reply.status === 307) {
      const body = file ? fs.createReadStream(file) : undefined;
      reply = await request(reply.location!, { method: call.method, body, contentType: 'application/octet-stream' });
    }
    bodyOf(reply);
    process.stdout.write(reply.bytes);
  } catch (error) {
    // The daemon's own words are the whole message.
    process.stderr.write((error as Error).message, () => process.exit(1));
    await forever();
  }
}
