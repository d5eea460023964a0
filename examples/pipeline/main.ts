// Two steps with Python dependencies. The second runs after the first, and again whenever the first has.
import * as path from 'node:path';
import { App, TerraformOutput, TerraformStack } from 'cdktf';
import { DeployMode, HdfsFile, SparkCode, SparkJob, YarnCluster } from 'cdktf-spark-yarn';

const here = (file: string) => path.join(__dirname, file);
const app = new App();
const stack = new TerraformStack(app, 'dev');
const cluster = new YarnCluster(stack, 'Cluster');

// #region steps
const visits = new HdfsFile(stack, 'Visits', {
  cluster,
  path: '/data/visits.txt',
  content: '/Docs/?ref=mail\n/docs\n/pricing/\n/health\n',
});
const clean = new SparkJob(stack, 'Clean', {
  cluster,
  code: SparkCode.fromPythonFile(here('clean.py')),
  pyFiles: [here('lib/pages.py')],
  files: [`${here('ignored-pages.txt')}#ignored`],
  arguments: [visits.path, '/data/pages'],
  numExecutors: 1,
});
const rank = new SparkJob(stack, 'Rank', {
  cluster,
  dependsOn: [clean],
  code: SparkCode.fromPythonFile(here('rank.py')),
  deployMode: DeployMode.CLIENT,
  arguments: ['/data/pages'],
  numExecutors: 1,
});
// #endregion
new TerraformOutput(stack, 'ranking', { value: rank.output });

app.synth();
