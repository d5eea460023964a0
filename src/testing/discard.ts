import * as fs from 'node:fs';
import * as path from 'node:path';
import { removeCluster } from '../client/docker';
import { forgetState } from '../client/records';
import { Terraform, TerraformOptions } from '../client/terraform';

export const STACK_NAME = 'test';

export const stackFolderOf = (project: string) => path.join(project, 'cdktf.out', 'stacks', STACK_NAME);

/** Removes a test's clusters and its folder. Labels are quicker than Terraform, and also find what a killed apply made. */
export async function discard(project: string, options: TerraformOptions): Promise<void> {
  const terraform = new Terraform(stackFolderOf(project), options);
  const state = await terraform.state();
  try {
    if (state.hasOtherResources) await terraform.succeed(['destroy', '-auto-approve', '-no-color', '-refresh=false']);
  } finally {
    await Promise.all(state.clusterIds.map(removeCluster));
  }
  if (terraform.stateFile) forgetState(terraform.stateFile);
  fs.rmSync(project, { recursive: true, force: true });
}
