export * from './image-options';
export * from './options';
export type { SparkConnectOptions } from './spark-connect';
export * from './yarn-cluster';
