import * as path from 'node:path';
import { TerraformStack } from 'cdktf';
import { Acl, Capacity, CapacityScheduler, DeployMode, SparkCode, SparkJob, YarnCluster } from 'cdktf-spark-yarn';

export function declareSecuredCluster(stack: TerraformStack): YarnCluster {
  // #region secured
  const scheduler = new CapacityScheduler({
    maximumAmResourcePercent: 0.5,
    root: { submitAcl: Acl.nobody(), administerAcl: Acl.nobody() },
  });
  const etl = scheduler.addQueue('etl', { capacity: Capacity.percent(100), submitAcl: Acl.of({ groups: ['etl'] }) });
  const cluster = new YarnCluster(stack, 'Cluster', {
    kerberos: {},
    users: { alice: { groups: ['etl'] }, nightly: { groups: ['etl'] }, bob: {} },
    scheduler,
  });

  const job = { cluster, queue: etl, code: SparkCode.fromPythonFile(path.join(__dirname, 'whoami.py')) };
  const first = new SparkJob(stack, 'WithTicket', { ...job, user: 'alice', deployMode: DeployMode.CLIENT });
  new SparkJob(stack, 'WithKeytab', {
    ...job,
    sparkProperties: {
      'spark.kerberos.principal': cluster.principalOf('nightly'),
      'spark.kerberos.keytab': cluster.keytabOf('nightly'),
    },
    dependsOn: [first],
  });
  // #endregion
  return cluster;
}
