import * as fs from 'node:fs';
import * as path from 'node:path';
import { ClientError } from '../client/program';
import { forgetState } from '../client/records';
import { destroyStack, removeCluster } from '../client/removal';
import { Terraform, TerraformOptions } from '../client/terraform';

export const STACK_NAME = 'test';

export const stackFolderOf = (project: string) => path.join(project, 'cdktf.out', 'stacks', STACK_NAME);

/** Removes a test's clusters and its folder. Labels are quicker than Terraform, and also find what a killed apply made. */
export async function discard(project: string, options: TerraformOptions): Promise<void> {
  const terraform = new Terraform(stackFolderOf(project), options);
  const state = await terraform.state();
  const destroy = () => terraform.run(['destroy', '-auto-approve', '-no-color', '-refresh=false']);
  try {
    const destroyed = state.hasOtherResources ? await destroyStack(terraform, destroy) : undefined;
    if (destroyed?.status) throw new ClientError(`The destroy failed in ${terraform.folder}:\n${destroyed.output}`);
  } finally {
    for (const warning of (await Promise.all(state.clusterIds.map(removeCluster))).flat()) console.warn(warning);
  }
  if (terraform.stateFile) forgetState(terraform.stateFile);
  fs.rmSync(project, { recursive: true, force: true });
}
