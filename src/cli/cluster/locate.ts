import * as fs from 'node:fs';
import * as path from 'node:path';
import { chooseCluster, Cluster } from '../../client/cluster';
import { formerStacks } from '../../client/former-stacks';
import { Project, StackEntry } from '../../client/project';
import { State } from '../../client/state';
import { synthesize } from '../../client/synthesis';
import { Terraform, TerraformOptions } from '../../client/terraform';
import { Exit, ExitStatus } from '../exit';

export interface ProjectOptions {
  readonly directory?: string;
  readonly stack?: string;
  readonly cluster?: string;
  readonly var?: string[];
}

export interface Deployment {
  readonly project: Project;
  readonly stack: StackEntry;
  readonly state: State;
}

export function startFolder({ directory = '.' }: ProjectOptions): string {
  if (fs.statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return fs.realpathSync(directory);
  throw new Exit(ExitStatus.wrongCall, `There is no folder ${path.resolve(directory)}.`);
}

/** OpenTofu needs the variables that encrypt a state in every command, and not all commands take `-var`. */
export function terraformIn(folder: string, options: ProjectOptions, more: TerraformOptions = {}): Terraform {
  const variables = (options.var ?? []).map((pair) => `TF_VAR_${pair}`.split(/=(.*)/s, 2));
  return new Terraform(folder, { ...more, environment: Object.fromEntries(variables) });
}

export function projectFor(app: string | undefined, options: ProjectOptions): Project {
  const start = startFolder(options);
  return app === undefined ? (Project.find(start) ?? Project.defaultIn(start)) : Project.ofApp(app, start);
}

/** An app's other stacks may be production's, and are touched only when they are named. */
function clusterStacks(project: Project, { stack: wanted }: ProjectOptions): StackEntry[] {
  const { stacks } = project;
  if (wanted === undefined) return stacks.filter(({ folder }) => hasCluster(new Terraform(folder)));
  if (stacks.some(({ name }) => name === wanted)) return stacks.filter(({ name }) => name === wanted);
  throw new Exit(ExitStatus.wrongCall, `There is no stack "${wanted}". The app has: ${namesOf(stacks)}.`);
}

function hasCluster(terraform: Terraform): boolean {
  return terraform.declaresCluster || !!terraform.localState()?.clusterIds.length;
}

const namesOf = (stacks: StackEntry[]) => stacks.map(({ name }) => name).join(', ') || 'none';

function several(stacks: StackEntry[]): Exit {
  return new Exit(ExitStatus.wrongCall, `Several stacks have a cluster. Choose with --stack: ${namesOf(stacks)}.`);
}

/** The stack to apply, of a project that has been synthesized. */
export function stackToApply(project: Project, options: ProjectOptions): StackEntry {
  const stacks = clusterStacks(project, options);
  if (stacks.length > 1) throw several(stacks);
  if (stacks.length === 1) return stacks[0];
  throw new Exit(ExitStatus.atFault, `The app in ${project.root} declares no YarnCluster. Add one to a stack.`);
}

async function deploymentsOf(project: Project, stacks: StackEntry[], options: ProjectOptions): Promise<Deployment[]> {
  const all = stacks.map(async (stack) => ({
    project,
    stack,
    state: await terraformIn(stack.folder, options).state(),
  }));
  return (await Promise.all(all)).filter(({ state }) => state.clusterIds.length > 0);
}

/** The stacks that the app no longer has, and that have a cluster. One whose state cannot be read gets a warning. */
export async function formerDeployments(project: Project, options: ProjectOptions): Promise<Deployment[]> {
  const all = formerStacks(project).map((stack) =>
    deploymentsOf(project, [stack], options).catch((error: Error) => {
      console.error(
        `Warning: The stack ${stack.name}, which the app no longer has, may have a cluster: ${error.message}`,
      );
      return [];
    }),
  );
  return (await Promise.all(all)).flat();
}

/** The stack whose cluster has been applied, if one has. A stack that the app no longer has must be named. */
export async function findDeployment(options: ProjectOptions): Promise<Deployment | undefined> {
  const project = Project.find(startFolder(options));
  if (!project) return undefined;
  // The state outlives a `cdktf.out` that was cleaned away.
  if (project.app && !fs.existsSync(project.manifestFile)) await synthesize(project);
  const isFormer = options.stack !== undefined && !project.stacks.some(({ name }) => name === options.stack);
  const former = isFormer ? formerStacks(project).find(({ name }) => name === options.stack) : undefined;
  const applied = await deploymentsOf(project, former ? [former] : clusterStacks(project, options), options);
  if (applied.length > 1) throw several(applied.map(({ stack }) => stack));
  return applied[0];
}

/** Points to the clusters that only `--stack` reaches. */
export async function formerStackHints(options: ProjectOptions): Promise<string[]> {
  const project = Project.find(startFolder(options));
  return project ? (await formerDeployments(project, options)).map(({ stack }) => describeFormer(stack.name)) : [];
}

export function describeFormer(name: string): string {
  return `The stack ${name}, which the app no longer has, still has a cluster. "spark-yarn down --stack ${name}" removes it.`;
}

export async function noCluster(options: ProjectOptions): Promise<Exit> {
  const advice = `There is no cluster in ${startFolder(options)}. Start one with "spark-yarn up", or name its folder with -C.`;
  return new Exit(ExitStatus.atFault, [advice, ...(await formerStackHints(options))].join('\n'));
}

export async function findCluster(options: ProjectOptions): Promise<Cluster> {
  const clusters = (await findDeployment(options))?.state.clusters ?? [];
  if (clusters.length === 0) throw await noCluster(options);
  return chooseCluster(clusters, options.cluster, 'Choose with --cluster');
}
