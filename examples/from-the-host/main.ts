import { App, TerraformStack } from 'cdktf';
import { YarnCluster } from 'cdktf-spark-yarn';

const app = new App();
const stack = new TerraformStack(app, 'dev');
// #region connect
new YarnCluster(stack, 'Cluster', { sparkConnect: { maxExecutors: 2 } });
// #endregion
app.synth();
