import * as fs from 'node:fs';
import { Paths } from '../../protocol/paths';
import { listFolder, replaceFile } from '../files';
import { Failure } from '../output';

const read = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : undefined);

/** What the image's part reads and writes, if it keeps data. */
const ownFormat = (part: string) => read(`${Paths.parts}/${part}/format`);

export function requireParts(parts: string[]): void {
  const missing = parts.filter((part) => !listFolder(Paths.parts).includes(part));
  if (missing.length === 0) return;
  throw new Failure({
    cause: `The cluster asks for ${missing.join(' and ')}, but its image was built without.`,
    fix: 'Build the prebuilt image from a cluster that has the same parts, or remove image.prebuilt.',
  });
}

/** The parts keep their data beside HDFS's, so that it is kept and moved with that. */
export function refuseOtherFormats(data: string, parts: string[]): void {
  for (const part of parts) {
    const [stored, own] = [read(`${data}/${part}/format`), ownFormat(part)];
    if (stored === undefined || stored === own) continue;
    throw new Failure({
      cause: `The data of ${part} was written as ${stored}, and this image has ${own}.`,
      fix: 'Go back to the image.baseImage and the release of this library that wrote it. The data is untouched.',
    });
  }
}

export function makePartFolders(data: string, parts: string[]): void {
  for (const part of parts.filter(ownFormat)) {
    fs.mkdirSync(`${data}/${part}/data`, { recursive: true });
    replaceFile(`${data}/${part}/format`, ownFormat(part)!);
  }
}
