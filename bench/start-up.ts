import * as fs from 'node:fs';
import * as path from 'node:path';
import { transformSync } from 'esbuild';
import { ROOT, run, Samples, scratch, WORD_COUNT } from './measure';
import { stockLayout } from './stock';

const ONE_CONTAINER = `
const { App, TerraformStack } = require('cdktf');
const { Container } = require('@cdktf/provider-docker/lib/container');
const { DockerProvider } = require('@cdktf/provider-docker/lib/provider');
const app = new App();
const stack = new TerraformStack(app, 'dev');
new DockerProvider(stack, 'Docker');
new Container(stack, 'One', { name: 'one', image: 'debian' });
app.synth();`;

// Inside the package, where its own name and its dependencies resolve.
const apps = path.join(ROOT, '.cache/start-up');

export function prepare(): void {
  const example = fs.readFileSync(path.join(ROOT, 'examples/word-count/main.ts'), 'utf8');
  fs.mkdirSync(apps, { recursive: true });
  fs.writeFileSync(path.join(apps, 'example.js'), transformSync(example, { loader: 'ts', format: 'cjs' }).code);
  fs.writeFileSync(path.join(apps, 'one-container.js'), ONE_CONTAINER);
  fs.writeFileSync(path.join(apps, 'queues.xml'), stockLayout());
  fs.copyFileSync(WORD_COUNT, path.join(apps, 'wordcount.py'));
}

export async function measureStartUp(samples: Samples): Promise<void> {
  const explain = ['explain', '--queues', path.join(apps, 'queues.xml'), '--nodes', '10x64g:16', '--', 'job.py'];
  for (let repeat = 0; repeat < 3; repeat++) {
    await samples.time('synthesis', 'ours', () => run(['node', path.join(apps, 'example.js')], scratch));
    await samples.time('synthesis', 'oneContainer', () => run(['node', path.join(apps, 'one-container.js')], scratch));
    await samples.time('explain', 'ours', () => run(['node', path.join(ROOT, 'bundles/cli/index.js'), ...explain]));
    await samples.time('explain', 'node', () => run(['node', '-e', '0']));
  }
}
