import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as net from 'node:net';
import * as os from 'node:os';
import * as path from 'node:path';
import { ClientError } from './program';

/**
 * Does the work unless another process is changing the same stack. The lock is a listening socket, which the kernel
 * closes however its process ends.
 *
 * @param work - is told whether the last holder was killed, so that its Terraform may still be running
 */
export async function withProjectLock<T>(
  root: string,
  stack: string | undefined,
  work: (wasKilled: boolean) => Promise<T>,
): Promise<T> {
  const key = createHash('sha256').update(JSON.stringify([process.getuid?.(), root, stack]));
  const file = path.join(os.tmpdir(), `spark-yarn-${key.digest('hex').slice(0, 16)}.lock`);
  let server = await listen(file);
  const wasKilled = !server && !(await isHeld(file));
  if (wasKilled) {
    fs.rmSync(file, { force: true });
    server = await listen(file);
  }
  if (!server) throw new ClientError(`Another "spark-yarn up" or "down" is running in ${root}. Wait for it to end.`);
  return work(wasKilled).finally(() => server.close());
}

function listen(file: string): Promise<net.Server | undefined> {
  const server = net.createServer((caller) => caller.destroy()).listen(file);
  return once(server, 'listening').then(
    () => server,
    (error: NodeJS.ErrnoException) => (error.code === 'EADDRINUSE' ? undefined : Promise.reject(error)),
  );
}

function isHeld(file: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket: net.Socket = net.connect(file, () => resolve(!!socket.destroy())).on('error', () => resolve(false));
  });
}
