import * as fs from 'node:fs';
import * as http from 'node:http';
import * as os from 'node:os';
import { json } from 'node:stream/consumers';
import { Paths } from '../../protocol/paths';
import { readJson, replaceFile } from '../files';

/** What a container says of its daemon, through a socket on the shared volume. No container gets Docker's socket. */
export interface DaemonStatus {
  readonly state: 'starting' | 'started' | 'dead';
  /** How a dead one ended, such as `exited with status 1`. */
  readonly ending?: string;
  readonly lastLines: string[];
  /** How many of the container's processes the kernel has killed for lack of memory. */
  readonly outOfMemoryKills: number;
}

const socketOf = (hostname: string) => `${Paths.status}/${hostname}.sock`;
const lastWordsOf = (hostname: string) => `${Paths.status}/${hostname}.json`;

/** Answers `GET` with the status, and leaves `POST` to the caller. */
export function serveStatus(status: () => DaemonStatus, onPost?: (response: http.ServerResponse) => void): void {
  const hostname = os.hostname();
  fs.mkdirSync(Paths.status, { recursive: true });
  for (const stale of [socketOf(hostname), lastWordsOf(hostname)]) fs.rmSync(stale, { force: true });
  const server = http.createServer((request, response) =>
    request.method === 'POST' && onPost ? onPost(response) : response.end(JSON.stringify(status())),
  );
  server.listen(socketOf(hostname));
}

export function leaveLastWords(status: DaemonStatus): void {
  replaceFile(lastWordsOf(os.hostname()), JSON.stringify(status));
}

/** The reply of a running container. A stopped one gives none. */
export function callContainer(hostname: string, method = 'GET'): Promise<http.IncomingMessage | undefined> {
  return new Promise((resolve) => {
    http
      .request({ socketPath: socketOf(hostname), method, agent: false }, resolve)
      .on('error', () => resolve(undefined))
      .end();
  });
}

/** There is no status while a container boots, or after it was killed outright. */
export async function statusOf(hostname: string): Promise<DaemonStatus | undefined> {
  const reply = await callContainer(hostname);
  const status = reply && ((await json(reply).catch(() => undefined)) as DaemonStatus | undefined);
  return status ?? readJson<DaemonStatus>(lastWordsOf(hostname));
}

/** The kernel counts a kill in the victim's control group, even when it was the whole machine that ran out. */
export function ownOutOfMemoryKills(): number {
  const counters = ['/sys/fs/cgroup/memory.events', '/sys/fs/cgroup/memory/memory.oom_control'].find(fs.existsSync);
  return Number(/^oom_kill (\d+)/m.exec(counters ? fs.readFileSync(counters, 'utf8') : '')?.[1] ?? 0);
}
