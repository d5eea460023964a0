export * from './image-options';
export * from './options';
export * from './yarn-cluster';
