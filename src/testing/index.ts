export * from './matchers';
export * from './test-cluster';
export * from './test-job';
export * from './test-stack';
export type { ExecOptions } from '../client/cluster';
export type { HdfsClient, HdfsEntry } from '../client/hdfs';
export type { Completed } from '../client/program';
export type { S3Client } from '../client/s3';
export type { ApplicationStatus, NodeStatus, QueueStatus } from '../client/yarn';
