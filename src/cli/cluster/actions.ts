import { ClientError } from '../../client/program';
import { Exit, ExitStatus } from '../exit';

export { buildImage } from './image';
export { down, stop, up } from './lifecycle';
export { logs } from './logs';
export { doctor, prune } from './machine';
export { status } from './status';
export { exec, shell, submit } from './work';

/** Runs an action. What the user or the machine is to blame for ends with a message, and no stack trace. */
export async function perform(action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (error instanceof ClientError) throw new Exit(error.status, error.message);
    if ((error as NodeJS.ErrnoException).syscall) throw new Exit(ExitStatus.atFault, (error as Error).message);
    throw error;
  }
}
