import { Paths } from '../../protocol/paths';
import { JobResult, ResultSpec } from '../../protocol/specs';
import { readJson, replaceFile } from '../files';
import { redactedJson, say } from '../output';

const fileOf = (key: string) => `${Paths.jobs}/${key}.json`;

export function saveResult(key: string, result: JobResult): void {
  replaceFile(fileOf(key), redactedJson(result));
}

/** In short lines of Base64: a terminal would change line ends, and one long line would crash the provider. */
export async function printResult({ key }: ResultSpec): Promise<void> {
  const json = JSON.stringify(readJson<JobResult>(fileOf(key)));
  say(
    Buffer.from(json)
      .toString('base64')
      .replace(/.{1000}/g, '$&\n'),
  );
}
