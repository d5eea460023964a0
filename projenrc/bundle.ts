import { buildSync } from 'esbuild';

const common = { bundle: true, platform: 'node', logLevel: 'warning', minifyWhitespace: true } as const;

// The agent runs in containers, on Debian's Node.
buildSync({ ...common, entryPoints: ['src/agent/main.ts'], outfile: 'bundles/agent/index.js', target: 'node18' });

buildSync({ ...common, entryPoints: ['src/testing/watchdog-main.ts'], outfile: 'bundles/watchdog/index.js' });

buildSync({
  ...common,
  entryPoints: ['src/cli/main.ts'],
  outfile: 'bundles/cli/index.js',
  target: 'node20',
  // The two parsers ship with the package. Left out, they cost only the commands that read YAML or JSON.
  external: ['cdktf', 'constructs', '@cdktf/provider-docker', 'yaml', '@humanwhocodes/momoa'],
});
