import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT, run, Samples, scratch } from './measure';
import { stockLayout } from './stock';

const sources = path.join(__dirname, 'minicluster');
const built = path.join(ROOT, '.cache/minicluster');
const classpath = `${built}:${built}/lib/*`;

export function prepare(): void {
  const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies';
  run(['mvn', '--batch-mode', '--quiet', goal, `-DoutputDirectory=${built}/lib`], sources);
  run(['javac', '-proc:none', '-cp', classpath, '-d', built, 'Minicluster.java'], sources);
  fs.writeFileSync(path.join(built, 'capacity-scheduler.xml'), stockLayout());
}

export function measureMinicluster(samples: Samples): Promise<void> {
  const folder = fs.mkdtempSync(path.join(scratch, 'minicluster-'));
  const java = ['java', '--add-opens=java.base/java.lang=ALL-UNNAMED', '-cp', classpath, 'Minicluster'];
  return samples.time('ready', 'minicluster', () => run(java, folder));
}
