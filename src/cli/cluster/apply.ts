import { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import * as path from 'node:path';
import { displayOn } from './display';
import { ProjectOptions } from './locate';
import { partNamer } from './parts';
import { Progress } from './progress';
import { CommandResult, Terraform } from '../../client/terraform';
import { requireFile } from '../cluster-options';
import { Exit, ExitStatus } from '../exit';

export interface ApplyOptions extends ProjectOptions {
  readonly var?: string[];
  readonly varFile?: string[];
  readonly verbose?: boolean;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Leaves Ctrl-C and its like to `onSignal` until the work has wound down, and then exits as the signal would have. */
export async function windingDown<T>(onSignal: () => void, work: () => Promise<T>): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const listener = (signal: NodeJS.Signals) => {
    received = signal;
    onSignal();
  };
  for (const signal of SIGNALS) process.on(signal, listener);
  const result = await work().finally(() => SIGNALS.forEach((signal) => process.off(signal, listener)));
  if (received) throw new Exit(128 + constants.signals[received], 'Interrupted.');
  return result;
}

export function variableArguments(options: ApplyOptions): string[] {
  const wrong = options.var?.find((pair) => !/^[\w-]+=/.test(pair));
  if (wrong !== undefined) throw new Exit(ExitStatus.wrongCall, `--var needs name=value, and got "${wrong}".`);
  return [
    ...(options.varFile ?? []).map((file) => `-var-file=${requireFile(path.resolve(options.directory ?? '.', file))}`),
    ...(options.var ?? []).map((pair) => `-var=${pair}`),
  ];
}

/** Applies a stack, showing progress by part. The output is what to end with if it failed. */
export async function applyShowingProgress(
  folder: string,
  args: string[],
  { verbose }: ApplyOptions,
  stream: NodeJS.WriteStream = process.stdout,
): Promise<CommandResult & { hasChanges: boolean }> {
  await new Terraform(folder).init();
  let child: ChildProcess | undefined;
  const terraform = new Terraform(folder, { shielded: true, onStart: (started) => (child = started) });
  const display = displayOn(stream);
  const progress = new Progress(partNamer(terraform.configuration), display, verbose);
  const interrupt = () => {
    display.print('Stopping. Ctrl-C again stops at once, and may lose track of what was being made.');
    // The whole group, as a terminal would: a job's container hears of it through the command that is attached.
    if (child?.pid && child.exitCode === null) process.kill(-child.pid, 'SIGINT');
  };
  const { status } = await windingDown(interrupt, () =>
    terraform
      .run(['apply', '-auto-approve', '-json', ...args], (line) => progress.read(line))
      .finally(() => display.close()),
  );
  return { status, output: progress.errors.join('\n\n'), hasChanges: progress.hasChanges };
}

export function requireSuccess({ status, output }: CommandResult): void {
  if (status !== 0) throw new Exit(ExitStatus.atFault, `\n${output}`);
}
