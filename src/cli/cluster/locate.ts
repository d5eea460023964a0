import * as fs from 'node:fs';
import * as path from 'node:path';
import { chooseCluster, Cluster } from '../../client/cluster';
import { Project, StackEntry } from '../../client/project';
import { IDENTITY, State } from '../../client/state';
import { synthesize } from '../../client/synthesis';
import { Terraform } from '../../client/terraform';
import { Exit, ExitStatus } from '../exit';

export interface ProjectOptions {
  readonly directory?: string;
  readonly stack?: string;
  readonly cluster?: string;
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
  const declared = Object.keys(terraform.configuration.resource?.terraform_data ?? {});
  return declared.some((name) => IDENTITY.test(name)) || !!terraform.localState()?.clusterIds.length;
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

/** The stack that has been applied, if one has. */
export async function findDeployment(options: ProjectOptions): Promise<Deployment | undefined> {
  const project = Project.find(startFolder(options));
  if (!project) return undefined;
  // The state outlives a `cdktf.out` that was cleaned away.
  if (project.app && !fs.existsSync(project.manifestFile)) await synthesize(project);
  const all = clusterStacks(project, options).map(async (stack) => {
    return { project, stack, state: await new Terraform(stack.folder).state() };
  });
  const applied = (await Promise.all(all)).filter(({ state }) => !state.isEmpty);
  if (applied.length > 1) throw several(applied.map(({ stack }) => stack));
  return applied[0];
}

export function noCluster(options: ProjectOptions): string {
  return `There is no cluster in ${startFolder(options)}. Start one with "spark-yarn up", or name its folder with -C.`;
}

export async function findCluster(options: ProjectOptions): Promise<Cluster> {
  const clusters = (await findDeployment(options))?.state.clusters ?? [];
  if (clusters.length === 0) throw new Exit(ExitStatus.atFault, noCluster(options));
  return chooseCluster(clusters, options.cluster, 'Choose with --cluster');
}
