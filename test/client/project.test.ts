import * as fs from 'node:fs';
import * as path from 'node:path';
import { Project } from '../../src/client/project';
import { synthesize } from '../../src/client/synthesis';
import { scratchFolder } from '../cli/in-process';

const { folder } = scratchFolder();

function tree(files: Record<string, string | Buffer>): string {
  const root = fs.mkdtempSync(path.join(folder, 'a tree '));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), content);
  }
  return root;
}

describe('the project is the same from any folder', () => {
  test('with a cdktf.json', () => {
    const root = tree({ 'cdktf.json': '{"app":"run it","output":"build/out"}', 'src/main.ts': '' });
    const found = [Project.find(`${root}/src`), Project.ofApp(root, folder), Project.ofApp('main.ts', `${root}/src`)];
    expect(found.map((project) => project?.outdir)).toEqual(Array(3).fill(`${root}/build/out`));
  });

  test('with only an app, which is remembered', () => {
    const root = tree({ 'package.json': '{}', 'infra/main.ts': '' });
    Project.ofApp('infra/main.ts', root).rememberApp();
    expect(Project.find(`${root}/infra`)).toMatchObject({ root, app: 'infra/main.ts' });
    expect(Project.ofApp(`${root}/infra/main.ts`, folder).root).toBe(root);
  });

  test('and apps in a folder that is no package do not share one', () => {
    const root = tree({ 'a/main.js': '', 'b/main.js': '' });
    expect(['a', 'b'].map((name) => Project.ofApp(`${name}/main.js`, root).root)).toEqual([`${root}/a`, `${root}/b`]);
  });
});

test('cdktf.json is read as Windows saves it, and a wrong one is named', () => {
  const text = '\uFEFF{\r\n"app": "node é.js"\r\n}';
  for (const encoding of ['utf8', 'utf16le'] as const) {
    expect(Project.find(tree({ 'cdktf.json': Buffer.from(text, encoding) }))?.app).toBe('node é.js');
  }
  expect(() => Project.find(tree({ 'cdktf.json': '{"app": ' }))).toThrow(/cdktf\.json is not valid JSON/);
  expect(() => Project.find(tree({ 'cdktf.json': '{"app": ["node"]}' }))).toThrow('Give text, such as');
});

describe('an app that fails', () => {
  const complaintOf = (name: string, text: string) =>
    synthesize(Project.ofApp(name, tree({ [name]: text }))).catch((error) => error.message.split('\n').slice(1));

  test('shows its message and its own line, and no stack trace', async () => {
    expect(
      await complaintOf('main.js', '\nthrow Object.assign(new Error("Too big.\\nFix: less."), { code: 1 });'),
    ).toEqual([...['Error: Too big.', 'Fix: less.'], expect.stringMatching(/^ {2}\(at .*main\.js:2:\d+\)\)$/)]);
    expect(await complaintOf('main.py', 'def check():\n    raise ValueError("Too big.")\ncheck()\n')).toEqual([
      'ValueError: Too big.',
      expect.stringMatching(/main\.py", line 2/),
    ]);
  });

  test('by never synthesizing is told so', async () => {
    await expect(synthesize(Project.ofApp('main.js', tree({ 'main.js': '' })))).rejects.toThrow(
      'must call app.synth()',
    );
  });
});
