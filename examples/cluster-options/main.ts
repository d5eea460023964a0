// The options that teams set most often. Each has a default, and none is needed.
import { App, TerraformStack, TerraformVariable } from 'cdktf';
import { Size, SparkDefaults, SparkVersion, YarnCluster } from 'cdktf-spark-yarn';

const app = new App();
const stack = new TerraformStack(app, 'dev');

// #region cluster
new YarnCluster(stack, 'Cluster', {
  hdfs: { dataNodes: 2, keepDataAs: 'team-hdfs' },
  nodeManagers: {
    small: { count: 2, memory: Size.gibibytes(8), vcores: 4 },
    large: { memory: Size.gibibytes(64), vcores: 16 },
  },
  resourceManager: { minimumAllocation: Size.mebibytes(512) },
  users: { alice: { groups: ['analysts'] } },
  sparkDefaults: new SparkDefaults({ executorCores: 2 }),
  webProxy: { port: 8088 },
  hadoopProperties: { 'fs.trash.interval': '60' },
});
// #endregion

// #region image
const token = new TerraformVariable(stack, 'mirror_token', { sensitive: true });
new YarnCluster(stack, 'Older', {
  image: {
    sparkVersion: SparkVersion.V3_5,
    pipPackages: ['pandas==2.2.3'],
    debianPackages: ['jq'],
    mirrors: { pip: `https://ci:${token.stringValue}@mirror.example/pypi/simple` },
  },
});
// #endregion

app.synth();
