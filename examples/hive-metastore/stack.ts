import * as path from 'node:path';
import { TerraformStack } from 'cdktf';
import { DeployMode, SparkCode, SparkDefaults, SparkJob, YarnCluster } from 'cdktf-spark-yarn';

const here = (name: string) => path.join(__dirname, name);

// #region iceberg
const withIceberg = {
  image: { mavenJars: ['org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.11.0'] },
  sparkDefaults: new SparkDefaults({
    sparkProperties: {
      'spark.sql.catalog.ice': 'org.apache.iceberg.spark.SparkCatalog',
      'spark.sql.catalog.ice.type': 'hive',
    },
  }),
};
// #endregion

export function declareWarehouse(stack: TerraformStack): YarnCluster {
  // #region warehouse
  const cluster = new YarnCluster(stack, 'Cluster', {
    hiveMetastore: { sqlFiles: [here('tables.sql')] },
    ...withIceberg,
  });
  const load = new SparkJob(stack, 'Load', { cluster, code: SparkCode.fromPythonFile(here('load.py')) });
  new SparkJob(stack, 'Report', {
    cluster,
    code: SparkCode.fromPythonFile(here('report.py')),
    deployMode: DeployMode.CLIENT,
    dependsOn: [load],
  });
  // #endregion
  return cluster;
}
