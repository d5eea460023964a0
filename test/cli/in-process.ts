import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../src/cli/program';

/** Runs the command line inside the test's process, and collects what it prints. */
export async function sparkYarn(...args: string[]): Promise<{ status: number; stdout: string; stderr: string }> {
  const printed = { stdout: '', stderr: '' };
  const collect = (stream: keyof typeof printed, end: string) => (text: unknown) => !!(printed[stream] += text + end);
  const spies = [
    jest.spyOn(console, 'log').mockImplementation(collect('stdout', '\n')),
    jest.spyOn(console, 'error').mockImplementation(collect('stderr', '\n')),
    jest.spyOn(process.stdout, 'write').mockImplementation(collect('stdout', '')),
    jest.spyOn(process.stderr, 'write').mockImplementation(collect('stderr', '')),
  ];
  try {
    return { status: await run(args), ...printed };
  } finally {
    spies.forEach((spy) => spy.mockRestore());
  }
}

/** A folder that lasts for one test file, and a function that writes a file into it and returns its path. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'spark-yarn-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const write = (name: string, content: string | Buffer) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  return { folder, write };
}
