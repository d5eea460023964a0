import { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ClientError, start } from './program';
import { Paths } from '../protocol/paths';
import { CarriedEntry, LET_GO, SessionHeader, SessionRequest } from '../protocol/session';

export const newSessionId = () => randomBytes(6).toString('hex');

/** A local path, or the bytes themselves. */
export type Source = string | Buffer;

/** One request to the agent in a cluster's gateway. It needs no published port. */
export class Session {
  public readonly child: ChildProcessWithoutNullStreams;
  /** Why the files could not be sent, if they could not. */
  public failure?: Error;
  private readonly sent: Promise<void>;

  constructor(gateway: string, request: SessionRequest, sources = new Map<string, Source>(), id = newSessionId()) {
    const files = [...sources].flatMap(([name, source]) => walk(name, source));
    const header: SessionHeader = { id, request, entries: files.map(({ entry }) => entry) };
    this.child = start(['docker', 'exec', '--interactive', gateway, 'node', Paths.agent, 'session'], {
      shielded: true,
    });
    const stream = async function* (session: Session) {
      yield `${JSON.stringify(header)}\n`;
      try {
        for (const { entry, source } of files) yield* contentOf(entry, source);
      } catch (error) {
        session.failure = new ClientError((error as Error).message);
        session.cancel();
      }
    };
    // If Docker stops reading, its status says why.
    this.sent = pipeline(stream(this), this.child.stdin, { end: false }).catch(() => {});
  }

  /** Ends the work, as this process's death would. */
  public cancel(): void {
    this.child.stdin.destroy();
  }

  /** Ends the session and leaves its work alone. */
  public async letGo(): Promise<void> {
    await this.sent;
    this.child.stdin.end(LET_GO);
  }
}

function walk(name: string, source: Source): { entry: CarriedEntry; source: Source }[] {
  if (typeof source !== 'string') return [{ entry: { name, size: source.length }, source }];
  const stats = fs.statSync(source);
  if (stats.isFile()) return [{ entry: { name, size: stats.size, executable: (stats.mode & 0o100) !== 0 }, source }];
  if (!stats.isDirectory()) throw new ClientError(`${source} is neither a file nor a folder.`);
  const children = fs.readdirSync(source).flatMap((child) => walk(`${name}/${child}`, path.join(source, child)));
  return [{ entry: { name }, source }, ...children];
}

async function* contentOf({ size }: CarriedEntry, source: Source): AsyncGenerator<Buffer> {
  if (!size) return;
  if (typeof source !== 'string') return yield source;
  const stream = fs.createReadStream(source, { end: size - 1, highWaterMark: 1 << 20 });
  yield* stream;
  if (stream.bytesRead < size) throw new Error(`${source} changed while it was being sent.`);
}
