/** The Docker labels on what a cluster makes. A volume's labels force its replacement, so these never change. */
export const Labels = {
  /** The cluster's id, which lives in its Terraform state. */
  cluster: 'cdktf-spark-yarn.cluster',
  /** What a container, volume or network is for, such as `namenode`. */
  role: 'cdktf-spark-yarn.role',
  /** On containers: `service` or `task`. */
  kind: 'cdktf-spark-yarn.kind',
  /** Only in the state: the path of the cluster's construct below its stack. */
  path: 'cdktf-spark-yarn.path',
} as const;

/** The role of the container that clients' commands run in. */
export const GATEWAY_ROLE = 'gateway';

export const CONNECT_ROLE = 'spark-connect';
