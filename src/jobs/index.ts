export * from './hdfs-file';
export * from './job-options';
export * from './map-reduce-job';
export * from './spark-job';
