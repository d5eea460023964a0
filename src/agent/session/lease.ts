import * as fs from 'node:fs';
import { SessionInput } from './input';
import { Paths } from '../../protocol/paths';
import { ABANDONED_STATUS } from '../../protocol/session';

const MARK = `${Paths.shared}/abandoned`;

export async function holdLease(input: SessionInput): Promise<void> {
  if (!(await input.isLetGo())) fs.writeFileSync(MARK, '');
}

/** No container can remove another, but each can free its own memory, and say why by its status. */
export function endWhenAbandoned(): void {
  setInterval(() => fs.existsSync(MARK) && process.exit(ABANDONED_STATUS), 5000).unref();
}
