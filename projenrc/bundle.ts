import { buildSync } from 'esbuild';

const common = { bundle: true, platform: 'node', logLevel: 'warning', minifyWhitespace: true } as const;

// The agent runs in containers, on Debian's Node.
buildSync({ ...common, entryPoints: ['src/agent/main.ts'], outfile: 'bundles/agent/index.js', target: 'node18' });

buildSync({
  ...common,
  entryPoints: {
    'cli/index': 'src/cli/main.ts',
    'cli/actions': 'src/cli/cluster/actions.ts',
    'default-app/index': 'src/cli/default-app.ts',
    'watchdog/index': 'src/testing/watchdog-main.ts',
  },
  outdir: 'bundles',
  target: 'node20',
  // The two parsers ship with the package. Left out, they cost only the commands that read YAML or JSON.
  external: ['cdktf', 'constructs', '@cdktf/provider-docker', 'yaml', '@humanwhocodes/momoa', './actions'],
});
