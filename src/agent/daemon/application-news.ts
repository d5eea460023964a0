import * as fs from 'node:fs';
import { Paths } from '../../protocol/paths';

/** The ResourceManager's latest word of a change in any application, so that jobs need not keep asking it. */
const NEWS = `${Paths.status}/applications`;

export function publishNews(logLine: string): void {
  if (logLine.includes(' State change from ')) fs.writeFileSync(NEWS, logLine);
}

export function latestNews(): string {
  return fs.existsSync(NEWS) ? fs.readFileSync(NEWS, 'utf8') : '';
}
