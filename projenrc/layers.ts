import { javascript } from 'projen';

const PURE = ['units', 'queues', 'spark', 'forecast'];
const CONSTRUCTS = [...PURE, 'docker', 'cluster', 'jobs'];

/** The folders under `src`, each with the folders that it may import. */
const LAYERS: Record<string, string[]> = {
  units: [],
  queues: ['units'],
  spark: ['units'],
  forecast: ['units', 'queues', 'spark'],
  protocol: PURE,
  docker: ['units', 'protocol'],
  cluster: [...PURE, 'protocol', 'docker'],
  jobs: [...PURE, 'protocol', 'docker', 'cluster'],
  agent: [...PURE, 'protocol'],
  client: [...PURE, 'protocol'],
  cli: [...CONSTRUCTS, 'protocol', 'client'],
  testing: [...CONSTRUCTS, 'protocol', 'client'],
};

const sourcesOf = (folders: string[]) => folders.map((folder) => `src/${folder}/**`);

/** Makes the linter enforce which folder may import which, and who may import cdktf and the provider. */
export function enforceLayers(eslint: javascript.Eslint): void {
  const zones = Object.entries(LAYERS).map(([folder, allowed]) => ({
    target: `./src/${folder}`,
    from: './src',
    except: [folder, ...allowed].map((name) => `./${name}`),
  }));
  eslint.addRules({ 'import/no-restricted-paths': ['error', { zones }] });

  const forbid = (folders: string[], patterns: string[]) =>
    eslint.addOverride({ files: sourcesOf(folders), rules: { 'no-restricted-imports': ['error', { patterns }] } });
  const terraform = ['cdktf', 'constructs', '@cdktf/*'];
  forbid(PURE, [...terraform, 'node:http', 'node:https', 'node:net', 'node:child_process']);
  forbid(['protocol', 'agent', 'client'], terraform);
  forbid(['cluster', 'jobs', 'cli', 'testing'], ['@cdktf/*']);
}
