import { ClientError } from '../../client/program';
import { Exit, ExitStatus } from '../exit';

export { down, stop } from './down';
export { buildImage } from './image';
export { logs } from './logs';
export { doctor, prune } from './machine';
export { status } from './status';
export { up } from './up';
export { exec, shell, submit } from './work';

/**
 * Runs an action, and returns how it failed if the user or the machine is to blame. That is plain data, because this
 * bundle has its own copy of `Exit`.
 */
export async function perform(action: () => Promise<void>): Promise<{ status: number; message: string } | undefined> {
  try {
    await action();
    return undefined;
  } catch (error) {
    if (error instanceof Exit || error instanceof ClientError) return { status: error.status, message: error.message };
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (syscall) return { status: ExitStatus.atFault, message };
    throw error;
  }
}
