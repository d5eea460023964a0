import * as path from 'node:path';
import { TerraformStack } from 'cdktf';
import { S3Object, SparkCode, SparkJob, YarnCluster } from 'cdktf-spark-yarn';

const here = (name: string) => path.join(__dirname, name);

export function declareLake(stack: TerraformStack): YarnCluster {
  // #region lake
  const cluster = new YarnCluster(stack, 'Cluster', { s3: { buckets: ['lake'] } });
  const orders = new S3Object(stack, 'Orders', { cluster, bucket: 'lake', key: 'raw/orders', source: here('orders') });
  const code = new S3Object(stack, 'Code', { cluster, bucket: 'lake', key: 'totals.py', source: here('totals.py') });

  new SparkJob(stack, 'Totals', { cluster, code: SparkCode.fromPythonFile(code.uri), arguments: [orders.uri] });
  // #endregion
  return cluster;
}
