import { TestCluster } from 'cdktf-spark-yarn/testing';

export default () => TestCluster.stopShared();
