import * as path from 'node:path';
import { App, TerraformBackend, TerraformStack } from 'cdktf';
import { terraformLiteral } from './terraform-text';

/**
 * cdktf keeps the state at an absolute path in the working directory, so moving the project would lose track of its
 * containers. This names it relative to the stack, beside `cdktf.out`. A backend of the user's own is left alone.
 */
export function anchorDefaultState(stack: TerraformStack): void {
  const name = `terraform.${stack.node.id}.tfstate`;
  const backend = stack.node.children.find(TerraformBackend.isBackend);
  if (backend?.toTerraform().terraform.backend.local?.path !== path.join(process.cwd(), name)) return;

  const app = App.of(stack);
  const outdir = path.resolve(app.outdir);
  // Stacks that read this one's outputs look in the working directory.
  const isRead = app.node.children.some((other) => TerraformStack.isStack(other) && other.dependsOn(stack));
  const folder = path.basename(outdir) === 'cdktf.out' && !isRead ? path.dirname(outdir) : process.cwd();
  const stackFolder = path.join(outdir, app.manifest.forStack(stack).workingDirectory);
  backend!.addOverride('path', terraformLiteral(path.relative(stackFolder, path.join(folder, name))));
}
