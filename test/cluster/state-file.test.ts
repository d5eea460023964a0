import * as fs from 'node:fs';
import * as path from 'node:path';
import { App, TerraformOutput, TerraformStack } from 'cdktf';
import { localFile } from './synthesis';
import { YarnCluster } from '../../src';
import { TestStack } from '../../src/testing';

const [IN_PROJECT, IN_BUILD] = ['terraform.dev.tfstate', 'build/terraform.dev.tfstate'];
const HOLDING = '{"resources":[{}]}';
const started = process.cwd();
let projects = 0;
afterEach(() => process.chdir(started));

/** Synthesizes in a project that has these files, and returns the state's path from the project. */
function stateOf(
  files: Record<string, string>,
  { outdir = 'build/cdktf.out', isAbsolute = false, isRead = false } = {},
) {
  const root = fs.realpathSync(path.dirname(path.dirname(localFile(`project-${projects++}/build/keep`))));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text.replace('ROOT', root));
  }
  process.chdir(root);
  const app = new App({ outdir: isAbsolute ? path.resolve(outdir) : outdir });
  const { networkName } = new YarnCluster(new TerraformStack(app, 'dev'), 'Cluster');
  if (isRead) new TerraformOutput(new TerraformStack(app, 'reader'), 'network', { value: networkName });
  app.synth();
  const folder = path.resolve(outdir, 'stacks/dev');
  const written = JSON.parse(fs.readFileSync(`${folder}/cdk.tf.json`, 'utf8')).terraform.backend.local.path;
  return { written, file: path.relative(root, path.resolve(folder, written)) };
}
const initializedFor = (file: string) => ({
  'build/cdktf.out/stacks/dev/.terraform/terraform.tfstate': JSON.stringify({ backend: { config: { path: file } } }),
});

describe.each([false, true])('with outdir build/cdktf.out (absolute: %s)', (isAbsolute) => {
  test.each([
    ["cdktf's own", { [IN_PROJECT]: HOLDING }, IN_PROJECT],
    ['an encrypted one', { [IN_PROJECT]: '{"encrypted_data":"AAAA"}' }, IN_PROJECT],
    ['one beside the output', { [IN_BUILD]: HOLDING }, IN_BUILD],
    ['the one that is not empty', { [IN_PROJECT]: '{"resources":[]}', [IN_BUILD]: HOLDING }, IN_BUILD],
    [
      'one from another working directory',
      { 'other/terraform.dev.tfstate': HOLDING, ...initializedFor('../../../../other/terraform.dev.tfstate') },
      'other/terraform.dev.tfstate',
    ],
  ])('an existing state stays in use: %s', (_what, files, expected) => {
    expect(stateOf(files, { isAbsolute }).file).toBe(expected);
  });
});

test('a new state is in the project, and not in a build folder that may be cleaned away', () => {
  expect(stateOf({}).file).toBe(IN_PROJECT);
  expect(stateOf({ 'cdktf.json': '{}' }, { isAbsolute: true }).file).toBe(IN_PROJECT);
  expect(stateOf({}, { outdir: 'out' }).file).toBe(IN_PROJECT);
});

test('an app that names its own folder for the output has its state there, from wherever it is run', () => {
  expect(stateOf({}, { isAbsolute: true }).file).toBe(IN_BUILD);
});

test('a stack that was initialized before it had a cluster needs no migration', () => {
  const { written } = stateOf({ [IN_PROJECT]: HOLDING, ...initializedFor(`ROOT/${IN_PROJECT}`) });
  expect(written).toBe(path.resolve(IN_PROJECT));
});

test('where either choice would abandon a state, synthesis names the files', () => {
  expect(() => stateOf({ [IN_PROJECT]: HOLDING, [IN_BUILD]: HOLDING })).toThrow(/two states .*dev.tfstate and .*build/);
  expect(() => stateOf({ [IN_BUILD]: HOLDING }, { isRead: true })).toThrow(/Move .*build\/terraform.dev.tfstate to/);
});

test("a test's stack never takes the working directory's state", async () => {
  process.chdir(path.dirname(localFile('theirs/terraform.test.tfstate', HOLDING)));
  const stack = new TestStack();
  stack.synthesize((scope) => new YarnCluster(scope, 'Cluster'));
  const { terraform } = JSON.parse(fs.readFileSync(`${stack.stackFolder}/cdk.tf.json`, 'utf8'));
  expect(path.resolve(stack.stackFolder, terraform.backend.local.path)).toBe(`${stack.folder}/terraform.test.tfstate`);
  await stack.stop();
});
