import * as fs from 'node:fs';
import * as path from 'node:path';
import { ApplyOptions, applyShowingProgress, requireSuccess, variableArguments } from './apply';
import { findDeployment, noCluster, projectFor, ProjectOptions, stackToApply, startFolder } from './locate';
import { addressRows, table } from './tables';
import { chooseCluster, Cluster } from '../../client/cluster';
import { docker } from '../../client/docker';
import { Project, StackEntry } from '../../client/project';
import { forgetState, recordState } from '../../client/records';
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

export async function up(app: string | undefined, options: ApplyOptions & { connect?: boolean }): Promise<void> {
  const project = projectFor(app, options);
  const variables = variableArguments(options);
  if (options.connect && !project.isDefault) {
    throw new Exit(ExitStatus.wrongCall, '--connect is for the default cluster. In an app, set sparkConnect: {}.');
  }
  // Terraform would report a missing engine far less plainly.
  await docker('version', '--format', '.');
  const stack = await prepare(project, options, options.connect ? ['--connect'] : []);
  project.rememberApp();
  const shadowed = Project.defaultIn(project.root);
  if (shadowed.stacks.some(({ folder }) => !new Terraform(folder).localState()?.isEmpty)) {
    console.error(
      `Warning: this folder also has a default cluster. Remove it with: spark-yarn down -C ${shadowed.root}`,
    );
  }

  const terraform = new Terraform(stack.folder);
  const args = [...variables, ...(await terraform.rebuildArguments())];
  const applied = await applyShowingProgress(stack.folder, args, options).finally(() => record(terraform));
  requireSuccess(applied);
  const state = await terraform.state();
  console.log(`${applied.hasChanges ? '\nUp.' : 'Up, and nothing had to change.'}\n${table(summaryOf(state))}`);
  if (Project.find(startFolder({}))?.root !== project.root) {
    console.log(`Other commands find it with: -C ${project.isDefault ? path.dirname(project.root) : project.root}`);
  }
}

function record({ stateFile }: Terraform): void {
  if (stateFile) recordState(stateFile);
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
  if (!deployment) throw new Exit(ExitStatus.atFault, noCluster(options));
  const { clusters, clusterIds } = deployment.state;
  record(new Terraform(deployment.stack.folder));
  const chosen = options.cluster
    ? [chooseCluster(clusters, options.cluster, 'Choose with --cluster')]
    : clusterIds.map((id) => new Cluster({ id, label: id }));
  const wasRunning = (await Promise.all(chosen.map((cluster) => cluster.stop()))).includes(true);
  console.log(`${wasRunning ? 'Stopped' : 'It was stopped already'}. "spark-yarn up" resumes with the data.`);
}

export async function down(options: ApplyOptions): Promise<void> {
  const variables = variableArguments(options);
  const deployment = await findDeployment(options);
  if (!deployment) return console.log(`There is no cluster in ${startFolder(options)}, so nothing was removed.`);
  const { project, stack, state } = deployment;
  await docker('version', '--format', '.');
  const terraform = new Terraform(stack.folder);
  const destroy = () => applyShowingProgress(stack.folder, ['-destroy', ...variables], options);
  requireSuccess(await destroyStack(terraform, destroy));
  // An apply that was killed may have made what the state never heard of.
  const warnings = (await Promise.all(state.clusterIds.map(removeCluster))).flat();
  for (const warning of warnings) console.error(`Warning: ${warning}`);

  const { stateFile } = terraform;
  if (stateFile) forgetState(stateFile, state.clusterIds);
  project.forgetApp();
  if (project.isDefault) {
    for (const own of [project.outdir, stateFile!, `${stateFile}.backup`]) {
      fs.rmSync(own, { recursive: true, force: true });
    }
    if (fs.readdirSync(project.root).length === 1) fs.rmSync(project.root, { recursive: true });
  }
  console.log('\nRemoved.');
}
