import * as fs from 'node:fs';
import * as path from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { SessionInput } from '../../src/agent/session/input';
import { LET_GO } from '../../src/protocol/session';
import { scratchFolder } from '../cli/in-process';

const { folder } = scratchFolder();

function inputOf(bytes: Buffer, chunkSize: number): SessionInput {
  const starts = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, index) => index * chunkSize);
  return new SessionInput(Readable.from(starts.map((start) => bytes.subarray(start, start + chunkSize))));
}

test('files arrive whole, however the stream is cut', async () => {
  const contents = fc.array(
    fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes)),
    { maxLength: 4 },
  );
  const property = fc.asyncProperty(
    contents,
    fc.integer({ min: 1, max: 300 }),
    fc.boolean(),
    async (files, size, letsGo) => {
      const entries = files.map(({ length }, index) => ({ name: `${index}/é\n.py`, size: length }));
      const header = Buffer.from(`${JSON.stringify({ entries })}\n`);
      const input = inputOf(Buffer.concat([header, ...files, Buffer.from(letsGo ? LET_GO : '')]), size);
      await input.receive((await input.header()).entries, folder);
      expect(entries.map(({ name }) => fs.readFileSync(path.join(folder, name)))).toEqual(files);
      expect(await input.isLetGo()).toBe(letsGo);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

test('a file that is cut short is never used', async () => {
  await expect(inputOf(Buffer.from('ab'), 1).receive([{ name: 'f', size: 3 }], folder)).rejects.toThrow('went away');
});
