import { Container } from '@cdktf/provider-docker/lib/container';
import { Construct } from 'constructs';
import { YarnCluster } from 'cdktf-spark-yarn';

/** A container of your own, such as Airflow's, that can submit to the cluster. */
export function addOrchestrator(scope: Construct, cluster: YarnCluster, image: string): Container {
  // #region join
  return new Container(scope, 'Orchestrator', {
    name: `${cluster.networkName}-orchestrator`,
    image,
    command: ['sleep', 'infinity'],
    networksAdvanced: [{ name: cluster.networkName }],
    volumes: [{ volumeName: cluster.configurationVolumeName, containerPath: '/conf', readOnly: true }],
    env: ['HADOOP_CONF_DIR=/conf', 'SPARK_CONF_DIR=/conf', 'HADOOP_USER_NAME=airflow'],
    dependsOn: cluster.ready,
  });
  // #endregion
}
