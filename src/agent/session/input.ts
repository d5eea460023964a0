import * as fs from 'node:fs';
import * as path from 'node:path';
import { CarriedEntry, SessionHeader } from '../../protocol/session';

/** Reads what the host sends in a session: the header, the files, and then how it ends. */
export class SessionInput {
  private readonly chunks: AsyncIterator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);

  constructor(stream: AsyncIterable<Buffer>) {
    this.chunks = stream[Symbol.asyncIterator]();
  }

  public async header(): Promise<SessionHeader> {
    const parts: Buffer[] = [];
    while (parts.at(-1)?.at(-1) !== 0x0a) parts.push(await this.take((chunk) => chunk.indexOf('\n') + 1 || Infinity));
    return JSON.parse(Buffer.concat(parts).toString());
  }

  public async receive(entries: CarriedEntry[], folder: string): Promise<void> {
    for (const { name, size, executable } of entries) {
      const target = path.join(folder, name);
      fs.mkdirSync(size === undefined ? target : path.dirname(target), { recursive: true });
      if (size === undefined) continue;
      const descriptor = fs.openSync(target, 'w', executable ? 0o755 : 0o644);
      for (let left = size; left > 0;) {
        const part = await this.take(() => left);
        fs.writeFileSync(descriptor, part);
        left -= part.length;
      }
      fs.closeSync(descriptor);
    }
  }

  /** Waits for the host's last word. False means that it went away without one. */
  public async isLetGo(): Promise<boolean> {
    return this.unread.length > 0 || !(await this.chunks.next()).done;
  }

  private async take(most: (chunk: Buffer) => number): Promise<Buffer> {
    if (this.unread.length === 0) {
      const { done, value } = await this.chunks.next();
      if (done) throw new Error('The caller went away before it had sent its files.');
      this.unread = value;
    }
    const part = this.unread.subarray(0, most(this.unread));
    this.unread = this.unread.subarray(part.length);
    return part;
  }
}
