import * as fs from 'node:fs';
import * as path from 'node:path';
import { ApplyOptions, applyShowingProgress, requireSuccess, variableArguments } from './apply';
import { ConsentOptions, dataAtStake, othersAtStake, PlannedChange, requireConsent } from './consent';
import {
  findDeployment,
  formerStackHints,
  noCluster,
  projectFor,
  ProjectOptions,
  stackToApply,
  startFolder,
  terraformIn,
} from './locate';
import { settleFormerStacks, TakeOverOptions } from './renamed-stack';
import { addressRows, table } from './tables';
import { chooseCluster, Cluster } from '../../client/cluster';
import { docker } from '../../client/docker';
import { Project, StackEntry } from '../../client/project';
import { withProjectLock } from '../../client/project-lock';
import { forgetState, recordState } from '../../client/records';
import { removeStrays, repairArguments, saveNewIds } from '../../client/recovery';
import { destroyStack, removeCluster } from '../../client/removal';
import { State } from '../../client/state';
import { synthesize } from '../../client/synthesis';
import { Terraform } from '../../client/terraform';
import { Exit, ExitStatus } from '../exit';

/** Synthesizes, shows the warnings, and returns the stack to apply. */
export async function prepare(project: Project, options: ProjectOptions, args: string[] = []): Promise<StackEntry> {
  const isOnlyOutput = !project.isDefault && !project.app && fs.existsSync(project.manifestFile);
  if (isOnlyOutput) console.error(`Using ${project.outdir} as it is. To synthesize first, name the app.`);
  const printed = isOnlyOutput ? '' : await synthesize(project, args);
  if (printed) console.error(printed);
  const stack = stackToApply(project, options);
  for (const warning of stack.warnings) console.error(`Warning: ${warning}`);
  return stack;
}

interface UpOptions extends ApplyOptions, TakeOverOptions {
  readonly connect?: boolean;
}

export async function up(app: string | undefined, options: UpOptions): Promise<void> {
  const project = projectFor(app, options);
  const variables = variableArguments(options);
  if (options.connect && !project.isDefault) {
    throw new Exit(ExitStatus.wrongCall, '--connect is for the default cluster. In an app, set sparkConnect: {}.');
  }
  // Terraform would report a missing engine far less plainly.
  await docker('version', '--format', '.');
  await withProjectLock(project.root, options.stack, (wasKilled) =>
    applyProject(project, variables, options, wasKilled),
  );
}

async function applyProject(project: Project, variables: string[], options: UpOptions, wasKilled: boolean) {
  const stack = await prepare(project, options, options.connect ? ['--connect'] : []);
  project.rememberApp();
  await settleFormerStacks(project, stack, options);
  const shadowed = Project.defaultIn(project.root);
  if (shadowed.stacks.some(({ folder }) => !new Terraform(folder).localState()?.isEmpty)) {
    console.error(
      `Warning: this folder also has a default cluster. Remove it with: spark-yarn down -C ${shadowed.root}`,
    );
  }

  const terraform = terraformIn(stack.folder, options);
  if (wasKilled) await awaitStateLock(terraform, variables);
  const before = await terraform.state();
  await saveNewIds(terraform, before, variables);
  const args = [...variables, ...(await repairArguments(terraform, before))];
  // With an empty state there is nothing to lose, and a plan of its own would only take time.
  const review = before.isEmpty ? undefined : reviewer(terraform, options, [dataAtStake, othersAtStake]);
  const applied = await applyShowingProgress(stack.folder, args, { ...options, review }).finally(() =>
    record(terraform),
  );
  requireSuccess(applied);
  const state = await terraform.state();
  console.log(`${applied.hasChanges ? '\nUp.' : 'Up, and nothing had to change.'}\n${table(summaryOf(state))}`);
  if (Project.find(startFolder({}))?.root !== project.root) {
    console.log(`Other commands find it with: -C ${project.isDefault ? path.dirname(project.root) : project.root}`);
  }
}

/** The Terraform of a command that was killed lives on until it next prints. Any plan waits for its lock. */
async function awaitStateLock(terraform: Terraform, variables: string[]): Promise<void> {
  await terraform.init();
  await terraform.run(['plan', '-refresh=false', '-lock-timeout=60s', ...variables]);
}

/** Asks before a plan with something at stake, and then clears its way. That it could be made shows that no apply runs. */
function reviewer(terraform: Terraform, options: ConsentOptions, judges: (typeof dataAtStake)[]) {
  return async (changes: PlannedChange[]) => {
    const state = await terraform.state();
    await requireConsent(
      judges.flatMap((judge) => judge(changes, state)),
      options,
    );
    // Terraform refuses the plan if the state has changed during the question, and the engine may then hold more.
    await removeStrays(await terraform.state());
  };
}

async function record(terraform: Terraform): Promise<void> {
  if (terraform.stateFile) recordState(terraform.stateFile, (await terraform.state()).clusterIds);
}

function summaryOf({ clusters, outputs }: State): string[][] {
  const prefixes = clusters.map(({ label }) => label.replaceAll('-', '_'));
  const builtIn = prefixes.flatMap((prefix) =>
    ['web_url', 'gateway', 'connect_url'].map((name) => `${prefix}_${name}`),
  );
  const own = Object.entries(outputs).filter(([name]) => !builtIn.includes(name));
  return [
    ...clusters.flatMap((address) => [...(clusters.length > 1 ? [[address.label, '']] : []), ...addressRows(address)]),
    ...own.map(([name, { value, sensitive }]) => {
      return [name, sensitive ? '(sensitive)' : typeof value === 'string' ? value.trimEnd() : JSON.stringify(value)];
    }),
  ];
}

export async function stop(options: ProjectOptions): Promise<void> {
  const deployment = await findDeployment(options);
  if (!deployment) throw await noCluster(options);
  const { clusters, clusterIds } = deployment.state;
  await record(new Terraform(deployment.stack.folder));
  const chosen = options.cluster
    ? [chooseCluster(clusters, options.cluster, 'Choose with --cluster')]
    : clusterIds.map((id) => new Cluster({ id, label: id }));
  const wasRunning = (await Promise.all(chosen.map((cluster) => cluster.stop()))).includes(true);
  console.log(`${wasRunning ? 'Stopped' : 'It was stopped already'}. "spark-yarn up" resumes with the data.`);
}

export async function down(options: ApplyOptions & ConsentOptions): Promise<void> {
  const variables = variableArguments(options);
  const { root } = projectFor(undefined, options);
  await withProjectLock(root, options.stack, (wasKilled) => removeClusters(variables, options, wasKilled));
  for (const hint of await formerStackHints(options)) console.error(hint);
}

/** The arguments that keep a destroy to the clusters, and to what cannot be there without them. */
function targetArguments({ configuration }: Terraform, state: State): string[] {
  if (!state.hasOtherResources) return [];
  const own = state.ownAddresses;
  // Terraform refuses to leave out one end of a move.
  const moved = (configuration.moved ?? []).filter(({ from }) => own.includes(from)).map(({ to }) => to);
  return [...own, ...moved].map((address) => `-target=${address}`);
}

async function removeClusters(variables: string[], options: ApplyOptions & ConsentOptions, wasKilled: boolean) {
  const deployment = await findDeployment(options);
  if (!deployment) return console.log(`There is no cluster in ${startFolder(options)}, so nothing was removed.`);
  const { project, stack, state } = deployment;
  await docker('version', '--format', '.');
  const terraform = terraformIn(stack.folder, options);
  if (wasKilled) await awaitStateLock(terraform, variables);
  const review = reviewer(terraform, options, [othersAtStake]);
  const destroy = async () => {
    const left = await terraform.state();
    // With no target at all, Terraform would destroy everything.
    if (left.ownAddresses.length === 0) return { status: 0, output: '' };
    const args = ['-destroy', ...targetArguments(terraform, left), ...variables];
    return applyShowingProgress(stack.folder, args, { ...options, review });
  };
  requireSuccess(await destroyStack(terraform, destroy));
  // An apply that was killed may have made what the state never heard of.
  const warnings = (await Promise.all(state.clusterIds.map(removeCluster))).flat();
  for (const warning of warnings) console.error(`Warning: ${warning}`);

  const { stateFile } = terraform;
  if (stateFile) forgetState(stateFile, state.clusterIds);
  const isAllGone = (await terraform.state()).isEmpty;
  if (isAllGone && project.stacks.some(({ folder }) => folder === stack.folder)) project.forgetApp();
  if (project.isDefault) {
    for (const own of [project.outdir, stateFile!, `${stateFile}.backup`]) {
      fs.rmSync(own, { recursive: true, force: true });
    }
    if (fs.readdirSync(project.root).length === 1) fs.rmSync(project.root, { recursive: true });
  }
  console.log(isAllGone ? '\nRemoved.' : '\nRemoved the cluster. The rest of the stack stays.');
}
